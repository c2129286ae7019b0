// NumPy's .npy, version 1.0: a head, and then the format `samples` as it is.

#ifndef MANDEL_FORMATS_SAMPLES_NPY_H_
#define MANDEL_FORMATS_SAMPLES_NPY_H_

#include <cstdint>
#include <string>

#include "kernels/patch.h"

namespace mandel {

// One channel makes a plain array, and several a structured one.
std::string NpyHead(uint32_t width, uint32_t height, const Channels& channels);

}  // namespace mandel

#endif  // MANDEL_FORMATS_SAMPLES_NPY_H_
