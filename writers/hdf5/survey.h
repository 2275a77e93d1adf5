#pragma once

#include <map>

#include "core/items/writer_protocol.h"
#include "readers/hdf5/handle.h"

namespace packscope::hdf5 {

// What has to be known of a file before it is copied.
struct Survey {
  Outline outline;
  std::map<std::string, hobj_ref_t> addresses;  // Of the outline's arrays.
  H5F_libver_t oldestFormat =
      H5F_LIBVER_EARLIEST;  // That of HDF5 1.8 is smaller, if the file needs it anyway.
};

// Throws an Error that names what cannot be carried.
Survey surveyOf(hid_t file, Source& source);

// All but whether it can be kept.
WritableArray writableArray(const ListedItem& item, hid_t creation, hid_t type);

}  // namespace packscope::hdf5
