// Works out how a plan's samples become its pixels.

#ifndef MANDEL_SERVER_PLAN_PAINT_H_
#define MANDEL_SERVER_PLAN_PAINT_H_

#include "absl/status/status.h"
#include "server/plan/plan.h"

namespace mandel {

// From the plan's options and palette. It checks `curve` and `channels`, rewrites them in plain
// form, and says in the sampling what the paint needs.
absl::Status PlanPaint(Plan& plan);

}  // namespace mandel

#endif  // MANDEL_SERVER_PLAN_PAINT_H_
