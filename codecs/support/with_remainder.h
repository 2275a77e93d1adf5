#pragma once

#include "codecs/support/adapter.h"

// Lets a library that takes only whole numbers or whole rows take any bytes. What is left over is
// stored after the library's stream, and counts in the size. Both ends work the split out from the
// original's size and shape, so it needs no header. `Typed` is a coder that also has
//   size_t usable(size_t size, packscope_shape shape)     0 if the block is too small for it
// and that is given only that many bytes.
template <class Typed>
class WithRemainder {
 public:
  explicit WithRemainder(const Settings& settings) : typed_(settings) {}

  size_t bound(size_t size) { return typed_.bound(size) + size; }

  size_t compress(const Block& block) {
    const size_t body = typed_.usable(block.input_size, block.shape);
    const size_t rest = block.input_size - body;
    const size_t written =
        body ? typed_.compress({block.input, body, block.output, block.output_capacity - rest, block.shape})
             : 0;
    std::memcpy(block.output + written, block.input + body, rest);
    return written + rest;
  }

  size_t decompress(const Block& block) {
    const size_t body = typed_.usable(block.output_capacity, block.shape);
    const size_t rest = block.output_capacity - body;
    require(block.input_size >= rest, "the block is cut short");
    const size_t stream = block.input_size - rest;
    require(body == 0 || typed_.decompress({block.input, stream, block.output, body, block.shape}) == body,
            "the stream has the wrong size");
    std::memcpy(block.output + body, block.input + stream, rest);
    return block.output_capacity;
  }

  const char* remark() requires requires(Typed typed) { typed.remark(); }
  { return typed_.remark(); }

 private:
  Typed typed_;
};
