// What level 2 works on. SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <memory>
#include <new>

#include "codecs/tensor/format.h"

namespace packscope::tensor {

// Memory that only grows, with a margin on each side for vectors that reach past it.
class Scratch {
 public:
  // What it held is lost. The margin in front holds zeros.
  uint8_t* reserve(size_t size) {
    if (size > size_ || !lines_) {
      lines_.reset();
      lines_.reset(new Line[size / sizeof(Line) + 3]);
      lines_[0] = {};
      size_ = size;
    }
    return data();
  }
  uint8_t* data() const { return reinterpret_cast<uint8_t*>(&lines_[1]); }

 private:
  struct alignas(64) Line {
    uint8_t bytes[256];
  };
  std::unique_ptr<Line[]> lines_;
  size_t size_ = 0;
};

// Signed numbers of 4 or 8 bytes in a Scratch. All arithmetic on them wraps.
struct Integers {
  uint8_t* bytes = nullptr;
  size_t count = 0;
  size_t width = 4;

  static Integers in(Scratch& scratch, size_t count, size_t width) {
    return {scratch.reserve(count * width), count, width};
  }
  Integers part(size_t from, size_t most) const {
    return {bytes + from * width, std::min(most, count - from), width};
  }
  // Calls `work` with a pointer to them, as unsigned.
  template <class Work>
  auto visit(Work work) const {
    return width == 4 ? work(reinterpret_cast<uint32_t*>(bytes)) : work(reinterpret_cast<uint64_t*>(bytes));
  }
};

enum class Kind : uint8_t { Unsigned, Signed, Float, BrainFloat };

struct NumberType {
  Kind kind = Kind::Unsigned;
  size_t width = 1;

  bool isFloat() const { return kind >= Kind::Float; }
  size_t integerWidth() const { return std::max<size_t>(width, 4); }
};

struct Elements {
  const uint8_t* bytes;
  size_t count;
  NumberType type;

  Elements first(size_t most) const { return {bytes, std::min(most, count), type}; }
};

}  // namespace packscope::tensor
