#pragma once

#include <cstdint>
#include <memory>

#include "core/os/descriptor.h"

namespace packscope {

// Where bytes start in a file that another process can map.
struct FilePlace {
  Descriptor file;
  uint64_t offset = 0;
};

// Zeroed bytes that other processes can map: in memory or, once they would fill half of it, on a disk. All of
// either kind lie in one file, since a process may hold few descriptors.
class SharedBytes {
 public:
  explicit SharedBytes(uint64_t size);
  SharedBytes(const SharedBytes&) = delete;
  ~SharedBytes();

  FilePlace open() const { return {file_->duplicate(), offset_}; }

 private:
  std::shared_ptr<const Descriptor> file_;
  uint64_t offset_ = 0;
  uint64_t size_;
  bool isOnDisk_;
};

}  // namespace packscope
