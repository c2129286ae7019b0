// One picture on its way from plan to file. Tiles and frames differ only in lane and window.
//
// Bands are started in order, cut into patches as devices ask, encoded by the workers when
// whole, and read in order. Only bands in the window may be started, and the window moves when the
// reader comes back for more. So a slow reader pauses its own render, and holds no worker or
// device.
//
// Thread-safe. Its lock comes after the scheduler's, and no callback runs under it.

#ifndef MANDEL_SERVER_ENGINE_RENDER_H_
#define MANDEL_SERVER_ENGINE_RENDER_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "program/mutex.h"
#include "server/engine/admission.h"
#include "server/engine/banding.h"
#include "server/engine/kept_samples.h"
#include "server/engine/picture_encoder.h"
#include "server/engine/piece.h"
#include "server/engine/scheduler.h"
#include "server/plan/plan.h"

namespace mandel {

class Render final : public Cutter, public std::enable_shared_from_this<Render> {
 public:
  // Its work becomes `job`'s. `account` lends it memory to run several patches at once on the CPU.
  Render(Plan plan, const Banding& banding, Scheduler& scheduler, Scheduler::JobPtr job,
         Admission& admission, Account account);
  ~Render() { scheduler_.Close(*job_); }

  // Call once. A deep render needs its reference.
  void Start(std::shared_ptr<const Reference> reference = nullptr);
  // Or this, for a tile whose samples have been kept.
  void Restyle(const std::shared_ptr<const KeptSamples>& kept);
  // Before Start, this may be called to keep a computation of the reference going.
  void Await(Scheduler::JobPtr job, std::shared_ptr<void> computation);
  void SetReferenceProgress(uint32_t steps);

  // Says that earlier pieces have been sent, and asks for the next. One read may wait at a time,
  // and none may follow the last piece or an error.
  void Read(PieceReader reader);

  // Stops the work, and answers the read that waits, or else the next. Only the first call counts.
  void Fail(const absl::Status& status);

  const Plan& plan() const { return plan_; }
  const Banding& banding() const { return banding_; }
  const Scheduler::JobPtr& job() const { return job_; }
  const Account& account() const { return account_; }

  Work Uncut() override;
  Cut CutPatch(std::string_view device, const Demand& demand) override;

 private:
  struct Band {
    int index = 0;
    Rect rect;
    std::unique_ptr<uint8_t[]> pixels;  // Each patch's part belongs to its device, until encoding.
    int columns_cut = 0;                // Guarded by mutex_, as are the next two.
    int columns_done = 0;
    std::optional<PictureEncoder::EncodedBand> encoded;
  };
  class Lease;

  Rect RowsOf(int first_band, int end_band) const;
  Patch PatchOf(const Rect& rect) const;
  PixelRows PlaceOf(const Band& band, const Rect& rect) const;
  void Keep(const Rect& rect, Samples samples);
  void FinishPatch(const std::shared_ptr<Band>& band, const Rect& rect, int undecided_samples,
                   Duration compute_time);
  bool Encode(Band& band);  // A chore.

  bool HasUncutBand() const MANDEL_REQUIRES(mutex_);
  bool CanCut() const MANDEL_REQUIRES(mutex_);
  void StartBand() MANDEL_REQUIRES(mutex_);
  std::optional<absl::StatusOr<Piece>> NextPiece() MANDEL_REQUIRES(mutex_);
  // Answers the read that waits if there is anything to say, perhaps after releasing the lock.
  void Deliver(Lock& lock) MANDEL_REQUIRES(mutex_);

  const Plan plan_;
  const std::shared_ptr<const ColourTable> colours_ = plan_.Colours();
  const Banding banding_;
  Scheduler& scheduler_;
  const Scheduler::JobPtr job_;
  Admission& admission_;
  const Account account_;

  Mutex mutex_;
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<void> computation_ ABSL_GUARDED_BY(mutex_);
  bool started_ ABSL_GUARDED_BY(mutex_) = false;
  std::shared_ptr<const Reference> reference_
      ABSL_GUARDED_BY(mutex_);  // Until the last patch has been cut.
  PieceReader reader_ ABSL_GUARDED_BY(mutex_);
  PictureEncoder encoder_{plan_};  // Only Append needs the lock.
  // bands_sent_ <= bands_read_ <= bands_started_ <= bands_sent_ + the window.
  int bands_sent_ ABSL_GUARDED_BY(mutex_) = 0;
  int bands_read_ ABSL_GUARDED_BY(mutex_) = 0;
  int bands_started_ ABSL_GUARDED_BY(mutex_) = 0;
  std::deque<std::shared_ptr<Band>> bands_ ABSL_GUARDED_BY(mutex_);     // Started and not yet read.
  std::set<std::string, std::less<>> devices_ ABSL_GUARDED_BY(mutex_);  // That took patches.
  // Whether a patch is using the memory that was reserved for one.
  bool progress_in_use_ ABSL_GUARDED_BY(mutex_) = false;
  int64_t pixels_done_ ABSL_GUARDED_BY(mutex_) = 0;
  uint32_t reference_steps_ ABSL_GUARDED_BY(mutex_) = 0;
  bool has_news_ ABSL_GUARDED_BY(mutex_) = false;  // Whether either has grown since the last piece.
  Clock::time_point last_piece_ ABSL_GUARDED_BY(mutex_) = Clock::now();
  int64_t undecided_ ABSL_GUARDED_BY(mutex_) = 0;
  std::shared_ptr<KeptSamples> kept_ ABSL_GUARDED_BY(mutex_);
  int64_t kept_pixels_ ABSL_GUARDED_BY(mutex_) = 0;
  Admission::Reservation kept_memory_ ABSL_GUARDED_BY(mutex_);
  RenderReport report_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_RENDER_H_
