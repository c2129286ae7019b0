#ifndef MANDEL_PROGRAM_VERSION_H_
#define MANDEL_PROGRAM_VERSION_H_

namespace mandel {

// The release that every program reports.
inline constexpr char kVersion[] = "0.1.0";

}  // namespace mandel

#endif  // MANDEL_PROGRAM_VERSION_H_
