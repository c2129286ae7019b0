#include "server/engine/render.h"

#include <algorithm>
#include <utility>

#include "kernels/cpu/patch_run.h"

namespace mandel {
namespace {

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
  Lease(std::shared_ptr<Render> render, std::shared_ptr<Band> band, int columns)
      : render_(std::move(render)),
        band_(std::move(band)),
        patch_(render_->PatchOf(
            {band_->rect.x + band_->columns_cut, band_->rect.y, columns, band_->rect.height})),
        destination_(render_->PlaceOf(*band_, patch_.sampling.rect)) {
    if (patch_.sampling.number_type == NumberType::kPerturbation)
      patch_.reference = render_->reference_;
  }

  const Patch& patch() const override { return patch_; }
  PixelRows destination() const override { return destination_; }
  bool keeps_samples() const override { return render_->plan_.keeps == Plan::Keeps::kSamples; }
  void Keep(Samples samples) override { render_->Keep(patch_.sampling.rect, std::move(samples)); }
  void Finish(int undecided_samples, Duration compute_time) override {
    if (uses_reserved_memory) {
      const Lock lock(render_->mutex_);
      render_->progress_in_use_ = false;
    }
    render_->FinishPatch(band_, patch_.sampling.rect, undecided_samples, compute_time);
  }
  void Refuse(const absl::Status& reason) override { render_->Fail(reason); }

  // The memory for its progress is either the render's own, or else this.
  bool uses_reserved_memory = false;
  Admission::Reservation spare_memory;

 private:
  const std::shared_ptr<Render> render_;
  const std::shared_ptr<Band> band_;
  Patch patch_;
  const PixelRows destination_;
};

Render::Render(Plan plan, const Banding& banding, Scheduler& scheduler, Scheduler::JobPtr job,
               Admission& admission, Account account)
    : plan_(std::move(plan)),
      banding_(banding),
      scheduler_(scheduler),
      job_(std::move(job)),
      admission_(admission),
      account_(std::move(account)),
      report_{.number_type = plan_.whole.sampling.number_type,
              .iterations = plan_.whole.sampling.limit} {}

Patch Render::PatchOf(const Rect& rect) const {
  return {.sampling = plan_.SamplingOf(rect), .paint = plan_.whole.paint, .colours = colours_};
}

PixelRows Render::PlaceOf(const Band& band, const Rect& rect) const {
  const size_t columns = rect.x - band.rect.x;
  return {band.pixels.get() + columns * plan_.whole.paint.bytes_per_pixel, plan_.row_bytes()};
}

bool Render::HasUncutBand() const {
  return !bands_.empty() && bands_.back()->columns_cut < plan_.rect().width;
}

bool Render::CanCut() const {
  if (!started_ || !failure_.ok()) return false;
  return HasUncutBand() || bands_started_ < std::min(banding_.count, bands_sent_ + banding_.window);
}

Rect Render::RowsOf(int first_band, int end_band) const {
  const Rect& whole = plan_.rect();
  const int top = banding_.Top(first_band);
  return {whole.x, whole.y + top, whole.width, banding_.Top(end_band) - top};
}

void Render::StartBand() {
  const Rect rect = RowsOf(bands_started_, bands_started_ + 1);
  bands_.push_back(std::make_shared<Band>(
      bands_started_++, rect, std::make_unique_for_overwrite<uint8_t[]>(banding_.bytes)));
}

Work Render::Uncut() {
  const Lock lock(mutex_);
  if (!CanCut()) return {};
  int64_t pixels = RowsOf(bands_started_, bands_sent_ + banding_.window).area();
  Rect next = RowsOf(bands_started_, bands_started_ + 1);
  if (HasUncutBand()) {
    next = bands_.back()->rect;
    pixels += int64_t{next.width - bands_.back()->columns_cut} * next.height;
  }
  const Sampling sampling = plan_.SamplingOf(next);
  return {sampling.number_type, pixels * sampling.antialias * sampling.antialias};
}

Cutter::Cut Render::CutPatch(std::string_view device, const Demand& demand) {
  const Lock lock(mutex_);
  if (!CanCut()) return {};
  const bool needs_memory = demand.progress_bytes > 0;
  absl::StatusOr<Admission::Reservation> spare = Admission::Reservation();
  if (needs_memory && progress_in_use_) {
    spare = admission_.ReserveSpare(account_, demand.progress_bytes);
    if (!spare.ok()) return {.has_more = true};
  }
  devices_.emplace(device);
  if (!HasUncutBand()) StartBand();
  Band& band = *bands_.back();
  const auto columns = static_cast<int>(std::min<int64_t>(
      PatchWidth(plan_.whole.sampling, band.rect.height, demand.max_samples / plan_.whole.weight()),
      band.rect.width - band.columns_cut));
  auto lease = std::make_unique<Lease>(shared_from_this(), bands_.back(), columns);
  lease->uses_reserved_memory = needs_memory && !std::exchange(progress_in_use_, true);
  lease->spare_memory = *std::move(spare);
  band.columns_cut += columns;
  const bool is_last = bands_started_ == banding_.count && !HasUncutBand();
  if (is_last && plan_.keeps != Plan::Keeps::kReference) reference_.reset();
  return {.lease = std::move(lease), .has_more = CanCut()};
}

void Render::Keep(const Rect& rect, Samples samples) {
  const Lock lock(mutex_);
  absl::StatusOr<Admission::Reservation> memory =
      admission_.ReserveSpare(account_, samples.bytes());
  if (!memory.ok() || !failure_.ok()) return;
  kept_memory_.Absorb(*std::move(memory));
  if (!kept_) kept_ = std::make_shared<KeptSamples>();
  kept_->bytes += samples.bytes();
  kept_->parts.push_back({rect, std::move(samples)});
  kept_pixels_ += rect.area();
}

void Render::FinishPatch(const std::shared_ptr<Band>& band, const Rect& rect, int undecided_samples,
                         Duration compute_time) {
  Lock lock(mutex_);
  pixels_done_ += rect.area();
  has_news_ = true;
  undecided_ += undecided_samples;
  report_.compute_time += compute_time;
  band->columns_done += rect.width;
  if (band->columns_done < band->rect.width) return Deliver(lock);
  lock.unlock();
  scheduler_.Post(*job_, [self = shared_from_this(), band] { return self->Encode(*band); });
  lock.lock();
  Deliver(lock);
}

bool Render::Encode(Band& band) {
  const Clock::time_point start = Clock::now();
  PictureEncoder::Result encoded = encoder_.Encode(
      {band.pixels.get(), plan_.row_bytes() * band.rect.height}, banding_.Top(band.index));
  if (encoded) band.pixels.reset();
  if (encoded && !encoded->ok()) {
    Fail(encoded->status());
    return true;
  }
  const Duration time = Clock::now() - start;
  const Duration waited = scheduler_.Waited(*job_);
  Lock lock(mutex_);
  report_.queue_time = std::max(report_.queue_time, waited);
  report_.encode_time += time;
  if (!encoded) return false;
  band.encoded = **std::move(encoded);
  Deliver(lock);
  return true;
}

std::optional<absl::StatusOr<Piece>> Render::NextPiece() {
  if (!failure_.ok()) return failure_;
  const auto pixels = static_cast<double>(plan_.rect().area());
  const Clock::time_point now = Clock::now();
  Piece piece = {.progress = static_cast<double>(pixels_done_) / pixels,
                 .reference_steps = reference_steps_};
  if (auto encoded = bands_.empty() ? std::nullopt : std::move(bands_.front()->encoded)) {
    bands_.pop_front();
    const bool last = ++bands_read_ == banding_.count;
    piece.bytes = encoder_.Append(*std::move(encoded), last);
    if (last) {
      report_.devices.assign(devices_.begin(), devices_.end());
      const int antialias = plan_.whole.sampling.antialias;
      report_.undecided = static_cast<double>(undecided_) / (pixels * antialias * antialias);
      piece.report = report_;
      piece.reference = std::move(reference_);
      if (kept_pixels_ == plan_.rect().area()) {
        kept_->undecided = undecided_;
        kept_->devices = report_.devices;
        piece.samples = std::move(kept_);
      }
      kept_.reset();
      kept_memory_ = {};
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
    scheduler_.Offer(*job_, *this);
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

void Render::Await(Scheduler::JobPtr job, std::shared_ptr<void> computation) {
  scheduler_.Await(*job_, std::move(job));
  const Lock lock(mutex_);
  if (failure_.ok()) computation_.swap(computation);
}

void Render::Start(std::shared_ptr<const Reference> reference) {
  std::shared_ptr<void> computation;  // Which may end with it, and must not do so under the lock.
  {
    const Lock lock(mutex_);
    if (!failure_.ok()) return;
    started_ = true;
    reference_ = std::move(reference);
    computation_.swap(computation);
  }
  scheduler_.Offer(*job_, *this);
}

// A tile's window holds all its bands, and they are those from which the parts were cut.
void Render::Restyle(const std::shared_ptr<const KeptSamples>& kept) {
  Lock lock(mutex_);
  if (!failure_.ok()) return;
  devices_.insert(kept->devices.begin(), kept->devices.end());
  undecided_ = kept->undecided;
  while (bands_started_ < banding_.count) StartBand();
  const std::deque<std::shared_ptr<Band>> bands = bands_;
  lock.unlock();
  for (const KeptSamples::Part& part : kept->parts) {
    const std::shared_ptr<Band>& band = bands[(part.rect.y - plan_.rect().y) / banding_.rows];
    scheduler_.Post(*job_, [self = shared_from_this(), kept, &part, band] {
      const Clock::time_point start = Clock::now();
      ShadeSamples(self->PatchOf(part.rect), part.samples, self->PlaceOf(*band, part.rect));
      self->FinishPatch(band, part.rect, 0, Clock::now() - start);
      return true;
    });
  }
}

void Render::Fail(const absl::Status& status) {
  {
    std::shared_ptr<void> computation;
    const Lock lock(mutex_);
    if (!failure_.ok() || bands_read_ == banding_.count) return;
    failure_ = status;
    bands_.clear();
    kept_.reset();
    kept_memory_ = {};
    reference_.reset();
    computation_.swap(computation);
  }
  scheduler_.Close(*job_);
  Lock lock(mutex_);
  Deliver(lock);
}

}  // namespace mandel
