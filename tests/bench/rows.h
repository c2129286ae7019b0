// The rows of the speed report. docs/performance.md gives the method of each.

#ifndef MANDEL_TESTS_BENCH_ROWS_H_
#define MANDEL_TESTS_BENCH_ROWS_H_

#include "tests/bench/report.h"

namespace mandel::bench {

// The time of so many plain iterations.
double UnitMilliseconds(int64_t units);

// In this process, on one thread.
Rows KernelRows();
Rows DeepRows();
Rows PictureRows();
Rows FormulaRows();
// Through the real server, on the CPU.
Rows ServiceRows(const Setup& setup);
Rows HardRows(const Setup& setup);
Rows FairnessRows(const Setup& setup);
Rows FilmRows(const Setup& setup);
Rows ExportRows(const Setup& setup);
Rows PythonRows(const Setup& setup);
// Under wrk, beside nginx.
Rows HttpRows(const Setup& setup);
// What a GPU leaves for the host to do.
Rows HostRows(const Setup& setup);
// On the first GPU.
Rows GpuRows(const Setup& setup);
Row DeepGpuRow(const Setup& setup);
Rows FormulaGpuRows(const Setup& setup);

}  // namespace mandel::bench

#endif  // MANDEL_TESTS_BENCH_ROWS_H_
