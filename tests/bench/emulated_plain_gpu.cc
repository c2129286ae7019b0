// The baseline's kernels, compiled as C++.

#include "tests/cuda_emulator/device_code.h"
// (A separate block, so that clang-format keeps the order.)
#include "tests/bench/plain_gpu.cu"
