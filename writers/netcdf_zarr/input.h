#pragma once

#include "readers/support/reader.h"
#include "writers/netcdf_zarr/values.h"

namespace packscope::netcdf_zarr {

struct Variable {
  std::string name;  // With its groups, as its reader lists it.
  ValueType type{};
  Dimensions shape{};
  Dimensions paddedShape{};  // NetCDF pads it to the longest variable along an unlimited dimension.
  std::vector<std::string> dimensionNames{};
  Attributes attributes{};
  std::vector<Box> written{};
  std::string unwritten{};  // The element that the rest of `shape` reads as.
  std::string locator{};    // Whatever its Input needs.
};

// A NetCDF or HDF5 file, as far as Zarr can hold it. Opening one throws an Error that names what it cannot.
class Input {
 public:
  Input() = default;
  Input(const Input&) = delete;
  virtual ~Input() = default;

  std::map<std::string, Attributes> groups;  // The root's name is empty.
  std::vector<Variable> variables;

  virtual void read(const Variable& variable, const Box& box, std::span<uint8_t> into) = 0;
  virtual std::vector<std::string> readTexts(const Variable& /*variable*/, const Box& /*box*/) { return {}; }
};

std::unique_ptr<Input> openNetCdf3(Source& source);
std::unique_ptr<Input> openHdf5(Source& source);

// Throws an Error unless it can be the name of a folder in a store.
void checkName(const std::string& name);

}  // namespace packscope::netcdf_zarr
