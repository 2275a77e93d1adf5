// What a dataset records for the HDF5 filter. See docs/reference/tensor-format.md. SPDX-License-Identifier:
// MIT
#pragma once

#include <packscope/tensor.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace packscope::tensor {

// From the range that HDF5 leaves for private use.
constexpr int hdf5FilterId = 47811;
constexpr const char* hdf5FilterName = "packscope_tensor";

// In the order of packscope_tensor_type.
inline constexpr std::array typeNames{"bytes", "int8",   "uint8",   "int16",    "uint16",  "int32",  "uint32",
                                      "int64", "uint64", "float16", "bfloat16", "float32", "float64"};

// What a chunk is when it reaches the filter.
struct ChunkLayout {
  packscope_tensor_type type = PACKSCOPE_TENSOR_BYTES;
  bool isBigEndian = false;
  bool isShuffled = false;        // By HDF5's own filter, in elements of `type`.
  bool endsWithSum = false;       // Fletcher's, which netCDF adds first.
  std::vector<uint64_t> sides{};  // None if its size is not known.
  std::optional<uint64_t> fill{};

  size_t elementBytes() const;
  std::optional<uint64_t> bytes() const;
};

struct FilterParameters {
  unsigned level = 2;
  double errorBound = 0;
  packscope_tensor_limits limits{-HUGE_VAL, HUGE_VAL, 0, {}};
  ChunkLayout chunk{};

  // From HDF5's cd_values, of which a user gives only the first few. Throws std::runtime_error.
  static FilterParameters from(std::span<const unsigned> values);
  std::vector<unsigned> values() const;
};

}  // namespace packscope::tensor
