#pragma once

#include <algorithm>

#include "codecs/support/adapter.h"

// One side of a block as a file, for libraries that read and write through callbacks.
class BlockFile {
 public:
  static BlockFile reading(const Block& block) { return {inputAs<uint8_t>(block), block.input_size, 0}; }
  static BlockFile writing(const Block& block) { return {block.output, 0, block.output_capacity}; }
  static BlockFile& at(void* callbackData) { return *static_cast<BlockFile*>(callbackData); }

  // Both return the bytes moved. A write moves all or none.
  size_t read(void* to, size_t count) {
    if (position_ >= size_) return 0;
    count = std::min(count, size_ - position_);
    std::memcpy(to, data_ + position_, count);
    position_ += count;
    return count;
  }
  size_t write(const void* from, size_t count) {
    overflowed_ |= position_ > capacity_ || count > capacity_ - position_;
    if (overflowed_ || count == 0) return 0;
    if (position_ > size_) std::memset(data_ + size_, 0, position_ - size_);
    std::memcpy(data_ + position_, from, count);
    position_ += count;
    size_ = std::max(size_, position_);
    return count;
  }

  size_t seek(size_t position) { return position_ = position; }
  size_t position() const { return position_; }
  size_t size() const { return size_; }

  // Some libraries ignore a failed write, so it is reported here.
  size_t written() const {
    require(!overflowed_, "the stream is larger than its bound");
    return size_;
  }

 private:
  BlockFile(uint8_t* data, size_t size, size_t capacity) : data_(data), size_(size), capacity_(capacity) {}

  uint8_t* data_;
  size_t size_;
  size_t capacity_;
  size_t position_ = 0;
  bool overflowed_ = false;
};
