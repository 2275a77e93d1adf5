#include "writers/hdf5/survey.h"

#include <fmt/ranges.h>

#include <set>

#include "readers/hdf5/attributes.h"
#include "readers/hdf5/datasets.h"
#include "writers/hdf5/coding.h"
#include "writers/hdf5/references.h"

namespace packscope::hdf5 {
namespace {

bool tracksOrder(hid_t group) {
  unsigned flags = 0;
  checked(H5Pget_link_creation_order(Handle(H5Gget_create_plist(group)), &flags));
  return flags != 0;
}

class Surveyor {
 public:
  Surveyor(hid_t file, Source& source) {
    const Handle root(H5Gopen2(file, "/", H5P_DEFAULT));
    H5F_info2_t info;
    checked(H5Fget_info2(file, &info));
    isOrdered_ = tracksOrder(root);
    if (isOrdered_ || info.super.version >= 2) survey.oldestFormat = H5F_LIBVER_V18;
    noteAttributes(root);
    std::set<uint64_t> seen;
    for (const Link& link : linksOf(file, true, source)) {
      if (link.type > H5L_TYPE_EXTERNAL)
        throw Error("the link '{}' is of a kind that only its maker knows", link.name);
      if (link.type != H5L_TYPE_HARD || !seen.insert(link.address).second) continue;
      source.keepAlive();
      const Handle object =
          about("object", link.name, [&] { return Handle(H5Oopen(file, link.name.c_str(), H5P_DEFAULT)); });
      about(kindOf(object), link.name, [&] {
        noteAttributes(object);
        if (H5Iget_type(object) == H5I_DATASET) noteDataset(object, link);
      });
    }
  }

  Survey survey;

 private:
  void noteAttributes(hid_t object) {
    for (const std::string& name : attributeNamesOf(object)) {
      about("attribute", name, [&] {
        const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
        const Handle type(H5Aget_type(attribute));
        holdsReferences(type);
        // Before HDF5 1.8 it had to fit into 64 KiB, with its name and its type.
        size_t typeBytes = 0;
        checked(H5Tencode(type, nullptr, &typeBytes));
        if (H5Aget_storage_size(attribute) + typeBytes + name.size() > 63 * KiB)
          survey.oldestFormat = H5F_LIBVER_V18;
      });
      // Old versions of netCDF leave no mark of their own.
      if (name == "_NCProperties" || name == "_nc3_strict" || name.starts_with("_Netcdf4") ||
          (isOrdered_ && name == "DIMENSION_LIST"))
        survey.outline.dialect = Dialect::NetCdf;
    }
  }

  void noteDataset(hid_t dataset, const Link& link) {
    const Handle creation(H5Dget_create_plist(dataset));
    if (liesInOtherFiles(creation)) {
      throw Error("it {}, which a copy in another place may not find",
                  H5Pget_layout(creation) == H5D_VIRTUAL ? "is virtual, and made of other datasets"
                                                         : "has its data in other files");
    }
    std::string problem;
    filtersOf(creation, problem);
    if (!problem.empty()) throw Error("{}", problem);
    const Handle type(H5Dget_type(dataset));
    fillTargetOf(dataset);
    const Handle space(H5Dget_space(dataset));
    if (!isSelfContained(type) || H5Tget_class(type) == H5T_ARRAY || sidesOf(space).empty()) return;
    ListedItem item =
        ListedItem::array(itemNameOf(link.name), typeNameOf(type), sidesOf(space), H5Tget_size(type));
    if (item.bytes < leastCompressedBytes || H5Dget_storage_size(dataset) == 0 ||
        !survey.addresses.emplace(item.name, link.address).second)
      return;
    if (item.type != untyped && isBigEndian(type)) item.setBigEndian();
    survey.outline.arrays.push_back(writableArray(item, creation, type));
    survey.outline.arrays.back().canBeKept = canKeepChunks(dataset);
  }

  bool isOrdered_ = false;
};

}  // namespace

Survey surveyOf(hid_t file, Source& source) { return Surveyor(file, source).survey; }

WritableArray writableArray(const ListedItem& item, hid_t creation, hid_t type) {
  const std::string stored = fillPropertyOf(creation, type);
  std::vector<uint8_t> fill(stored.begin(), stored.end());
  swapWords(fill, item.swappedWordBytes);
  if (std::ranges::count(fill, 0) == std::ssize(fill)) fill.clear();
  const std::vector<Filter> pipeline = pipelineOf(creation);
  return {.name = item.name,
          .padding = fmt::format("{:02x}", fmt::join(fill, "")),
          .swappedWordBytes = item.swappedWordBytes,
          .bytesPerChunk = hasChecksum(pipeline) ? sizeof(uint32_t) : 0,
          .isStock = isStock(pipeline)};
}

}  // namespace packscope::hdf5
