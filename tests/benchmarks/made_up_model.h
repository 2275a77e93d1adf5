#pragma once

#include <fmt/format.h>

#include <bit>
#include <fstream>
#include <random>

#include "core/datasets/sample.h"
#include "tests/support/fixtures.h"

namespace packscope::test {

// Of bfloat16 weights. It has holes where no sample looks.
inline std::string writeModel(const Scratch& scratch, const std::string& name, uint64_t bytes,
                              uint64_t tensors = 150) {
  constexpr uint64_t rowBytes = 2000;
  const uint64_t bytesEach = bytes / tensors / rowBytes * rowBytes;
  std::string header;
  for (uint64_t i = 0; i < tensors; ++i) {
    header += fmt::format(R"({}"t{}":{{"dtype":"BF16","shape":[{},1000],"data_offsets":[{},{}]}})",
                          i ? ',' : '{', i, bytesEach / rowBytes, i * bytesEach, (i + 1) * bytesEach);
  }
  const uint64_t length = (header += '}').size();
  const std::string path =
      scratch.write(name, std::string(reinterpret_cast<const char*>(&length), 8) + header);
  bytes = tensors * bytesEach;
  std::filesystem::resize_file(path, 8 + length + bytes);

  std::mt19937 random(1);
  std::normal_distribution<float> weight(0, 0.02F);
  std::vector<uint16_t> values(64 * KiB);
  for (uint16_t& value : values) value = std::bit_cast<uint32_t>(weight(random)) >> 16;
  std::fstream file(path);
  for (const Extent& window : Sample(bytes, bytes < GiB ? bytes : defaultSampleBytes).within({0, bytes})) {
    std::vector<uint16_t> part(window.bytes / 2);
    for (uint16_t& value : part) value = values[random() % values.size()];
    file.seekp(static_cast<std::streamoff>(8 + length + window.offset));
    file.write(reinterpret_cast<const char*>(part.data()), static_cast<std::streamsize>(window.bytes));
  }
  return path;
}

}  // namespace packscope::test
