#include "writers/netcdf_zarr/hdf5_dimensions.h"

#include "readers/hdf5/attributes.h"

namespace packscope::netcdf_zarr {
namespace {

std::string firstTextOf(const Attributes& attributes, const std::string& name) {
  const auto found = attributes.find(name);
  if (found == attributes.end() || found->second.elements.empty()) return {};
  const std::string& text = found->second.elements[0];
  return text.substr(0, text.find('\0'));
}

std::vector<std::string> takeElements(Attributes& attributes, const std::string& name) {
  auto taken = attributes.extract(name);
  return taken ? std::move(taken.mapped().elements) : std::vector<std::string>();
}

}  // namespace

bool Hdf5Dimensions::note(hid_t dataset, uint64_t address, Variable& variable) {
  Attributes& attributes = variable.attributes;
  const size_t rank = variable.shape.size();
  Axes axes{hdf5::scalesOf(dataset, rank), takeElements(attributes, "_Netcdf4Coordinates")};
  axes.scales.resize(rank);
  const std::vector<std::string> id = takeElements(attributes, "_Netcdf4Dimid");
  if (firstTextOf(attributes, "CLASS") == "DIMENSION_SCALE" && rank > 0) {
    const std::string name = variable.name.substr(variable.name.rfind('/') + 1);
    const std::string label = firstTextOf(attributes, "NAME");
    const bool isOnlyDimension = label.starts_with("This is a netCDF dimension but not a netCDF variable");
    isNetCdf_ |= isOnlyDimension || !id.empty();
    std::vector<hsize_t> most(rank);
    H5Sget_simple_extent_dims(hdf5::Handle(H5Dget_space(dataset)), nullptr, most.data());
    const bool isUnlimited = most[0] == H5S_UNLIMITED;
    scales_[address] = {name, isOnlyDimension && isUnlimited ? 0 : variable.shape[0], isUnlimited};
    if (!id.empty()) addressesById_[id[0]] = address;
    if (isOnlyDimension) return false;
    axes.scales[0] = address;
    attributes.erase("CLASS");
    if (label.empty() || label == name || !id.empty()) attributes.erase("NAME");
  }
  axes_[variable.name] = std::move(axes);
  return true;
}

Hdf5Dimensions::Scale* Hdf5Dimensions::scaleOf(const Variable& variable, size_t axis) {
  const auto& [scales, ids] = axes_.at(variable.name);
  const auto found =
      scales_.find(scales[axis] || axis >= ids.size() ? scales[axis] : addressesById_[ids[axis]]);
  if (found == scales_.end()) return nullptr;
  Scale& scale = found->second;
  return scale.length == variable.shape[axis] || (isNetCdf_ && scale.isUnlimited) ? &scale : nullptr;
}

void Hdf5Dimensions::nameAndPad(std::vector<Variable>& variables) {
  for (const Variable& variable : variables) {
    for (size_t i = 0; i < variable.shape.size(); ++i) {
      if (Scale* scale = scaleOf(variable, i)) scale->length = std::max(scale->length, variable.shape[i]);
    }
  }
  // By group, length and how many earlier axes of the variable have that length.
  std::map<std::tuple<std::string, uint64_t, size_t>, size_t> madeUp;
  for (Variable& variable : variables) {
    const std::string group = variable.name.substr(0, variable.name.rfind('/') + 1);
    std::map<uint64_t, size_t> repeats;
    for (size_t i = 0; i < variable.shape.size(); ++i) {
      const Scale* scale = scaleOf(variable, i);
      const uint64_t length = variable.paddedShape.emplace_back(scale ? scale->length : variable.shape[i]);
      variable.dimensionNames.push_back(
          scale ? scale->name
                : fmt::format(
                      "phony_dim_{}",
                      madeUp.try_emplace({group, length, repeats[length]++}, madeUp.size()).first->second));
    }
  }
}

}  // namespace packscope::netcdf_zarr
