#pragma once

#include "readers/hdf5/handle.h"
#include "writers/netcdf_zarr/input.h"

namespace packscope::netcdf_zarr {

// NetCDF's dimensions, from HDF5's dimension scales.
class Hdf5Dimensions {
 public:
  explicit Hdf5Dimensions(bool isNetCdf) : isNetCdf_(isNetCdf) {}

  // Takes the attributes that only describe dimensions. False if it is a dimension and no variable.
  bool note(hid_t dataset, uint64_t address, Variable& variable);

  // Once all are noted. Axes without a scale get made-up names, as in NetCDF's library.
  void nameAndPad(std::vector<Variable>& variables);

 private:
  struct Scale {
    std::string name;
    uint64_t length;
    bool isUnlimited;
  };
  struct Axes {
    std::vector<uint64_t> scales;  // Their addresses, or 0.
    std::vector<std::string> ids;  // NetCDF has only these for a coordinate with several dimensions.
  };

  Scale* scaleOf(const Variable& variable, size_t axis);

  bool isNetCdf_;
  std::map<uint64_t, Scale> scales_;
  std::map<std::string, uint64_t> addressesById_;
  std::map<std::string, Axes> axes_;  // By the variable's name.
};

}  // namespace packscope::netcdf_zarr
