// NetCDF 4 is read as the HDF5 file that it is, since its own library skips what it does not understand.
#include <set>

#include "readers/hdf5/chunks.h"
#include "readers/hdf5/datasets.h"
#include "readers/hdf5/filters.h"
#include "writers/netcdf_zarr/hdf5_dimensions.h"
#include "writers/netcdf_zarr/hdf5_values.h"

namespace packscope::netcdf_zarr {
namespace {

using hdf5::checked;
using hdf5::Handle;
using hdf5::Link;

std::string unwrittenElement(hid_t creation, hid_t type) {
  H5D_fill_time_t time = H5D_FILL_TIME_NEVER;
  checked(H5Pget_fill_time(creation, &time));
  std::string element = time == H5D_FILL_TIME_NEVER ? "" : hdf5::fillPropertyOf(creation, type);
  element.resize(H5Tget_size(type));
  makeLittleEndian(type, {reinterpret_cast<uint8_t*>(element.data()), element.size()});
  return element;
}

class Hdf5Input : public Input {
 public:
  explicit Hdf5Input(Source& source) : source_(source), file_(hdf5::openFile(source)) {
    hsize_t userBlock = 0;
    H5Pget_userblock(Handle(H5Fget_create_plist(file_)), &userBlock);
    if (userBlock > 0) throw Error("Zarr cannot hold its user block of {} bytes", formatCount(userBlock));
    Attributes& global = groups[""] =
        about("group", "/", [&] { return attributesOfHdf5(Handle(H5Oopen(file_, "/", H5P_DEFAULT))); });
    Hdf5Dimensions dimensions(global.erase("_NCProperties") + global.erase("_nc3_strict") > 0);
    hobj_ref_t root = 0;
    checked(H5Rcreate(&root, file_, "/", H5R_OBJECT, -1));
    std::set<uint64_t> addresses{root};
    for (const Link& link : hdf5::linksOf(file_, true, source)) {
      source.keepAlive();
      if (link.type != H5L_TYPE_HARD || !addresses.insert(link.address).second)
        throw Error("Zarr cannot hold the link '{}'", printable(link.name));
      checkName(link.name.substr(link.name.rfind('/') + 1));
      const Handle object(H5Oopen(file_, link.name.c_str(), H5P_DEFAULT));
      if (H5Iget_type(object) == H5I_GROUP) {
        groups[link.name] = about("group", link.name, [&] { return attributesOfHdf5(object); });
      } else if (H5Iget_type(object) == H5I_DATASET) {
        about("variable", link.name, [&] { addDataset(object, link, dimensions); });
      } else {
        throw Error("Zarr cannot hold the user-defined type '{}'", printable(link.name));
      }
    }
    dimensions.nameAndPad(variables);
  }

  void read(const Variable& variable, const Box& box, std::span<uint8_t> into) override {
    const Handle dataset(H5Dopen2(file_, variable.locator.c_str(), H5P_DEFAULT));
    const Handle type(H5Dget_type(dataset));
    std::ranges::fill(into, 0);
    hdf5::readBox(dataset, type, box, into.data());
    makeLittleEndian(type, into);
  }

  std::vector<std::string> readTexts(const Variable& variable, const Box& box) override {
    const Handle dataset(H5Dopen2(file_, variable.locator.c_str(), H5P_DEFAULT));
    std::vector<char*> texts(box.count());
    hdf5::readBox(dataset, Handle(H5Dget_type(dataset)), box, static_cast<void*>(texts.data()));
    return takeTexts(texts);
  }

 private:
  void addDataset(hid_t dataset, const Link& link, Hdf5Dimensions& dimensions) {
    const Handle creation(H5Dget_create_plist(dataset));
    if (hdf5::liesInOtherFiles(creation)) throw Error("its data lies in other files");
    const Handle space(H5Dget_space(dataset));
    if (H5Sget_simple_extent_type(space) == H5S_NULL) throw Error("Zarr cannot hold an array with no shape");
    const Handle type(H5Dget_type(dataset));
    Variable variable{.name = hdf5::itemNameOf(link.name),
                      .type = valueTypeOfHdf5(type),
                      .shape = hdf5::sidesOf(space),
                      .attributes = attributesOfHdf5(dataset),
                      .locator = link.name};
    if (!dimensions.note(dataset, link.address, variable)) return;
    if (variable.name != link.name) checkName(variable.name.substr(variable.name.rfind('/') + 1));
    if (!variable.type.isText()) variable.unwritten = unwrittenElement(creation, type);
    if (H5Dget_storage_size(dataset) > 0 && arrayBytes(variable.shape, 1) > 0)
      variable.written = writtenBoxesOf(dataset, creation, variable.shape);
    variables.push_back(std::move(variable));
  }

  std::vector<Box> writtenBoxesOf(hid_t dataset, hid_t creation, const Dimensions& shape) {
    const Dimensions chunk = hdf5::chunkOf(creation);
    if (chunk.empty()) return {Box::whole(shape)};
    ListedItem item = ListedItem::array("", untyped, shape, 1);
    item.setDecoded("", hdf5::filtersOf(creation, item.problem), chunk);
    if (item.problem.empty()) hdf5::findWrittenChunks(dataset, item, source_);
    if (!item.problem.empty()) throw Error("{}", item.problem);
    return item.writtenBoxes();
  }

  Source& source_;
  Handle file_;
};

}  // namespace

std::unique_ptr<Input> openHdf5(Source& source) { return std::make_unique<Hdf5Input>(source); }

}  // namespace packscope::netcdf_zarr
