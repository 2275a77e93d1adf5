#pragma once

#include <cstdlib>

#include "codecs/support/adapter.h"

// For libraries that return their result in memory from malloc, which has to be copied and freed.
struct MallocedOutput {
  MallocedOutput() = default;
  MallocedOutput(const MallocedOutput&) = delete;
  ~MallocedOutput() { std::free(bytes); }

  size_t copyTo(const Block& block) const {
    require(bytes, "the library returned nothing");
    require(size <= block.output_capacity, "the result does not fit");
    std::memcpy(block.output, bytes, size);
    return size;
  }

  unsigned char* bytes = nullptr;
  size_t size = 0;
};
