#ifndef MANDEL_SERVER_RPC_FOLLOW_CALL_H_
#define MANDEL_SERVER_RPC_FOLLOW_CALL_H_

#include <memory>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "program/mutex.h"
#include "server/rpc/call.h"

namespace mandel::rpc {

// A call whose every Response has `progress`, but for the last, which has `found`. At any time it
// waits for exactly one thing: a write, or news from its work.
template <class Response>
class FollowCall : public Call {
 public:
  using Call::Call;

 protected:
  // The callbacks for the work, which may outlast the call. Call OnSent once that has started.
  auto ProgressPoster() const {
    return [mailbox = mailbox_](const auto& progress) {
      Response message;
      *message.mutable_progress() = progress;
      mailbox->Post(message);
    };
  }
  auto ResultPoster() const {
    return [mailbox = mailbox_](const auto& found) {
      if (!found.ok()) return mailbox->Post(found.status());
      Response message;
      *message.mutable_found() = *found;
      mailbox->Post(message);
    };
  }

  void OnSent() override { std::shared_ptr(mailbox_)->Await(*this); }

 private:
  using News = absl::StatusOr<Response>;

  // Keeps the latest news until the call is ready for it.
  class Mailbox {
   public:
    void Post(News news) {
      Lock lock(mutex_);
      if (closed_) return;
      closed_ = !news.ok() || news->has_found();
      news_ = std::move(news);
      Deliver(lock);
    }
    void Await(FollowCall& call) {
      Lock lock(mutex_);
      reader_ = &call;
      Deliver(lock);
    }

   private:
    void Deliver(Lock& lock) MANDEL_REQUIRES(mutex_) {
      if (reader_ == nullptr || !news_) return;
      FollowCall& call = *std::exchange(reader_, nullptr);
      const News news = *std::exchange(news_, std::nullopt);
      lock.unique_lock::unlock();
      if (!news.ok()) return call.End(news.status());
      news->has_found() ? call.Reply(*news) : call.Send(*news);
    }

    Mutex mutex_;
    std::optional<News> news_ ABSL_GUARDED_BY(mutex_);
    FollowCall* reader_ ABSL_GUARDED_BY(mutex_) = nullptr;
    bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  };

  const std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
};

}  // namespace mandel::rpc

#endif  // MANDEL_SERVER_RPC_FOLLOW_CALL_H_
