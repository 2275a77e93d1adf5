#include "writers/hdf5/properties.h"

#include "readers/hdf5/datasets.h"
#include "writers/hdf5/output.h"

namespace packscope::hdf5 {
namespace {

Handle objectCreationLike(hid_t old, hid_t kind) {
  unsigned order = 0;
  checked(H5Pget_attr_creation_order(old, &order));
  Handle creation(H5Pcreate(kind));
  written(H5Pset_attr_creation_order(creation, order));
  written(H5Pset_obj_track_times(creation, false));
  return creation;
}

void copyFill(hid_t old, hid_t creation, hid_t type) {
  H5D_fill_value_t state = H5D_FILL_VALUE_DEFAULT;
  checked(H5Pfill_value_defined(old, &state));
  if (state != H5D_FILL_VALUE_USER_DEFINED) return;
  std::vector<uint8_t> fill(H5Tget_size(type));
  checked(H5Pget_fill_value(old, type, fill.data()));
  written(H5Pset_fill_value(creation, type, fill.data()));
}

// The indexes of HDF5 1.10 are smaller, and any option asks for them.
void copyChunkOptions(hid_t dataset, hid_t old, hid_t creation) {
  H5D_chunk_index_t index = H5D_CHUNK_IDX_BTREE;
  unsigned options = 0;
  checked(H5Dget_chunk_index_type(dataset, &index));
  checked(H5Pget_chunk_opts(old, &options));
  if (index != H5D_CHUNK_IDX_BTREE) written(H5Pset_chunk_opts(creation, options));
}

}  // namespace

Handle groupCreationLike(hid_t group, hid_t kind) {
  const Handle old(H5Gget_create_plist(group));
  unsigned order = 0;
  checked(H5Pget_link_creation_order(old, &order));
  Handle creation = objectCreationLike(old, kind);
  written(H5Pset_link_creation_order(creation, order));
  return creation;
}

Handle datasetCreationLike(hid_t dataset, const std::vector<Filter>& pipeline, const Dimensions& newChunk) {
  const Handle old(H5Dget_create_plist(dataset));
  Handle creation = objectCreationLike(old, H5P_DATASET_CREATE);
  const Dimensions chunk = newChunk.empty() ? chunkOf(old) : newChunk;
  if (chunk.empty()) {
    written(H5Pset_layout(creation, H5Pget_layout(old)));
  } else {
    const std::vector<hsize_t> sides(chunk.begin(), chunk.end());
    written(H5Pset_chunk(creation, static_cast<int>(sides.size()), sides.data()));
    if (newChunk.empty()) copyChunkOptions(dataset, old, creation);
  }
  for (const Filter& filter : pipeline)
    written(H5Pset_filter(creation, filter.id, filter.flags, filter.settings.size(), filter.settings.data()));
  copyFill(old, creation, Handle(H5Tcopy(Handle(H5Dget_type(dataset)))));
  H5D_fill_time_t time = H5D_FILL_TIME_IFSET;
  checked(H5Pget_fill_time(old, &time));
  written(H5Pset_fill_time(creation, time));
  return creation;
}

Handle spaceLike(hid_t space) {
  const H5S_class_t kind = H5Sget_simple_extent_type(space);
  if (kind != H5S_SIMPLE) return Handle(H5Screate(kind));
  hsize_t sides[H5S_MAX_RANK];
  hsize_t limits[H5S_MAX_RANK];
  const int rank = checked(H5Sget_simple_extent_dims(space, sides, limits));
  return Handle(H5Screate_simple(rank, sides, limits));
}

}  // namespace packscope::hdf5
