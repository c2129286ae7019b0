// Shares work among this machine's cores.

#ifndef MANDEL_CLIENT_FRONTEND_EVERY_CORE_H_
#define MANDEL_CLIENT_FRONTEND_EVERY_CORE_H_

#include "absl/functional/function_ref.h"

namespace mandel::cli {

// Calls `work` for 0 to `count` - 1, side by side, and waits for all.
void OnEveryCore(int count, absl::FunctionRef<void(int index)> work);

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_FRONTEND_EVERY_CORE_H_
