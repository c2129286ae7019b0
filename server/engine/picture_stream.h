#ifndef MANDEL_SERVER_ENGINE_PICTURE_STREAM_H_
#define MANDEL_SERVER_ENGINE_PICTURE_STREAM_H_

#include <memory>

#include "server/engine/open_request.h"
#include "server/engine/piece.h"

namespace mandel {

class Render;

// A request whose picture is read piece by piece. After Cancel, the read that waits, or else the
// next, gets CANCELLED.
class PictureStream final : public OpenRequest {
 public:
  PictureStream(std::shared_ptr<Render> render, const Terms& terms, const Account& account);

  // Says that earlier pieces have been sent, and asks for the next. One read may wait at a time,
  // and none may follow the last piece or an error. Thread-safe.
  void Read(PieceReader reader);

 private:
  const std::shared_ptr<Render> render_;
};

}  // namespace mandel

#endif  // MANDEL_SERVER_ENGINE_PICTURE_STREAM_H_
