#include "readers/archive/unpacked_stream.h"

#include "core/base/error.h"
#include "core/base/units.h"

namespace packscope {

std::string UnpackedStream::methodAt(const FileView& file, uint64_t offset) {
  const std::string start = file.text(offset, std::min<uint64_t>(file.size() - offset, 4));
  const bool isSkippableFrame = start.ends_with("\x2A\x4D\x18") && (start[0] & 0xF0) == 0x50;
  if (start.starts_with("\x1F\x8B")) return "gzip";
  if (start == "\x28\xB5\x2F\xFD" || isSkippableFrame) return "zstd";
  if (start == "\3757zX") return "xz";
  return start.starts_with("BZh") ? "bzip2" : "";
}

std::span<const uint8_t> UnpackedStream::next() {
  std::span<uint8_t> room = piece_;
  while (decoder_ && !room.empty()) {
    refill();
    const size_t before = rest_.size() + room.size();
    if (decoder_->step(rest_, room)) {
      startNextStream();
    } else if (rest_.size() + room.size() == before) {
      throw Error("it is cut short: its {} stream has no end", method_);
    }
  }
  return std::span(piece_).first(piece_.size() - room.size());
}

void UnpackedStream::refill() {
  if (!rest_.empty()) return;
  rest_ = asBytes(packed_ = file_.text(position_, std::min(file_.size() - position_, 256 * KiB)));
  position_ += rest_.size();
}

// Zeros may pad a stream.
void UnpackedStream::startNextStream() {
  for (refill(); !rest_.empty() && rest_[0] == 0; refill()) rest_ = rest_.subspan(1);
  decoder_ = methodAt(file_, packedBytes()) == method_ ? makeStreamDecoder(method_) : nullptr;
}

}  // namespace packscope
