#pragma once

#include "codecs/support/number_view.h"

// Lets an image coder, whose 8-bit and 16-bit samples are unsigned, take signed ones. Flipping the top bit
// keeps their order, so -1 stays next to 0. It goes inside WithRemainder.
template <class Unsigned>
class WithSign : public Unsigned {
 public:
  using Unsigned::Unsigned;

  size_t compress(Block block) {
    if (isSigned(block.shape)) {
      if (flipped_.size() < block.input_size + PACKSCOPE_INPUT_SLACK)
        flipped_.resize(block.input_size + PACKSCOPE_INPUT_SLACK);
      flip(block.input, block.input_size, flipped_.data(), block.shape);
      block.input = flipped_.data();
    }
    return Unsigned::compress(block);
  }

  size_t decompress(const Block& block) {
    const size_t written = Unsigned::decompress(block);
    if (isSigned(block.shape)) flip(block.output, block.output_capacity, block.output, block.shape);
    return written;
  }

 private:
  static bool isSigned(packscope_shape shape) {
    return hasSign(shape, PACKSCOPE_SIGNED) && shape.element <= PACKSCOPE_INT16;
  }

  static void flip(const uint8_t* from, size_t size, uint8_t* to, packscope_shape shape) {
    const uint64_t topBits = shape.element == PACKSCOPE_INT8 ? 0x8080808080808080 : 0x8000800080008000;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= size; at += sizeof word) {
      std::memcpy(&word, from + at, sizeof word);
      word ^= topBits;
      std::memcpy(to + at, &word, sizeof word);
    }
    for (; at < size; ++at) to[at] = from[at] ^ static_cast<uint8_t>(topBits >> at % 8 * 8);
  }

  std::vector<uint8_t> flipped_;
};
