#include "client/batch.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "formats/proto_fields.h"
#include "program/status_macros.h"

namespace mandel {

v1::Region RegionOf(const v1::RenderFrameRequest& request) {
  if (request.has_region()) return request.region();
  v1::Region whole;
  whole.set_width(request.width());
  whole.set_height(request.height());
  return whole;
}

Batch::Batch(Servers& servers, int64_t pixels, FrameSink progress,
             std::optional<v1::RenderInfo> model)
    : servers_(servers),
      pixels_(pixels),
      progress_(std::move(progress)),
      model_(std::move(model)) {}

absl::StatusOr<std::string> Batch::Fetch(const v1::RenderFrameRequest& request, absl::Time deadline,
                                         const std::stop_token& stop) {
  const v1::Region region = RegionOf(request);
  const int64_t pixels = int64_t{region.width()} * region.height();
  std::string bytes;
  FrameSink sink;
  sink.on_header = [&](const v1::FrameHeader& header) {
    bytes.clear();
    const Lock lock(mutex_);
    header_ = header;
    return absl::OkStatus();
  };
  sink.on_data = [&](std::string_view more) {
    bytes += more;
    return absl::OkStatus();
  };
  sink.on_reference = [this](uint32_t steps, uint32_t limit) {
    const Lock lock(mutex_);
    if (pixels_done_ == 0 && progress_.on_reference) progress_.on_reference(steps, limit);
  };
  int64_t counted = 0;
  RETURN_IF_ERROR(servers_.Persist(deadline, stop, [&](const std::function<void()>& note_answer) {
    sink.on_progress = [&](double share) {
      note_answer();
      const auto done = static_cast<int64_t>(share * pixels);
      const Lock lock(mutex_);
      pixels_done_ += done - std::exchange(counted, done);
      if (progress_.on_progress) progress_.on_progress(static_cast<double>(pixels_done_) / pixels_);
    };
    const absl::StatusOr<v1::RenderInfo> info = RenderWhenRoom(request, sink, deadline, stop);
    return info.ok() ? Add(*info, pixels) : info.status();
  }));
  return bytes;
}

// The batch's own frames may be what fills the server, and then each that ends makes room.
absl::StatusOr<v1::RenderInfo> Batch::RenderWhenRoom(const v1::RenderFrameRequest& request,
                                                     const FrameSink& sink, absl::Time deadline,
                                                     const std::stop_token& stop) {
  Lock lock(mutex_);
  while (true) {
    const int successes_before = successes_;
    ++open_calls_;
    lock.unlock();
    absl::StatusOr<v1::RenderInfo> info =
        servers_.client().RenderFrame(request, sink, deadline - absl::Now(), stop);
    lock.lock();
    --open_calls_;
    if (info.ok()) ++successes_;
    call_ended_.notify_all();
    if (!absl::IsResourceExhausted(info.status())) return info;
    call_ended_.wait(lock, [&]() MANDEL_REQUIRES(mutex_) {
      return successes_ > successes_before || open_calls_ == 0;
    });
    if (successes_ == successes_before || stop.stop_requested()) return info;
  }
}

absl::Status Batch::Add(const v1::RenderInfo& frame, int64_t pixels) {
  const Lock lock(mutex_);
  if (!model_) model_ = frame;
  if (frame.pixel_version() != model_->pixel_version()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the servers have pixel versions ", model_->pixel_version(), " and ", frame.pixel_version(),
        ", which cannot be mixed. Wait until all run the same release"));
  }
  if (schema::IterationsOf(frame) != schema::IterationsOf(*model_)) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the servers chose limits of ", schema::IterationsOf(*model_), " and ",
        schema::IterationsOf(frame), " iterations, which cannot be mixed. Give --iterations"));
  }
  sum_.set_pixel_version(frame.pixel_version());
  schema::SetIterations(sum_, schema::IterationsOf(frame));
  sum_.set_number_type(std::max(sum_.number_type(), frame.number_type()));
  sum_.set_queue_ms(sum_.queue_ms() + frame.queue_ms());
  sum_.set_compute_ms(sum_.compute_ms() + frame.compute_ms());
  sum_.set_encode_ms(sum_.encode_ms() + frame.encode_ms());
  sum_.set_undecided(sum_.undecided() + frame.undecided() * pixels / pixels_);
  for (const std::string& device : frame.devices()) {
    if (std::count(sum_.devices().begin(), sum_.devices().end(), device) == 0) {
      sum_.add_devices(device);
    }
  }
  return absl::OkStatus();
}

v1::FrameHeader Batch::header() const {
  const Lock lock(mutex_);
  return header_;
}

v1::RenderInfo Batch::info() const {
  const Lock lock(mutex_);
  return sum_;
}

}  // namespace mandel
