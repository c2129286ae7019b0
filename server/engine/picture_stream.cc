#include "server/engine/picture_stream.h"

#include <utility>

#include "server/engine/open_renders.h"
#include "server/engine/render.h"

namespace mandel {

PictureStream::PictureStream(std::shared_ptr<Render> render, OpenRenders& open_renders,
                             Duration timeout, Admission::Reservation reservation)
    : render_(std::move(render)),
      open_renders_(open_renders),
      deadline_(open_renders.now() + timeout),
      reservation_(std::move(reservation)) {
  open_renders_.Add(deadline_, render_);
}

PictureStream::~PictureStream() {
  Cancel();
  open_renders_.Remove(deadline_, *render_);
}

// Each works through a copy of the pointer, since a reader may destroy this object.

void PictureStream::Read(PieceReader reader) { std::shared_ptr(render_)->Read(std::move(reader)); }

void PictureStream::Cancel() { std::shared_ptr(render_)->Fail(absl::CancelledError()); }

}  // namespace mandel
