#include "server/engine/picture_stream.h"

#include <utility>

#include "server/engine/render.h"

namespace mandel {

PictureStream::PictureStream(std::shared_ptr<Render> render, const Terms& terms,
                             const Account& account)
    : render_(std::move(render)) {
  Open(terms, render_->job(), account,
       [render = render_](const absl::Status& status) { render->Fail(status); });
}

// Through a copy of the pointer, since the reader may destroy this object.
void PictureStream::Read(PieceReader reader) { std::shared_ptr(render_)->Read(std::move(reader)); }

}  // namespace mandel
