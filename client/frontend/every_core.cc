#include "client/frontend/every_core.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace mandel::cli {

void OnEveryCore(int count, absl::FunctionRef<void(int index)> work) {
  std::atomic<int> next = 0;
  const auto share = [&] {
    for (int index = next++; index < count; index = next++) work(index);
  };
  const int cores = std::min(static_cast<int>(std::thread::hardware_concurrency()), count);
  std::vector<std::jthread> others;
  for (int core = 1; core < cores; ++core) others.emplace_back(share);
  share();
}

}  // namespace mandel::cli
