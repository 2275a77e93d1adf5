// Needs: PACKAGE libbzip3-dev CONDA bzip3 HEADER libbz3.h LINK bzip3
extern "C" {
#include <libbz3.h>
}

#include <algorithm>

#include "codecs/support/in_pieces.h"

namespace {

// Uses the block API, because bz3_compress drops the last block when that is full.
class Bzip3 {
 public:
  explicit Bzip3(const Settings& settings)
      : piece_(std::clamp(settings.largest_block, smallestState, size_t{1} << settings.values[0])),
        state_(bz3_new(static_cast<int32_t>(piece_))),
        buffer_(bound(piece_)) {}
  size_t pieceSize() const { return piece_; }
  // With a margin, because the encoder does not check its room.
  static size_t bound(size_t size) { return bz3_bound(size) + 256; }
  size_t compress(const Block& block) {
    return copyOut(bz3_encode_block(state_, copyIn(block), static_cast<int32_t>(block.input_size)), block);
  }
  size_t decompress(const Block& block) {
    return copyOut(decode(bz3_decode_block, copyIn(block), static_cast<int32_t>(block.input_size),
                          static_cast<int32_t>(block.output_capacity)),
                   block);
  }

 private:
  static constexpr size_t smallestState = 65 << 10;

  // From 1.5 on it takes the buffer's size too, and the header tells no version.
  template <class Decode>
  int32_t decode(Decode call, uint8_t* buffer, int32_t size, int32_t originalSize) {
    if constexpr (std::is_invocable_v<Decode, bz3_state*, uint8_t*, int32_t, int32_t>) {
      return call(state_, buffer, size, originalSize);
    } else {
      return call(state_, buffer, buffer_.size(), size, originalSize);
    }
  }
  // The library works in place, and needs more room than the result takes.
  uint8_t* copyIn(const Block& block) {
    require(block.input_size <= buffer_.size(), "the bzip3 block is too long");
    std::memcpy(buffer_.data(), block.input, block.input_size);
    return buffer_.data();
  }
  size_t copyOut(int32_t size, const Block& block) {
    if (size < 0) throw std::runtime_error(bz3_strerror(state_));
    require(static_cast<size_t>(size) <= block.output_capacity, "the result does not fit");
    std::memcpy(block.output, buffer_.data(), size);
    return size;
  }

  size_t piece_;
  Handle<bz3_state, bz3_free> state_;
  std::vector<uint8_t> buffer_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<InPieces<Bzip3>>({
      .library = "bzip3",
      .version = bz3_version(),
      .summary = "bzip3 blocks with their CRCs and no frame; a 4-byte size before each but the last",
      .family = family::strong,
      .marker = 11,
      .roughSpeed = {5},
      .parameters = {{"block", "Block size, as a power of two", 17, 28, 24, nullptr}},
  });
}
