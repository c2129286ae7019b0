#include "program/open_files.h"

#include <fcntl.h>
#include <sys/resource.h>

#include "absl/strings/str_cat.h"

namespace mandel::cli {

absl::Status NeedOpenFiles(int count) {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return absl::OkStatus();
  const rlimit raised = {limit.rlim_max, limit.rlim_max};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  int needed = 0;
  for (; count > 0; ++needed) count -= fcntl(needed, F_GETFD) < 0;
  if (static_cast<rlim_t>(needed) <= limit.rlim_cur) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat("the limit on open files is ", limit.rlim_cur,
                                                    ", and at least ", needed,
                                                    " are needed. Raise it with `ulimit -n`"));
}

}  // namespace mandel::cli
