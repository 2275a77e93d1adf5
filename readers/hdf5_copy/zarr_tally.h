#pragma once

#include <hdf5.h>

#include <cstdint>
#include <optional>
#include <string>

namespace packscope {

// Adds up what the Zarr recipe writes for an HDF5 file besides the chunks that it compresses: JSON, and small
// arrays.
class ZarrTally {
 public:
  void addGroup();
  void addDataset(hid_t type, hid_t space);
  void addValues(hid_t type, uint64_t count, const void* values);
  void addAttribute(const std::string& name, hid_t type, uint64_t count, const void* values);
  void addLinkOrType() { fits_ = false; }

  // Nothing if the file holds what Zarr cannot.
  std::optional<uint64_t> bytes() const { return fits_ ? std::optional(bytes_) : std::nullopt; }

 private:
  uint64_t bytes_ = 0;
  bool fits_ = true;
};

}  // namespace packscope
