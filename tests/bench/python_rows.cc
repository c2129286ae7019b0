// The Python package beside the command. `./run bench` puts both Python and the package in reach.

#include <cmath>
#include <string>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"
#include "tests/bench/rows.h"
#include "tests/bench/views.h"

namespace mandel::bench {
namespace {

// It times the call alone, as an analyst's interpreter is already running.
constexpr char kTimeSamples[] = R"(
import sys, time, mandel
address, re, im, radius, iterations = sys.argv[1:]
start = time.monotonic()
samples = mandel.Client(address).samples(re, im, radius, size=4096, iterations=iterations)
print(1000 * (time.monotonic() - start))
)";

Row NumPyRow(const Setup& setup, const std::string& name) {
  const FrameSpec frame = NamedView(name, Format::kSamples);
  const auto view = std::get<FrameSpec::Centre>(frame.view);
  const std::string limit = absl::StrCat(*frame.options.iterations);
  const Arguments serve = setup.server + Arguments{"--devices", "cpu"};
  const auto into_numpy = [=]() -> Reading {
    if (Execute({"python", "-c", "import mandel"}).status != 0) return NAN;
    const ServerProcess server(serve);
    const Ending ending = Execute(
        {"python", "-c", kTimeSamples, server.address(), view.re, view.im, view.radius, limit});
    ABSL_CHECK_EQ(ending.status, 0) << ending.err;
    return std::stod(ending.out);
  };
  const auto to_null = [=] {
    const ServerProcess server(serve);
    const Arguments command = setup.mandel + Arguments{"frame",
                                                       "--server=" + server.address(),
                                                       "--re=" + view.re,
                                                       "--im=" + view.im,
                                                       "--radius=" + view.radius,
                                                       "--size=4096x4096",
                                                       "--iterations=" + limit,
                                                       "--format=samples",
                                                       "-o",
                                                       "/dev/null"};
    return WallMilliseconds([&] { ABSL_CHECK_EQ(Execute(command).status, 0); });
  };
  return {.title = "Python: `" + name + "` as 4096² samples: into NumPy / the command to /dev/null",
          .value = {name + " into NumPy", "ms", 5, into_numpy},
          .over = {{name + " to /dev/null", "ms", 5, to_null}},
          .at_most = 1.5};
}

}  // namespace

Rows PythonRows(const Setup& setup) {
  return {NumPyRow(setup, "home"), NumPyRow(setup, "seahorse_e2")};
}

}  // namespace mandel::bench
