#ifndef MANDEL_SERVER_ENGINE_KEPT_SAMPLES_H_
#define MANDEL_SERVER_ENGINE_KEPT_SAMPLES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/cpu/samples.h"

namespace mandel {

// All the samples of a picture, from which it can be made again in another style.
struct KeptSamples {
  struct Part {
    Rect rect;
    Samples samples;
  };

  std::vector<Part> parts;
  int64_t bytes = 0;
  int64_t undecided = 0;
  std::vector<std::string> devices;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_KEPT_SAMPLES_H_
