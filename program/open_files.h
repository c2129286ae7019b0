#ifndef MANDEL_PROGRAM_OPEN_FILES_H_
#define MANDEL_PROGRAM_OPEN_FILES_H_

#include "absl/status/status.h"

namespace mandel::cli {

// Raises the soft limit on open files to the hard one, and fails unless `count` more can then be
// opened. Call it before gRPC starts, which aborts if it cannot open its own.
absl::Status NeedOpenFiles(int count);

}  // namespace mandel::cli

#endif  // MANDEL_PROGRAM_OPEN_FILES_H_
