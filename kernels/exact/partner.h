// Lets a second thread take over half of each step of a computation, whenever it happens to be
// free. The steps never wait for it to come. One thread may call Both while another calls Help.

#ifndef MANDEL_KERNELS_EXACT_PARTNER_H_
#define MANDEL_KERNELS_EXACT_PARTNER_H_

#include <atomic>
#include <thread>

#include "absl/functional/function_ref.h"

namespace mandel {

class Partner {
 public:
  using Work = absl::FunctionRef<void()>;

  // Returns when both are done.
  void Both(Work own, Work other) {
    offered_ = &other;
    own();
    if (offered_.exchange(nullptr) != nullptr) return other();
    // The halves are equal, so this is too short a wait to sleep through.
    while (!done_.exchange(false)) std::this_thread::yield();
  }

  // Does the half that is on offer, if there is one.
  void Help() {
    if (offered_ == nullptr) return;
    if (const Work* work = offered_.exchange(nullptr)) {
      (*work)();
      done_ = true;
    }
  }

 private:
  std::atomic<const Work*> offered_ = nullptr;
  std::atomic<bool> done_ = false;
};

}  // namespace mandel

#endif  // MANDEL_KERNELS_EXACT_PARTNER_H_
