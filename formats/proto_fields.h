// Reads and sets the proto's fields that take more than an accessor.

#ifndef MANDEL_FORMATS_PROTO_FIELDS_H_
#define MANDEL_FORMATS_PROTO_FIELDS_H_

#include <algorithm>
#include <cstdint>

#include "mandel/v1/renderer.pb.h"

namespace mandel::schema {

// For any message with a field `iterations` and its wide twin.
uint64_t IterationsOf(const auto& message) {
  return message.has_iterations64() ? message.iterations64() : message.iterations();
}
void SetIterations(auto& message, uint64_t iterations) {
  message.set_iterations(static_cast<uint32_t>(std::min<uint64_t>(iterations, UINT32_MAX)));
  iterations > UINT32_MAX ? message.set_iterations64(iterations) : message.clear_iterations64();
}

// Whether it is numbers, and not a picture with a palette.
inline bool IsRaw(v1::Format format) {
  return format == v1::FORMAT_COUNTS || format == v1::FORMAT_SAMPLES;
}

}  // namespace mandel::schema

#endif  // MANDEL_FORMATS_PROTO_FIELDS_H_
