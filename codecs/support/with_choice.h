#pragma once

#include "codecs/support/adapter.h"

// Knowing a block's array helps some libraries with some numbers, and harms them with others. Where it
// makes a difference, a byte in front says whether the coder was told. `Told` is a coder that also has
//   bool hasChoice(size_t size, packscope_shape shape)
//   bool arrayPays(const Block&)                          timed, so a quick look
template <class Told>
class WithChoice : public Told {
 public:
  using Told::Told;

  size_t bound(size_t size) { return 1 + Told::bound(size); }

  size_t compress(Block block) {
    if (!Told::hasChoice(block.input_size, block.shape)) return Told::compress(block);
    const bool isTold = Told::arrayPays(block);
    if (!isTold) block.shape.array = nullptr;
    *block.output++ = isTold;
    --block.output_capacity;
    return 1 + Told::compress(block);
  }

  size_t decompress(Block block) {
    if (Told::hasChoice(block.output_capacity, block.shape)) {
      require(block.input_size > 1, "the block is cut short");
      if (!*block.input++) block.shape.array = nullptr;
      --block.input_size;
    }
    return Told::decompress(block);
  }
};
