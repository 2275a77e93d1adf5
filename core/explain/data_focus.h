#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace packscope {

// A map of cost over an array or along the data, an array's values, or what each bit of them holds.
enum class PictureKind { Over, Along, Values, Bits };

// Where in a dataset someone looks. What is empty, or does not apply to it, gets its default.
struct DataFocus {
  std::string inside{};  // The group that the treemap shows.
  std::string item{};    // The item or the group that the picture is of.
  std::optional<PictureKind> picture{};
  std::optional<uint64_t> slice{};

  static constexpr uint64_t worstSlice = UINT64_MAX;  // Under an error bound.
};

}  // namespace packscope
