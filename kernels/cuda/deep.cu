// The first pass on the GPU for deep views: one thread a sample, one slice a launch.

#include <cuda_runtime.h>

#include "kernels/cuda/grid.cuh"
#include "kernels/cuda/launch.h"
#include "kernels/math/deep_sample.h"

namespace mandel::cuda {
namespace {

using scalar::DeepSample;
static_assert(sizeof(DeepSample) == StateBytes(NumberType::kPerturbation, false));
static_assert(sizeof(scalar::TrackedSample) == StateBytes(NumberType::kPerturbation, true));

// These cost about as much as a stride.
constexpr uint32_t kSkipsPerStretch = 4;
constexpr uint32_t kLapStretchesPerStretch = 8;

// Asking for only a few blocks at a time leaves enough registers that none spills.
template <class Sample>
__global__ void __launch_bounds__(kBlockThreads, scalar::kTracks<Sample> ? 3 : 4)
    DeepKernel(const __grid_constant__ Batch batch, uint32_t stretches,
               std::byte* __restrict__ orbits, uint32_t* __restrict__ counts,
               float* __restrict__ fractions, Tally* tallies) {
  const Batch::Entry& entry = batch.entries[blockIdx.y];
  const Sampling& sampling = entry.sampling;
  const Place place(entry, Per::kSample);
  const bool fresh = entry.age == 0;
  if (!place.in_patch || (!fresh && counts[place.sample] != kRunning)) return;

  auto& stored = place.StateIn<Sample>(orbits);
  Sample sample;
  if (!fresh) sample = stored;
  const scalar::Extended extended_delta_c = scalar::DeltaC(sampling, place.x, place.y);
  const scalar::Complex<double> delta_c = scalar::ToDoubles(extended_delta_c);
  if (sample.stage == DeepSample::Stage::kLapping) {
    scalar::TakeLaps(sample, entry.reference, sampling, extended_delta_c,
                     stretches * kLapStretchesPerStretch);
  }
  if (sample.stage == DeepSample::Stage::kSkipping) {
    scalar::SkipAhead(sample, entry.reference, sampling, extended_delta_c,
                      stretches * kSkipsPerStretch);
  }
  for (uint32_t i = 0; i < stretches && sample.stage == DeepSample::Stage::kStriding; ++i) {
    scalar::Stride(sample, entry.reference, sampling, delta_c);
  }
  if (sample.running()) {
    stored = sample;
    counts[place.sample] = kRunning;
    NoteRunning(tallies[entry.index]);
    return;
  }
  const uint64_t count = scalar::CountOf(sample, sampling.limit);
  scalar::Escape escape;
  if (sampling.smooth && sample.stage == DeepSample::Stage::kEscaped) {
    escape = scalar::EscapeOf(sample, entry.reference, sampling, delta_c);
  }
  place.SetResult(entry, count, escape, counts, fractions, orbits);
  if (count == sampling.limit && sample.stage != DeepSample::Stage::kInside &&
      place.InAPixel(sampling)) {
    atomicAdd(&tallies[entry.index].undecided, 1U);
  }
}

}  // namespace

cudaError_t LaunchDeep(const Batch& batch, uint32_t stretches, const SlotArrays& arrays,
                       cudaStream_t stream) {
  return LaunchInTwoParts(batch, IsTracked, [&](const Batch& part, bool tracked) {
    const cudaLaunchConfig_t shape = LaunchShape(part, Per::kSample, stream);
    auto* kernel = tracked ? DeepKernel<scalar::TrackedSample> : DeepKernel<DeepSample>;
    return cudaLaunchKernelEx(&shape, kernel, part, stretches, arrays.orbits, arrays.counts,
                              arrays.fractions, arrays.tallies);
  });
}

}  // namespace mandel::cuda
