#include "server/engine/render.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace mandel {
namespace {

constexpr Duration kProgressInterval = std::chrono::milliseconds(100);

// How many pixels wide a patch of so many rows may be. Round widths fill vectors and thread blocks.
int64_t PatchWidth(Sampling sampling, int rows, int64_t max_samples) {
  sampling.rect.height = rows;
  const int64_t most = (max_samples / sampling.rows() - 2 * sampling.apron) / sampling.antialias;
  const int64_t multiple = most >= 64 ? 64 : 8;
  return most / multiple * multiple;
}

}  // namespace

// Some columns of a band, leased to a device.
class Render::Lease final : public Scheduler::Lease {
 public:
  Lease(std::shared_ptr<Render> render, std::shared_ptr<Band> band, int columns,
        LeaseCounts::iterator device)
      : render_(std::move(render)),
        band_(std::move(band)),
        device_(device),
        patch_(render_->plan_.whole),
        destination_{band_->pixels.get() +
                         static_cast<size_t>(band_->columns_cut) * patch_.paint.bytes_per_pixel,
                     render_->plan_.row_bytes()} {
    const Rect& rect = band_->rect;
    patch_.sampling.rect = {rect.x + band_->columns_cut, rect.y, columns, rect.height};
    patch_.colours = render_->colours_;
    patch_.reference = render_->reference_;
  }

  const Patch& patch() const override { return patch_; }
  PixelRows destination() const override { return destination_; }
  bool abandoned() const override { return render_->failed_; }
  void Finish(int undecided_samples, Duration compute_time) override {
    render_->FinishPatch(*this, undecided_samples, compute_time);
  }
  void Refuse(const absl::Status& reason) override { render_->Fail(reason); }

  const std::shared_ptr<Band>& band() const { return band_; }
  LeaseCounts::iterator device() const { return device_; }

 private:
  const std::shared_ptr<Render> render_;
  const std::shared_ptr<Band> band_;
  const LeaseCounts::iterator device_;
  Patch patch_;
  const PixelRows destination_;
};

Render::Render(Plan plan, Lane lane, Caller caller, const Banding& banding, Scheduler& scheduler,
               WorkerPool& workers)
    : plan_(std::move(plan)),
      lane_(lane),
      caller_(std::move(caller)),
      banding_(banding),
      scheduler_(scheduler),
      workers_(workers),
      report_{.number_type = plan_.whole.sampling.number_type,
              .iterations = plan_.whole.sampling.limit} {}

bool Render::HasUncutBand() const {
  return !bands_.empty() && bands_.back()->columns_cut < plan_.rect().width;
}

bool Render::CanCut() const {
  if (failed_ || (plan_.reference && !reference_)) return false;
  return HasUncutBand() || bands_started_ < std::min(banding_.count, bands_sent_ + banding_.window);
}

void Render::StartBand() {
  if (bands_started_ == 0) report_.queue_time = Clock::now() - admitted_;
  const Rect& whole = plan_.rect();
  const int top = bands_started_ * banding_.rows;
  const Rect rect = {whole.x, whole.y + top, whole.width,
                     std::min(banding_.rows, whole.height - top)};
  bands_.push_back(std::make_shared<Band>(
      bands_started_++, rect, std::make_unique_for_overwrite<uint8_t[]>(banding_.bytes)));
}

Work Render::Uncut() {
  const Sampling& sampling = plan_.whole.sampling;
  const Lock lock(mutex_);
  if (!CanCut()) return {};
  const auto top = [&](int band) { return std::min(band * banding_.rows, plan_.rect().height); };
  int64_t pixels =
      int64_t{top(bands_sent_ + banding_.window) - top(bands_started_)} * plan_.rect().width;
  if (HasUncutBand()) {
    const Band& band = *bands_.back();
    pixels += int64_t{band.rect.width - band.columns_cut} * band.rect.height;
  }
  return {sampling.number_type, pixels * sampling.antialias * sampling.antialias};
}

Job::Cut Render::CutPatch(const Demand& demand) {
  const Lock lock(mutex_);
  if (!CanCut()) return {};
  const auto device = leases_.try_emplace(std::string(demand.device)).first;
  if (device->second >= demand.max_per_request) return {.has_more = true};
  ++device->second;
  if (!HasUncutBand()) StartBand();
  Band& band = *bands_.back();
  const auto columns = static_cast<int>(
      std::min<int64_t>(PatchWidth(plan_.whole.sampling, band.rect.height, demand.max_samples),
                        band.rect.width - band.columns_cut));
  auto lease = std::make_unique<Lease>(shared_from_this(), bands_.back(), columns, device);
  band.columns_cut += columns;
  if (bands_started_ == banding_.count && !HasUncutBand()) reference_.reset();
  return {.lease = std::move(lease), .has_more = CanCut()};
}

void Render::FinishPatch(const Lease& lease, int undecided_samples, Duration compute_time) {
  const Rect& rect = lease.patch().sampling.rect;
  const std::shared_ptr<Band>& band = lease.band();
  Lock lock(mutex_);
  --lease.device()->second;
  pixels_done_ += rect.area();
  has_news_ = true;
  undecided_ += undecided_samples;
  report_.compute_time += compute_time;
  band->columns_done += rect.width;
  if (band->columns_done == band->rect.width) {
    workers_.Post(lane_, [self = shared_from_this(), band] { self->Encode(*band); });
  }
  Deliver(lock);
}

void Render::Encode(Band& band) {
  if (failed_) return;
  const Clock::time_point start = Clock::now();
  PictureEncoder::EncodedBand encoded =
      encoder_.Encode({band.pixels.get(), plan_.row_bytes() * band.rect.height}, band.index == 0);
  band.pixels.reset();
  const Duration time = Clock::now() - start;
  Lock lock(mutex_);
  band.encoded = std::move(encoded);
  report_.encode_time += time;
  Deliver(lock);
}

std::optional<absl::StatusOr<Piece>> Render::NextPiece() {
  if (failed_) return failure_;
  const auto pixels = static_cast<double>(plan_.rect().area());
  const Clock::time_point now = Clock::now();
  Piece piece = {.progress = static_cast<double>(pixels_done_) / pixels,
                 .reference_steps = reference_steps_};
  if (auto encoded = bands_.empty() ? std::nullopt : std::move(bands_.front()->encoded)) {
    bands_.pop_front();
    const bool last = ++bands_read_ == banding_.count;
    piece.bytes = encoder_.Append(*std::move(encoded), last);
    if (last) {
      for (const auto& [device, unfinished] : leases_) report_.devices.push_back(device);
      const int antialias = plan_.whole.sampling.antialias;
      report_.undecided = static_cast<double>(undecided_) / (pixels * antialias * antialias);
      piece.report = report_;
    }
  } else if (!has_news_ || now - last_piece_ < kProgressInterval) {
    return std::nullopt;
  }
  has_news_ = false;
  last_piece_ = now;
  return piece;
}

void Render::Deliver(Lock& lock) {
  if (!reader_) return;
  std::optional<absl::StatusOr<Piece>> piece = NextPiece();
  if (!piece) return;
  PieceReader reader = std::exchange(reader_, nullptr);
  lock.unique_lock::unlock();
  std::move(reader)(*std::move(piece));
}

void Render::Read(PieceReader reader) {
  Lock lock(mutex_);
  const bool was_paused = !CanCut();
  bands_sent_ = bands_read_;
  if (was_paused && CanCut()) {
    lock.unlock();
    scheduler_.Offer(shared_from_this());
    lock.lock();
  }
  reader_ = std::move(reader);
  Deliver(lock);
}

void Render::SetReferenceProgress(uint32_t steps) {
  Lock lock(mutex_);
  reference_steps_ = steps;
  has_news_ = true;
  Deliver(lock);
}

void Render::SetReference(std::shared_ptr<const Reference> reference) {
  {
    const Lock lock(mutex_);
    if (failed_) return;
    reference_ = std::move(reference);
  }
  scheduler_.Offer(shared_from_this());
}

void Render::Fail(const absl::Status& status) {
  {
    const Lock lock(mutex_);
    if (failed_ || bands_read_ == banding_.count) return;
    failed_ = true;
    failure_ = status;
    bands_.clear();
    reference_.reset();
  }
  scheduler_.Withdraw(*this);
  Lock lock(mutex_);
  Deliver(lock);
}

}  // namespace mandel
