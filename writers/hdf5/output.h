#pragma once

#include <filesystem>

#include "readers/hdf5/handle.h"

namespace packscope::hdf5 {

// From now on, every write that the system refuses is noted, even one in a handle's destructor.
void watchWrites();

// Throws an Error with the cause if any write has failed.
void checkWrites();

// As `checked`, for a call that changes the output.
template <class Status>
Status written(Status status) {
  checkWrites();
  if (status < 0) throw Error("HDF5 cannot write it: {}", lastCause());
  return status;
}

// A new file, with the root group and the user block of an old one.
class OutputFile {
 public:
  OutputFile(std::filesystem::path path, hid_t old, H5F_libver_t oldestFormat);
  OutputFile(const OutputFile&) = delete;
  ~OutputFile();
  operator hid_t() const { return file_; }

  // Once all in it is closed. The user block is taken from `source`.
  void close(Source& source);

 private:
  std::filesystem::path path_;
  hsize_t userBlockBytes_ = 0;
  hid_t file_ = -1;
};

}  // namespace packscope::hdf5
