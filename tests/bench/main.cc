// Measures Mandel beside its baselines, and prints a table. docs/performance.md has the method.

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "program/command_line.h"
#include "program/console.h"
#include "program/status_macros.h"
#include "program/values.h"
#include "server/allocator.h"
#include "server/devices/cuda/discovery.h"
#include "server/devices/usable_cores.h"
#include "tests/bench/rows.h"

namespace mandel::bench {
namespace {

struct Choices {
  Setup setup = {.cores = UsableCores()};
  bool gpu = false;
  std::string programs;
  std::string baseline;
  std::string filter;
  std::string measure;
  Arguments command;  // That ran this program.
};

void ForEachMeasurement(Rows& rows, const std::function<void(Measurement&)>& visit) {
  for (Row& row : rows) {
    visit(row.value);
    if (row.over) visit(*row.over);
  }
}

// Takes each measurement in a process of its own. So no CUDA context is left while a server starts,
// which a GPU in exclusive mode would refuse, and a crash costs only its own row.
void Isolate(Rows& rows, const Arguments& command, absl::Status& status) {
  ForEachMeasurement(rows, [&](Measurement& measurement) {
    measurement.take = [&, name = measurement.name]() -> Reading {
      const Ending child = Execute(command + Arguments{"--measure", name});
      const std::pair<std::string, std::string> lines = absl::StrSplit(child.out, '\n');
      if (child.status == 0) return {std::stod(lines.first), lines.second};
      std::cerr << child.err;
      status.Update(absl::UnavailableError(absl::StrCat("could not measure ", name)));
      return NAN;
    };
  });
}

absl::Status MeasureOne(Rows rows, const std::string& name) {
  std::optional<Reading> reading;
  ForEachMeasurement(rows, [&](const Measurement& measurement) {
    if (measurement.name == name && !reading) reading = measurement.take();
  });
  if (!reading) return absl::InvalidArgumentError("--measure names no measurement");
  return cli::Print(absl::StrCat(reading->value, "\n", reading->note));
}

absl::Status Measure(const Choices& choices) {
  const Setup& setup = choices.setup;
  Rows rows;
  for (const Rows& group :
       choices.gpu
           ? std::vector<Rows>{GpuRows(setup)}
           : std::vector{KernelRows(), DeepRows(), PictureRows(), FormulaRows(), ServiceRows(setup),
                         HardRows(setup), FairnessRows(setup), FilmRows(setup), ExportRows(setup),
                         PythonRows(setup), HttpRows(setup), HostRows(setup)}) {
    for (const Row& row : group) {
      if (absl::StrContains(row.title, choices.filter)) rows.push_back(row);
    }
  }
  if (rows.empty()) return absl::InvalidArgumentError("--filter matches no row");
  if (!choices.measure.empty()) return MeasureOne(rows, choices.measure);
  absl::Status status;
  if (choices.gpu) Isolate(rows, choices.command, status);
  Report(rows);
  return status;
}

absl::Status Run(Choices choices) {
  KeepFreedMemory();
  Setup& setup = choices.setup;
  setup.server = {choices.programs + "/mandel-server"};
  setup.mandel = {choices.programs + "/mandel"};
  setup.load = {choices.programs + "/mandel-load"};
  if (!choices.baseline.empty()) {
    setup.baseline_server = {choices.baseline + "/bin/mandel-server"};
    setup.baseline_mandel = {choices.baseline + "/bin/mandel"};
  }
  // Counting creates no context.
  if (choices.gpu) RETURN_IF_ERROR(cuda::CountGpus().status());
  setup.scratch_folder = std::filesystem::temp_directory_path() / "mandel-bench-XXXXXX";
  if (mkdtemp(setup.scratch_folder.data()) == nullptr) return absl::ErrnoToStatus(errno, "mkdtemp");
  const absl::Status status = Measure(choices);
  std::filesystem::remove_all(setup.scratch_folder);
  return status;
}

}  // namespace
}  // namespace mandel::bench

int main(int argc, char** argv) {
  namespace cli = mandel::cli;
  mandel::bench::Choices choices = {.command = {argv, argv + argc}};
  const auto parse_side = [](std::string_view text) {
    return cli::ParseChoice<int>(text, {{"64", 64}, {"1024", 1024}, {"4096", 4096}});
  };
  return cli::RunProgram(
      {.name = "bench",
       .summary = "Measures Mandel beside its baselines.",
       .flags = {{"--filter", "TEXT", "Only rows whose title has this",
                  cli::ReadText(choices.filter)},
                 {"--full", "", "The long form of the redGrapes and `mandel tiles` rows",
                  cli::ReadSwitch(choices.setup.full)},
                 {"--gpu", "", "The GPU rows in place of the CPU rows",
                  cli::ReadSwitch(choices.gpu)},
                 {"--gpu-side", "N", "The side of their frames (default 4096)",
                  cli::ReadInto(parse_side, choices.setup.gpu_side)},
                 {"--baseline", "PREFIX", "Another install to compare with",
                  cli::ReadText(choices.baseline)},
                 {"--measure", "NAME", "Take just this measurement, once, and print it",
                  cli::ReadText(choices.measure)},
                 {"--programs", "FOLDER", "Where the server and clients are",
                  cli::ReadText(choices.programs), true}},
       .run = [&choices] { return mandel::bench::Run(choices); }},
      argc, argv);
}
