#include "client/load/verifier.h"

#include <cstring>
#include <variant>

#include "absl/cleanup/cleanup.h"
#include "absl/hash/hash.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "formats/channels.h"
#include "formats/formula.h"
#include "png.h"
#include "webp/decode.h"

namespace mandel::cli {
namespace {

Size SizeOf(const v1::RenderTileRequest& tile) { return {tile.size(), tile.size()}; }
Size SizeOf(const v1::RenderFrameRequest& frame) { return {frame.width(), frame.height()}; }

std::string Describe(const v1::RenderTileRequest& tile) {
  return absl::StrCat("tile ", tile.z(), "/", tile.x(), "/", tile.y());
}

std::string Describe(const v1::RenderFrameRequest& frame) {
  return absl::StrCat("frame at re ", frame.centre().re(), ", im ", frame.centre().im(),
                      ", radius ", frame.centre().radius());
}

absl::StatusOr<size_t> HashCounts(std::string_view data, Size size, uint32_t least,
                                  uint32_t limit) {
  uint32_t count = 0;
  if (data.size() != sizeof count * size.width * size.height) {
    return absl::DataLossError(absl::StrCat("its counts have the wrong length, ", data.size()));
  }
  for (size_t at = 0; at < data.size(); at += sizeof count) {
    std::memcpy(&count, &data[at], sizeof count);
    if (count < least || count > limit) {
      return absl::DataLossError(
          absl::StrCat("a count of ", count, " is not from ", least, " to ", limit));
    }
  }
  return absl::HashOf(data);
}

absl::StatusOr<size_t> HashSamples(std::string_view data, Size size, std::string_view names) {
  const size_t pixel_bytes = ParseChannels(names).value_or(Channels()).bytes();
  if (data.size() == pixel_bytes * size.width * size.height) return absl::HashOf(data);
  return absl::DataLossError(absl::StrCat("its samples have the wrong length, ", data.size()));
}

absl::StatusOr<size_t> HashPng(std::string_view data, Size size) {
  // libpng stops at the last row, and would not miss the file's end.
  if (!data.ends_with("IEND\xae\x42\x60\x82")) return absl::DataLossError("it is not a whole PNG");

  png_image image = {.version = PNG_IMAGE_VERSION};
  const absl::Cleanup free_image = [&image] { png_image_free(&image); };
  const auto broken = [&image] {
    return absl::DataLossError(absl::StrCat("its PNG is broken: ", image.message));
  };
  if (png_image_begin_read_from_memory(&image, data.data(), data.size()) == 0) return broken();
  if (Size{image.width, image.height} != size) {
    return absl::DataLossError(absl::StrCat("its PNG is ", image.width, "x", image.height));
  }
  image.format = PNG_FORMAT_RGB;
  std::string pixels(size_t{3} * size.width * size.height, '\0');
  png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr);
  // A wrong checksum of the pixels is a mere warning.
  if (image.warning_or_error != 0) return broken();
  return absl::HashOf(pixels);
}

absl::StatusOr<size_t> HashWebp(std::string_view data, Size size) {
  int width = 0;
  int height = 0;
  uint8_t* pixels =
      WebPDecodeRGB(reinterpret_cast<const uint8_t*>(data.data()), data.size(), &width, &height);
  if (pixels == nullptr) return absl::DataLossError("it is not a whole WebP");
  const absl::Cleanup free_pixels = [pixels] { WebPFree(pixels); };
  if (Size(width, height) != size) {
    return absl::DataLossError(absl::StrCat("its WebP is ", width, "x", height));
  }
  return absl::HashOf(
      std::string_view(reinterpret_cast<const char*>(pixels), size_t{3} * width * height));
}

}  // namespace

void Verifier::Check(const Request& request, std::string_view data, const v1::RenderInfo& info) {
  const absl::Status status = Compare(request, data, info);
  const Lock lock(mutex_);
  ++result_.replies;
  if (!status.ok() && ++result_.failures == 1) {
    const std::string name = std::visit([](const auto& r) { return Describe(r); }, request);
    result_.first_failure = absl::StrCat(name, ": ", status.message());
  }
}

Verification Verifier::result() const {
  const Lock lock(mutex_);
  return result_;
}

absl::Status Verifier::Compare(const Request& request, std::string_view data,
                               const v1::RenderInfo& info) {
  // Servers may differ in their pixel version and, through their flags, in the default limit.
  const std::string wire = std::visit([](const auto& r) { return r.SerializeAsString(); }, request);
  const size_t key = absl::HashOf(wire, info.pixel_version(), info.iterations());
  const size_t bytes = absl::HashOf(data);

  Lock lock(mutex_);
  Fingerprint& earlier = recent_[key % recent_.size()];
  if (earlier.request == key && earlier.bytes == bytes) {
    ++result_.repeats;
    return absl::OkStatus();
  }
  lock.unlock();

  const absl::StatusOr<size_t> pixels = std::visit(
      [&](const auto& r) {
        if (r.options().format() == v1::FORMAT_SAMPLES) {
          return HashSamples(data, SizeOf(r), r.options().channels());
        }
        if (r.options().format() == v1::FORMAT_WEBP) return HashWebp(data, SizeOf(r));
        return r.options().format() == v1::FORMAT_COUNTS
                   ? HashCounts(data, SizeOf(r), HasJulia(r.options()) ? 0 : 1, info.iterations())
                   : HashPng(data, SizeOf(r));
      },
      request);
  if (!pixels.ok()) return pixels.status();

  lock.lock();
  if (earlier.request != key) {
    earlier = {key, bytes, *pixels};
    return absl::OkStatus();
  }
  ++result_.repeats;
  return earlier.pixels == *pixels ? absl::OkStatus()
                                   : absl::DataLossError("its pixels differ from an earlier reply");
}

}  // namespace mandel::cli
