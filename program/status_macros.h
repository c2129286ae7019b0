// Early returns for absl::Status, which this release of Abseil does not provide.

#ifndef MANDEL_PROGRAM_STATUS_MACROS_H_
#define MANDEL_PROGRAM_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"

#define RETURN_IF_ERROR(expression) \
  if (absl::Status error = (expression); !error.ok()) return error

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define MANDEL_JOIN_EXPANDED(a, b) a##b
#define MANDEL_JOIN(a, b) MANDEL_JOIN_EXPANDED(a, b)
#define MANDEL_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                               \
  if (!result.ok()) return std::move(result).status();      \
  target = *std::move(result)
#define ASSIGN_OR_RETURN(target, expression) \
  MANDEL_ASSIGN_OR_RETURN(MANDEL_JOIN(result_, __LINE__), target, expression)
// NOLINTEND(bugprone-macro-parentheses)

#endif  // MANDEL_PROGRAM_STATUS_MACROS_H_
