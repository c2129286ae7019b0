// One picture on its way from plan to file. Tiles and frames differ only in lane and window.
//
// Bands are started in order, cut into patches as devices ask, encoded on the worker pool when
// whole, and read in order. Only bands in the window may be started, and the window moves when the
// reader comes back for more. So a slow reader pauses its own render, and holds no worker or
// device.
//
// Thread-safe. Its lock comes after the scheduler's, and no callback runs under it.

#ifndef MANDEL_SERVER_ENGINE_RENDER_H_
#define MANDEL_SERVER_ENGINE_RENDER_H_

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "program/mutex.h"
#include "server/devices/worker_pool.h"
#include "server/engine/banding.h"
#include "server/engine/picture_encoder.h"
#include "server/engine/piece.h"
#include "server/engine/scheduler.h"
#include "server/plan/plan.h"

namespace mandel {

class Render final : public Job, public std::enable_shared_from_this<Render> {
 public:
  // It starts when it is offered to the scheduler or, if it is deep, when it gets its reference.
  Render(Plan plan, Lane lane, Caller caller, const Banding& banding, Scheduler& scheduler,
         WorkerPool& workers);

  // Says that earlier pieces have been sent, and asks for the next. One read may wait at a time,
  // and none may follow the last piece or an error.
  void Read(PieceReader reader);

  // Stops the work, and answers the read that waits, or else the next. Only the first call counts.
  void Fail(const absl::Status& status);

  bool failed() const { return failed_; }

  void SetReferenceProgress(uint32_t steps);
  void SetReference(std::shared_ptr<const Reference> reference);

  Lane lane() const override { return lane_; }
  const Caller& caller() const override { return caller_; }
  Work Uncut() override;
  Cut CutPatch(const Demand& demand) override;

 private:
  struct Band {
    int index = 0;
    Rect rect;
    std::unique_ptr<uint8_t[]> pixels;  // Each patch's part belongs to its device, until encoding.
    int columns_cut = 0;                // Guarded by mutex_, as are the next two.
    int columns_done = 0;
    std::optional<PictureEncoder::EncodedBand> encoded;
  };
  using LeaseCounts = std::map<std::string, int, std::less<>>;
  class Lease;

  void FinishPatch(const Lease& lease, int undecided_samples, Duration compute_time);
  void Encode(Band& band);

  bool HasUncutBand() const MANDEL_REQUIRES(mutex_);
  bool CanCut() const MANDEL_REQUIRES(mutex_);
  void StartBand() MANDEL_REQUIRES(mutex_);
  std::optional<absl::StatusOr<Piece>> NextPiece() MANDEL_REQUIRES(mutex_);
  // Answers the read that waits if there is anything to say, perhaps after releasing the lock.
  void Deliver(Lock& lock) MANDEL_REQUIRES(mutex_);

  const Plan plan_;
  const std::shared_ptr<const ColourTable> colours_ = plan_.Colours();
  const Lane lane_;
  const Caller caller_;
  const Banding banding_;
  Scheduler& scheduler_;
  WorkerPool& workers_;
  const Clock::time_point admitted_ = Clock::now();
  std::atomic<bool> failed_ = false;

  Mutex mutex_;
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const Reference> reference_
      ABSL_GUARDED_BY(mutex_);  // Until the last patch has been cut.
  PieceReader reader_ ABSL_GUARDED_BY(mutex_);
  PictureEncoder encoder_{plan_};  // Only Append needs the lock.
  // bands_sent_ <= bands_read_ <= bands_started_ <= bands_sent_ + the window.
  int bands_sent_ ABSL_GUARDED_BY(mutex_) = 0;
  int bands_read_ ABSL_GUARDED_BY(mutex_) = 0;
  int bands_started_ ABSL_GUARDED_BY(mutex_) = 0;
  std::deque<std::shared_ptr<Band>> bands_ ABSL_GUARDED_BY(mutex_);  // Started and not yet read.
  LeaseCounts leases_
      ABSL_GUARDED_BY(mutex_);  // Unfinished patches, for each device that took any.
  int64_t pixels_done_ ABSL_GUARDED_BY(mutex_) = 0;
  uint32_t reference_steps_ ABSL_GUARDED_BY(mutex_) = 0;
  bool has_news_ ABSL_GUARDED_BY(mutex_) = false;  // Whether either has grown since the last piece.
  Clock::time_point last_piece_ ABSL_GUARDED_BY(mutex_) = admitted_;
  int64_t undecided_ ABSL_GUARDED_BY(mutex_) = 0;
  RenderReport report_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_RENDER_H_
