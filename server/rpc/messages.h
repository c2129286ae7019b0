// The parts of gRPC's replies that say how a picture was made.

#ifndef MANDEL_SERVER_RPC_MESSAGES_H_
#define MANDEL_SERVER_RPC_MESSAGES_H_

#include "mandel/v1/renderer.pb.h"
#include "server/engine/engine.h"
#include "server/plan/plan.h"

namespace mandel::rpc {

// The options for a reply, as FrameHeader in renderer.proto describes them.
v1::Options Echo(v1::Options asked, const Plan& plan);

v1::RenderInfo InfoOf(const RenderReport& report);

}  // namespace mandel::rpc

#endif  // MANDEL_SERVER_RPC_MESSAGES_H_
