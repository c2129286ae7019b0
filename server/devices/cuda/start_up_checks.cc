#include "server/devices/cuda/start_up_checks.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "kernels/cpu/patch_run.h"
#include "kernels/exact/reference_builder.h"

namespace mandel::cuda {
namespace {

struct Result {
  explicit Result(const Patch& patch)
      : row_bytes(static_cast<size_t>(patch.sampling.rect.width) * patch.paint.bytes_per_pixel),
        pixels(row_bytes * patch.sampling.rect.height) {}

  PixelRows rows() { return {pixels.data(), row_bytes}; }

  size_t row_bytes;
  std::vector<uint8_t> pixels;
  int undecided = 0;
  Duration compute_time = {};
};

class Probe final : public Assignment {
 public:
  Probe(Patch patch, std::shared_ptr<Result> result)
      : patch_(std::move(patch)), result_(std::move(result)) {}

  const Patch& patch() const override { return patch_; }
  PixelRows destination() const override { return result_->rows(); }
  void Finish(int undecided_samples, Duration compute_time) override {
    result_->undecided = undecided_samples;
    result_->compute_time = compute_time;
  }
  void Refuse(const absl::Status&) override {}  // That leaves the result blank, and so wrong.

 private:
  Patch patch_;
  std::shared_ptr<Result> result_;
};

// A view with points of every fate, and a paint that shows any change in the smooth count.
Patch ProbePatch(NumberType number_type, const Formula& formula = {}) {
  auto table = std::make_shared<ColourTable>();
  std::iota(std::begin(table->entries), std::end(table->entries), 1);
  const Wave wave = {.coarse_rate = 1U << 28, .fine_rate = 0.5F, .turns_per_count = 1.0F / 16};
  return {.sampling = {.re = {-0.3, 0.017},
                       .im = {1.1, -0.027},
                       .rect = {0, 0, 23, 19},
                       .limit = 300,
                       .number_type = number_type,
                       .smooth = true,
                       .formula = formula},
          .paint = {.kind = Paint::Kind::kGradient, .bytes_per_pixel = 3, .waves = {wave}},
          .colours = std::move(table)};
}

// Two blocks each way, so that halos cross between them.
Patch ReliefProbePatch() {
  Patch patch = ProbePatch(NumberType::kFp32);
  Sampling& sampling = patch.sampling;
  sampling.rect.width = 9;
  sampling.antialias = 2;
  sampling.apron = 1;
  sampling.re.half_spacing = sampling.re.step / 4;
  sampling.im.half_spacing = sampling.im.step / 4;
  return patch;
}

// Turned a little, and with its c where the Julia set is not dust.
Patch JuliaProbePatch(NumberType number_type, const Formula& formula) {
  Patch patch = ProbePatch(number_type, formula);
  patch.sampling.placement = {0.96, -0.28, 0.28, 0.96};
  patch.sampling.julia = true;
  patch.sampling.julia_re = -0.3;
  patch.sampling.julia_im = 0.66;
  return patch;
}

// Around i, where a power of 2 has a repelling cycle, or -i for the Burning Ship. A Julia set
// skips in doubles, and the other is below their range.
Patch DeepProbePatch(const Formula& formula, bool julia) {
  Patch patch = ProbePatch(NumberType::kPerturbation, formula);
  Sampling& sampling = patch.sampling;
  sampling.limit = julia ? 89 : 890;
  sampling.exponent = julia ? -100 : -1100;
  sampling.skip_bits = 20;
  sampling.julia = julia;
  const char* im = formula.folds() ? "-1" : "1";
  patch.reference =
      std::make_shared<Reference>(BuildReference({.re = "0",
                                                  .im = im,
                                                  .z_re = julia ? "0" : "",
                                                  .z_im = julia ? im : "",
                                                  .formula = formula,
                                                  .bits = 116 - sampling.exponent,
                                                  .radius_exponent = sampling.exponent + 1,
                                                  .limit = sampling.low_limit()}));
  return patch;
}

Patch InRings(Patch patch) {
  patch.sampling.rings = true;
  patch.sampling.re = {0.1, 0.27};
  patch.sampling.im = {0.4, -0.27};
  return patch;
}

Patch WithEveryChannel(Patch patch) {
  const Channels channels = {true, true, true};
  patch.sampling.distance = true;
  patch.paint = {
      .kind = Paint::Kind::kSamples, .bytes_per_pixel = channels.bytes(), .channels = channels};
  return patch;
}

// Every kernel, with a Julia set for each number type.
std::vector<Patch> ProbePatches() {
  Formula high_power = kBuffalo;
  high_power.power = 7;
  std::vector<Patch> patches = {ReliefProbePatch(),
                                WithEveryChannel(InRings(ProbePatch(NumberType::kFp64)))};
  for (const NumberType type : {NumberType::kFp32, NumberType::kFp64}) {
    patches.insert(patches.end(), {ProbePatch(type), WithEveryChannel(JuliaProbePatch(type, {})),
                                   ProbePatch(type, high_power),
                                   WithEveryChannel(JuliaProbePatch(type, kCeltic))});
  }
  for (const Formula& formula : {Formula(), kBurningShip}) {
    const Patch deep = DeepProbePatch(formula, /*julia=*/false);
    patches.insert(patches.end(),
                   {deep, WithEveryChannel(deep), DeepProbePatch(formula, /*julia=*/true)});
  }
  return patches;
}

absl::Status FailedSelfCheck(std::string_view how) {
  return absl::UnavailableError(
      absl::StrCat("it failed its self-check: ", how,
                   ". Check the card and its driver, or leave it out of --devices"));
}

// Computes so many copies of the patch at once.
absl::StatusOr<std::vector<std::shared_ptr<Result>>> Compute(SlotStream& stream, const Patch& patch,
                                                             int copies) {
  std::vector<std::shared_ptr<Result>> results(copies);
  std::vector<std::unique_ptr<Turn>> turns;
  for (std::shared_ptr<Result>& result : results) {
    result = std::make_shared<Result>(patch);
    turns.emplace_back(std::make_unique<Turn>())->task.patch =
        std::make_unique<Probe>(patch, result);
  }
  // A sound GPU advances at least one step a round. A faulty one may never report that it is done.
  for (uint32_t round = 0; round < patch.sampling.limit && !turns.empty(); ++round) {
    RETURN_IF_ERROR(stream.Advance(turns));
    std::erase_if(turns, [](const auto& turn) { return !turn->task; });
  }
  if (!turns.empty()) return FailedSelfCheck("a patch never ends");
  return results;
}

absl::Status Compare(SlotStream& stream, const Patch& patch) {
  Result expected(patch);
  expected.undecided = PatchRun(patch).Finish(expected.rows());
  ASSIGN_OR_RETURN(const auto actual, Compute(stream, patch, 1));
  if (actual[0]->pixels == expected.pixels && actual[0]->undecided == expected.undecided) {
    return absl::OkStatus();
  }
  return FailedSelfCheck("its pixels differ from the CPU's");
}

}  // namespace

absl::Status SelfCheck(SlotStream& stream) {
  for (const Patch& patch : ProbePatches()) RETURN_IF_ERROR(Compare(stream, patch));
  return absl::OkStatus();
}

absl::StatusOr<Rates> MeasureGpu(SlotStream& stream, int multiprocessors) {
  constexpr int kMostResidentThreads = 2048;
  constexpr int kSlotRows = kSlotSamples / kProbeColumns;
  const int rows = multiprocessors * kMostResidentThreads / kProbeColumns;
  const int copies = std::min((rows + kSlotRows - 1) / kSlotRows, stream.batch());
  const auto time = [&](const Patch& patch) -> absl::StatusOr<Duration> {
    ASSIGN_OR_RETURN(const auto results, Compute(stream, patch, copies));
    Duration sum = {};
    for (const auto& result : results) sum += result->compute_time;
    return sum;
  };
  return MeasureRates(std::min(rows / copies, kSlotRows), copies, std::chrono::microseconds(500),
                      time);
}

}  // namespace mandel::cuda
