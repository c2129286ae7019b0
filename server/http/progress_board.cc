#include "server/http/progress_board.h"

#include "server/plan/field_error.h"

namespace mandel::http {

void Watch::Post(std::string json) {
  const Lock lock(mutex_);
  json_ = std::move(json);
}

std::string Watch::json() const {
  const Lock lock(mutex_);
  return json_;
}

absl::StatusOr<std::shared_ptr<Watch>> ProgressBoard::Open(uint64_t token, std::string_view name) {
  if (name.size() > 64) return FieldError("Mandel-Watch", "must have at most 64 characters", name);
  auto watch = std::make_shared<Watch>();
  const Lock lock(mutex_);
  std::erase_if(watches_, [](const auto& entry) { return entry.second.expired(); });
  watches_[{token, std::string(name)}] = watch;
  return watch;
}

std::string ProgressBoard::Json(uint64_t token, std::string_view name) const {
  const Lock lock(mutex_);
  const auto found = watches_.find({token, std::string(name)});
  const std::shared_ptr<Watch> watch = found == watches_.end() ? nullptr : found->second.lock();
  return watch ? watch->json() : "{}";
}

}  // namespace mandel::http
