#include "server/telemetry/line_writer.h"

#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <string_view>
#include <thread>
#include <utility>

#include "program/mutex.h"

namespace mandel {
namespace {

constexpr size_t kMaxWaitingLines = 4096;
constexpr std::chrono::seconds kLongestFlush(1);

void WriteAll(int file, std::string_view text) {
  for (ssize_t written = 0; !text.empty(); text.remove_prefix(written)) {
    written = write(file, text.data(), text.size());
    if (written <= 0) return;
  }
}

}  // namespace

struct LineWriter::Backlog {
  void WriteTo(int file) {
    Lock lock(mutex);
    while (true) {
      changed.wait(lock, [this]() MANDEL_REQUIRES(mutex) { return closed || !lines.empty(); });
      if (closed) return;
      const std::string line = std::move(lines.front());
      lock.unlock();
      WriteAll(file, line);
      lock.lock();
      lines.pop_front();
      changed.notify_all();
    }
  }

  Mutex mutex;
  std::condition_variable changed;
  std::deque<std::string> lines ABSL_GUARDED_BY(mutex);  // The first is being written.
  bool closed ABSL_GUARDED_BY(mutex) = false;
};

LineWriter::LineWriter(int file) : backlog_(std::make_shared<Backlog>()) {
  std::thread([backlog = backlog_, file] { backlog->WriteTo(file); }).detach();
}

LineWriter::~LineWriter() {
  Flush();
  const Lock lock(backlog_->mutex);
  backlog_->closed = true;
  backlog_->changed.notify_all();
}

bool LineWriter::Offer(std::string line) {
  const Lock lock(backlog_->mutex);
  if (backlog_->lines.size() >= kMaxWaitingLines) return false;
  backlog_->lines.push_back(std::move(line));
  backlog_->changed.notify_all();
  return true;
}

void LineWriter::Flush() {
  Lock lock(backlog_->mutex);
  backlog_->changed.wait_for(lock, kLongestFlush, [this]() MANDEL_REQUIRES(backlog_->mutex) {
    return backlog_->lines.empty();
  });
}

}  // namespace mandel
