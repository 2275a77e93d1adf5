#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace packscope {

// Its pages cost nothing until they are used. Past its first few they are huge ones, which fault seldom.
class LargeBuffer {
 public:
  // What it held is lost if it has to grow.
  std::span<uint8_t> reserve(size_t bytes);

 private:
  std::unique_ptr<uint8_t[]> memory_;
  std::span<uint8_t> room_;
};

}  // namespace packscope
