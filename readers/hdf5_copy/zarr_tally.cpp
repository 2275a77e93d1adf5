#include "readers/hdf5_copy/zarr_tally.h"

#include <fmt/format.h>

#include <cstring>
#include <set>
#include <vector>

namespace packscope {
namespace {

constexpr uint64_t groupJsonBytes = 20;
constexpr uint64_t arrayJsonBytes = 170;
constexpr uint64_t jsonBytesOfAxis = 18;
constexpr uint64_t punctuationBytes = 2;  // Quotes, or a separator.

bool isText(hid_t type) { return H5Tget_class(type) == H5T_STRING; }

// h5py keeps a complex number as a pair with a member "r".
bool isNumber(hid_t type) {
  const H5T_class_t kind = H5Tget_class(type);
  return kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM ||
         (kind == H5T_COMPOUND && H5Tget_nmembers(type) == 2 && H5Tget_member_index(type, "r") == 0);
}

std::string_view textAt(hid_t type, const void* values, uint64_t index) {
  if (H5Tis_variable_str(type) > 0) {
    const char* text = static_cast<const char* const*>(values)[index];
    return text ? text : "";
  }
  const char* text = static_cast<const char*>(values) + index * H5Tget_size(type);
  return {text, strnlen(text, H5Tget_size(type))};
}

}  // namespace

void ZarrTally::addGroup() { bytes_ += groupJsonBytes; }

void ZarrTally::addDataset(hid_t type, hid_t space) {
  fits_ &= (isText(type) || isNumber(type)) && H5Sget_simple_extent_type(space) != H5S_NULL;
  bytes_ += arrayJsonBytes + jsonBytesOfAxis * H5Sget_simple_extent_ndims(space);
}

void ZarrTally::addValues(hid_t type, uint64_t count, const void* values) {
  if (H5Tis_variable_str(type) <= 0) return void(bytes_ += count * H5Tget_size(type));
  for (uint64_t i = 0; i < count; ++i) bytes_ += sizeof(uint32_t) + textAt(type, values, i).size();
}

void ZarrTally::addAttribute(const std::string& name, hid_t type, uint64_t count, const void* values) {
  static const std::set<std::string> leftOut{
      "CLASS",         "DIMENSION_LIST",      "NAME",          "REFERENCE_LIST", "_FillValue",
      "_NCProperties", "_Netcdf4Coordinates", "_Netcdf4Dimid", "_nc3_strict"};
  if (name == "NAME" && isText(type) &&
      textAt(type, values, 0).find("but not a netCDF variable") != name.npos)
    bytes_ -= arrayJsonBytes + jsonBytesOfAxis;
  if (leftOut.contains(name)) return;
  bytes_ += name.size() + 2 * punctuationBytes + count * punctuationBytes;
  if (isText(type)) {
    for (uint64_t i = 0; i < count; ++i) bytes_ += textAt(type, values, i).size() + punctuationBytes;
    return;
  }
  std::vector<double> numbers(count * (H5Tget_size(type) / sizeof(double) + 1));
  std::memcpy(numbers.data(), values, count * H5Tget_size(type));
  fits_ &= H5Tconvert(type, H5T_NATIVE_DOUBLE, count, numbers.data(), nullptr, H5P_DEFAULT) >= 0;
  for (uint64_t i = 0; i < count; ++i)
    bytes_ += H5Tget_class(type) == H5T_FLOAT ? fmt::formatted_size("{:#}", numbers[i])
                                              : fmt::formatted_size("{}", numbers[i]);
}

}  // namespace packscope
