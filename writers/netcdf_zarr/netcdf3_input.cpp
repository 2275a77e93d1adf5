#include <netcdf.h>

#include <array>

#include "writers/netcdf_zarr/input.h"

namespace packscope::netcdf_zarr {
namespace {

void checkStatus(int status) {
  if (status != NC_NOERR) throwLibraryError("netCDF", nc_strerror(status));
}

ValueType valueTypeOf(nc_type type) {
  return std::array<ValueType, NC_UINT64>{{{'i', 1},
                                           {'S', 1},
                                           {'i', 2},
                                           {'i', 4},
                                           {'f', 4},
                                           {'f', 8},
                                           {'u', 1},
                                           {'u', 2},
                                           {'u', 4},
                                           {'i', 8},
                                           {'u', 8}}}
      .at(type - NC_BYTE);
}

class NetCdf3Input : public Input {
 public:
  explicit NetCdf3Input(Source& source) {
    checkStatus(nc_open(source.path().c_str(), NC_NOWRITE, &file_));
    groups[""] = attributesOf(NC_GLOBAL);
    int count = 0;
    checkStatus(nc_inq_nvars(file_, &count));
    for (int id = 0; id < count; ++id) variables.push_back(variableOf(id));
  }
  ~NetCdf3Input() override { nc_close(file_); }

  void read(const Variable& variable, const Box& box, std::span<uint8_t> into) override {
    checkStatus(
        nc_get_vara(file_, std::stoi(variable.locator), box.start.data(), box.size.data(), into.data()));
  }

 private:
  using Name = std::array<char, NC_MAX_NAME + 1>;

  Variable variableOf(int id) const {
    Name name{};
    nc_type type = NC_NAT;
    int rank = 0;
    checkStatus(nc_inq_varndims(file_, id, &rank));
    std::vector<int> dimensions(rank);
    checkStatus(nc_inq_var(file_, id, name.data(), &type, nullptr, dimensions.data(), nullptr));
    checkName(name.data());
    Variable variable{.name = name.data(),
                      .type = valueTypeOf(type),
                      .attributes = attributesOf(id),
                      .locator = std::to_string(id)};
    for (const int dimension : dimensions) {
      checkStatus(nc_inq_dim(file_, dimension, name.data(), &variable.shape.emplace_back()));
      variable.dimensionNames.emplace_back(name.data());
    }
    variable.paddedShape = variable.shape;
    variable.unwritten = variable.type.defaultFill();
    if (arrayBytes(variable.shape, 1) > 0) variable.written = {Box::whole(variable.shape)};
    return variable;
  }

  Attributes attributesOf(int id) const {
    Attributes attributes;
    int count = 0;
    checkStatus(nc_inq_varnatts(file_, id, &count));
    for (int i = 0; i < count; ++i) {
      Name name{};
      nc_type type = NC_NAT;
      size_t length = 0;
      checkStatus(nc_inq_attname(file_, id, i, name.data()));
      checkStatus(nc_inq_att(file_, id, name.data(), &type, &length));
      std::string bytes(length * valueTypeOf(type).bytes, '\0');
      checkStatus(nc_get_att(file_, id, name.data(), bytes.data()));
      attributes[name.data()] = type == NC_CHAR ? attributeOf({'S', length}, {}, bytes)
                                                : attributeOf(valueTypeOf(type), {length}, bytes);
    }
    return attributes;
  }

  int file_ = -1;
};

}  // namespace

std::unique_ptr<Input> openNetCdf3(Source& source) { return std::make_unique<NetCdf3Input>(source); }

}  // namespace packscope::netcdf_zarr
