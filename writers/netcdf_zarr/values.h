#pragma once

#include <map>

#include "writers/zarr_store/json_text.h"

namespace packscope::netcdf_zarr {

// As NumPy has it, and always little-endian.
struct ValueType {
  char kind = 'O';  // One of "biufcS", or 'O' for texts of varying length.
  uint64_t bytes = 0;

  bool isText() const { return kind == 'O'; }
  std::string code() const;  // "<f4"
  // What NetCDF gives for a variable without a _FillValue.
  std::string defaultFill() const;

  bool operator==(const ValueType&) const = default;
};

struct Attribute {
  ValueType type;
  Dimensions shape{};
  std::vector<std::string> elements{};
};
using Attributes = std::map<std::string, Attribute>;

Attribute attributeOf(ValueType type, Dimensions shape, std::string_view bytes);

// As zarr-python writes them, with NaN and Infinity as bare words. One element is no list.
zarr::JsonMembers jsonOf(const Attributes& attributes);
// Bytes that are not UTF-8 are taken as Latin-1, in which old files have their degree signs.
std::string jsonOfText(std::string_view text);
// For a `.zarray`, which has its own rules.
std::string jsonOfFill(ValueType type, std::string_view element);

}  // namespace packscope::netcdf_zarr
