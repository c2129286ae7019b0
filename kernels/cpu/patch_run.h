// Computes patches with the best vector instructions that the CPU has.

#ifndef MANDEL_KERNELS_CPU_PATCH_RUN_H_
#define MANDEL_KERNELS_CPU_PATCH_RUN_H_

#include <memory>
#include <string_view>
#include <utility>

#include "kernels/cpu/samples.h"
#include "kernels/patch.h"

namespace mandel {

// One patch on its way through the CPU. It can pause after any call, and go on in another thread.
class PatchRun {
 public:
  explicit PatchRun(Patch patch);
  PatchRun(const PatchRun&) = delete;
  PatchRun& operator=(const PatchRun&) = delete;

  // Iterates for some tens of microseconds. Returns true when every sample has its count.
  bool Advance() { return iteration_->Advance(); }

  // Iterates whatever is left, writes the pixels, and returns how many samples are undecided.
  int Finish(PixelRows out);

  // Call it last.
  Samples TakeSamples() { return std::move(samples_); }

 private:
  const Patch patch_;
  Samples samples_;
  std::unique_ptr<Iteration> iteration_;
};

// Writes the pixels of a patch whose samples are known.
void ShadeSamples(const Patch& patch, const Samples& samples, PixelRows out);

// The instruction set in use, such as "AVX2".
std::string_view CpuInstructionSet();

}  // namespace mandel

#endif  // MANDEL_KERNELS_CPU_PATCH_RUN_H_
