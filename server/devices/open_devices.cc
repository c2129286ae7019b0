#include "server/devices/open_devices.h"

#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "program/status_macros.h"
#include "server/devices/cpu_device.h"
#include "server/devices/cuda/discovery.h"

namespace mandel {
namespace {

struct Choice {
  bool cpu = false;
  bool all_gpus = false;
  std::set<int> gpus;
};

absl::StatusOr<Choice> ParseChoice(std::string_view names) {
  Choice choice;
  for (const std::string_view item : absl::StrSplit(names, ',')) {
    std::string_view name = absl::StripAsciiWhitespace(item);
    int gpu = 0;
    if (name == "cpu") {
      choice.cpu = true;
    } else if (name == "cuda") {
      choice.all_gpus = true;
    } else if (absl::ConsumePrefix(&name, "cuda:") && absl::SimpleAtoi(name, &gpu) && gpu >= 0) {
      choice.gpus.insert(gpu);
    } else {
      return absl::InvalidArgumentError(
          absl::StrCat("--devices must be auto, or a list of cpu, cuda and cuda:N; got \"",
                       absl::CHexEscape(item.substr(0, 64)), "\""));
    }
  }
  return choice;
}

// It is measured only if there are GPUs to compare it with.
void AddCpu(int threads, OpenedDevices& opened) {
  opened.devices.push_back(MakeCpuDevice(opened.devices.empty() ? Rates() : MeasureCpu(threads)));
}

OpenedDevices OpenWhatWorks(const cuda::PoolOptions& options, int cpu_threads) {
  OpenedDevices opened;
  const absl::StatusOr<int> count = cuda::CountGpus();
  if (!count.ok()) opened.notes.emplace_back(count.status().message());
  for (int gpu = 0; gpu < count.value_or(0); ++gpu) {
    absl::StatusOr<std::unique_ptr<Device>> pool = cuda::OpenStreamPool(gpu, options);
    if (pool.ok()) {
      opened.devices.push_back(*std::move(pool));
    } else {
      opened.notes.emplace_back(pool.status().message());
    }
  }
  AddCpu(cpu_threads, opened);
  return opened;
}

}  // namespace

absl::StatusOr<OpenedDevices> OpenDevices(std::string_view names, const cuda::PoolOptions& options,
                                          int cpu_threads) {
  const std::string plain = absl::AsciiStrToLower(absl::StripAsciiWhitespace(names));
  if (plain == "auto") return OpenWhatWorks(options, cpu_threads);
  ASSIGN_OR_RETURN(Choice choice, ParseChoice(plain));
  if (choice.all_gpus) {
    ASSIGN_OR_RETURN(const int count, cuda::CountGpus());
    for (int gpu = 0; gpu < count; ++gpu) choice.gpus.insert(gpu);
  }
  OpenedDevices opened;
  for (const int gpu : choice.gpus) {
    ASSIGN_OR_RETURN(opened.devices.emplace_back(), cuda::OpenStreamPool(gpu, options));
  }
  if (choice.cpu) AddCpu(cpu_threads, opened);
  return opened;
}

}  // namespace mandel
