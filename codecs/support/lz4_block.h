#pragma once

#include <lz4.h>

#include "codecs/support/adapter.h"

// The format and decoder that lz4 and lz4hc share.
struct Lz4Block {
  static size_t bound(size_t size) { return LZ4_compressBound(static_cast<int>(size)); }
  static size_t decompress(const Block& block) {
    const int written =
        LZ4_decompress_safe(inputAs(block), outputAs(block), static_cast<int>(block.input_size),
                            static_cast<int>(block.output_capacity));
    require(written >= 0, "damaged LZ4 block");
    return written;
  }

  // Both encoders take their state, the block and one number.
  template <class Encoder>
  static size_t encode(Encoder encoder, void* state, const Block& block, int effort) {
    const int written = encoder(state, inputAs(block), outputAs(block), static_cast<int>(block.input_size),
                                static_cast<int>(block.output_capacity), effort);
    require(written > 0, "LZ4 could not compress the block");
    return written;
  }
};
