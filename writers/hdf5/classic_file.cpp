#include "writers/hdf5/classic_file.h"

#include <netcdf.h>

#include <set>

#include "writers/hdf5/output.h"
#include "writers/hdf5/values.h"

namespace packscope::hdf5 {
namespace {

using NetCdfName = std::array<char, NC_MAX_NAME + 1>;

void checkRead(int status) {
  if (status != NC_NOERR) throwLibraryError("netCDF", nc_strerror(status));
}

void checkDefined(int status) {
  if (status != NC_NOERR) throw Error("NetCDF 4 cannot hold it: {}", nc_strerror(status));
}

// For records that are stored as they are. A side that divides the array's leaves nothing unused.
Dimensions chunkOfRecords(Dimensions sides, uint64_t elementBytes) {
  constexpr uint64_t leastBytes = 256;  // So that records which are added later do not each take a chunk.
  const uint64_t recordBytes = arrayBytes({sides.begin() + 1, sides.end()}, elementBytes);
  if (recordBytes == 0) throw Error("its records are empty");
  sides[0] = std::max({sides[0], leastBytes / recordBytes, uint64_t{1}});
  Dimensions chunk = joinedCells(sides, Dimensions(sides.size(), 1), MiB / elementBytes);
  for (size_t i = 0; i < chunk.size(); ++i) {
    uint64_t divisor = chunk[i];
    while (sides[i] % divisor > 0) --divisor;
    chunk[i] =
        divisor * 32 >= chunk[i] ? divisor : cellsAcross({sides[i]}, cellsAcross({sides[i]}, {chunk[i]}))[0];
  }
  return chunk;
}

// NetCDF 4 reads a _FillValue of another type than its variable's, as old files have it, but does not write
// one.
void copyAttribute(int old, int made, int variable, const char* name) {
  nc_type type = NC_NAT;
  size_t count = 0;
  checkRead(nc_inq_att(old, variable, name, &type, &count));
  nc_type wanted = type;
  const bool isFill = variable != NC_GLOBAL && std::string_view(name) == "_FillValue";
  if (isFill) checkRead(nc_inq_vartype(old, variable, &wanted));
  if (!isFill || (type == wanted && count == 1))
    return checkDefined(nc_copy_att(old, variable, name, made, variable));
  constexpr const char* disguise = "packscope_fill_value";
  std::vector<double> values(count);  // No type is wider.
  checkRead(nc_get_att(old, variable, name, values.data()));
  checkDefined(nc_put_att(made, variable, disguise, type, count, values.data()));
  checkDefined(nc_rename_att(made, variable, disguise, name));
}

Handle datasetOfVariable(hid_t file, const std::string& name) {
  const std::string marked = "_nc4_non_coord_" + name;
  return Handle(H5Dopen2(file, (H5Lexists(file, marked.c_str(), H5P_DEFAULT) > 0 ? marked : name).c_str(),
                         H5P_DEFAULT));
}

}  // namespace

ClassicFile::NetCdfFile::~NetCdfFile() {
  if (id >= 0) nc_close(id);
}

ClassicFile::ClassicFile(Source& source) : source_(source) {
  checkRead(nc_open(source.path().c_str(), NC_NOWRITE, &old_.id));
  // Not nc_create_mem, whose files forget the order of their variables. No file can have this name.
  checkDefined(nc_create("/dev/null/skeleton", NC_NETCDF4 | NC_DISKLESS, &made_.id));
  if (H5Fget_obj_ids(H5F_OBJ_ALL, H5F_OBJ_FILE, 1, &skeleton_) != 1)
    throw Error("the netCDF library was built with another HDF5 than Packscope");
  int dimensions = 0;
  int variables = 0;
  int records = -1;
  checkRead(nc_inq(old_.id, &dimensions, &variables, nullptr, &records));
  NetCdfName name{};
  for (int i = 0, id = 0; i < dimensions; ++i) {
    size_t length = 0;
    checkRead(nc_inq_dim(old_.id, i, name.data(), &length));
    about("dimension", name.data(), [&] {
      checkDefined(nc_def_dim(made_.id, name.data(), i == records ? NC_UNLIMITED : length, &id));
    });
  }
  copyAttributes(NC_GLOBAL);
  for (int i = 0; i < variables; ++i) {
    checkRead(nc_inq_varname(old_.id, i, name.data()));
    about("variable", name.data(), [&] { defineVariable(i, name.data(), records); });
    source.keepAlive();
  }
  checkDefined(nc_enddef(made_.id));
  checkDefined(nc_sync(made_.id));
  for (const ListedItem& item : variables_) {
    const std::vector<hsize_t> sides(item.dimensions.begin(), item.dimensions.end());
    if (!item.storedChunk.empty())
      written(H5Dset_extent(datasetOfVariable(skeleton_, item.locator), sides.data()));
  }
}

void ClassicFile::defineVariable(int id, const std::string& name, int records) {
  int rank = 0;
  checkRead(nc_inq_varndims(old_.id, id, &rank));
  if (rank > H5S_MAX_RANK) throw Error("NetCDF 4 cannot hold more than {} dimensions", H5S_MAX_RANK);
  std::vector<int> axes(rank);
  nc_type type = NC_NAT;
  size_t elementBytes = 0;
  checkRead(nc_inq_var(old_.id, id, nullptr, &type, nullptr, axes.data(), nullptr));
  checkRead(nc_inq_type(old_.id, type, nullptr, &elementBytes));
  Dimensions sides(rank);
  for (int i = 0; i < rank; ++i) checkRead(nc_inq_dimlen(old_.id, axes[i], &sides[i]));
  ListedItem& item = variables_.emplace_back(ListedItem::array(name, untyped, sides, elementBytes));
  checkDefined(nc_def_var(made_.id, name.c_str(), type, rank, axes.data(), &id));
  NetCdfName normalised{};
  checkDefined(nc_inq_varname(made_.id, id, normalised.data()));
  item.locator = normalised.data();
  if (std::ranges::count(axes, records) > 0) {
    item.storedChunk = chunkOfRecords(sides, elementBytes);
    checkDefined(nc_def_var_chunking(made_.id, id, NC_CHUNKED, item.storedChunk.data()));
  }
  copyAttributes(id);
}

void ClassicFile::copyAttributes(int variable) const {
  int count = 0;
  checkRead(nc_inq_varnatts(old_.id, variable, &count));
  for (int i = 0; i < count; ++i) {
    NetCdfName name{};
    checkRead(nc_inq_attname(old_.id, variable, i, name.data()));
    // Left over from an earlier life in NetCDF 4, whose library writes its own.
    if (variable == NC_GLOBAL && std::string_view(name.data()) == "_NCProperties") continue;
    about("attribute", name.data(), [&] { copyAttribute(old_.id, made_.id, variable, name.data()); });
  }
}

Survey ClassicFile::survey() const {
  Survey survey{{Dialect::NetCdf}, {}, H5F_LIBVER_V18};
  for (const ListedItem& item : variables_) {
    if (item.bytes < leastCompressedBytes) continue;
    const Handle dataset = datasetOfVariable(skeleton_, item.locator);
    survey.addresses[item.name] = addressOf(dataset);
    survey.outline.arrays.push_back(
        writableArray(item, Handle(H5Dget_create_plist(dataset)), Handle(H5Dget_type(dataset))));
    survey.outline.arrays.back().canBeKept = true;
  }
  return survey;
}

void ClassicFile::copyValues(hid_t file, const std::vector<ArrayLayout>& except) const {
  std::set<std::string_view> awaited;
  for (const ArrayLayout& layout : except) awaited.insert(layout.name);
  for (int id = 0; id < std::ssize(variables_); ++id) {
    const ListedItem& item = variables_[id];
    const auto read = [&](const Box& box, uint8_t* into) {
      checkRead(nc_get_vara(old_.id, id, box.start.data(), box.size.data(), into));
    };
    if (!awaited.contains(item.name))
      about("variable", item.name,
            [&] { writeElements(datasetOfVariable(file, item.locator), read, source_); });
  }
}

}  // namespace packscope::hdf5
