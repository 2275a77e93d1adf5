// Needs: PACKAGE libnetcdf-dev CONDA libnetcdf HEADER hdf5.h SUBFOLDER hdf5/serial LINK hdf5 netcdf
// NetCDF 3 and 4, and other HDF5 files, to Zarr 2 as xarray reads it.
#include <set>

#include "writers/netcdf_zarr/new_array.h"
#include "writers/zarr_store/store_writer.h"

namespace packscope {

void netcdf_zarr::checkName(const std::string& name) {
  static const std::set<std::string> reserved{".zarray", ".zattrs", ".zgroup", ".zmetadata", "zarr.json"};
  // Zarr's libraries take a backslash for a slash.
  if (!zarr::isSafeName(name) || name.find_first_of("/\\") != name.npos || reserved.contains(name) ||
      validUtf8(name) != name)
    throw Error("Zarr cannot hold the name '{}'", printable(name));
}

namespace {

using namespace netcdf_zarr;

class NetCdfToZarr : public zarr::StoreWriter {
 public:
  explicit NetCdfToZarr(Source& opened)
      : StoreWriter(opened),
        input_(source.file.text(0, 3) == "CDF" ? openNetCdf3(source) : openHdf5(source)) {
    std::set<std::string> names;
    for (const Variable& variable : input_->variables) {
      if (input_->groups.contains(variable.name) || !names.insert(variable.name).second)
        throw Error("Zarr cannot hold two things of the name '{}'", printable(variable.name));
      arrays_.push_back(about("variable", variable.name, [&] { return NewArray(*input_, variable); }));
    }
  }

  Outline outline() override {
    Outline outline{Dialect::Zarr2};
    for (const NewArray& array : arrays_) {
      if (std::optional<WritableArray> writable = array.outline())
        outline.arrays.push_back(std::move(*writable));
    }
    return outline;
  }

  void begin(const std::filesystem::path& path, std::vector<ArrayLayout> layouts,
             bool /*withFilters*/) override {
    zarr::OutputFolder& folder = start(path);
    std::map<std::string, const ArrayLayout*> layoutsByName;
    for (const ArrayLayout& layout : layouts) layoutsByName[layout.name] = &layout;

    zarr::JsonMembers metadata;
    for (const auto& [name, attributes] : input_->groups) {
      metadata[zarr::folderOfArray(name) + ".zgroup"] = R"({"zarr_format": 2})";
      metadata[zarr::folderOfArray(name) + ".zattrs"] = zarr::withMembers("", jsonOf(attributes));
    }
    for (const NewArray& array : arrays_) {
      const ArrayLayout* layout = layoutsByName[array.name()];
      metadata[array.name() + "/.zarray"] =
          about("variable", array.name(), [&] { return array.writeOwnChunks(folder, layout, source); });
      metadata[array.name() + "/.zattrs"] = array.attributesText(layout);
    }
    for (const auto& [name, text] : metadata) {
      folder.write(name, asBytes(text));
      source.keepAlive();
    }
    const zarr::JsonMembers consolidated{{"zarr_consolidated_format", "1"},
                                         {"metadata", zarr::withMembers("", metadata)}};
    folder.write(".zmetadata", asBytes(zarr::withMembers("", consolidated)));
    for (const ArrayLayout& layout : layouts)
      laidOut.emplace_back(folder, layout.name + '/', metadata.at(layout.name + "/.zarray"));
  }

 private:
  std::unique_ptr<Input> input_;
  std::vector<NewArray> arrays_;
};

}  // namespace

PACKSCOPE_WRITER(NetCdfToZarr)

}  // namespace packscope
