#include "server/rpc/messages.h"

#include <chrono>

#include "formats/schema.h"

namespace mandel::rpc {
namespace {

double Milliseconds(Duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

}  // namespace

v1::Options Echo(v1::Options asked, const Plan& plan) {
  for (const schema::Field* field : schema::OptionFields()) {
    if (field->number() > v1::Options::kAntialiasFieldNumber) continue;
    v1::Options::GetReflection()->ClearField(&asked, field);
  }
  asked.MergeFrom(plan.options);
  return asked;
}

v1::RenderInfo InfoOf(const RenderReport& report) {
  v1::RenderInfo info;
  info.mutable_devices()->Assign(report.devices.begin(), report.devices.end());
  // The proto has the same values in the same order, after an unspecified 0.
  info.set_number_type(static_cast<v1::NumberType>(static_cast<int>(report.number_type) + 1));
  info.set_iterations(report.iterations);
  info.set_pixel_version(kPixelVersion);
  info.set_cached(report.cached);
  info.set_undecided(report.undecided);
  info.set_queue_ms(Milliseconds(report.queue_time));
  info.set_compute_ms(Milliseconds(report.compute_time));
  info.set_encode_ms(Milliseconds(report.encode_time));
  return info;
}

}  // namespace mandel::rpc
