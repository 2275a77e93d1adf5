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

// Zeroed memory that other processes can map. All of it lies in one file, since a process may hold few
// descriptors.
class SharedBytes {
 public:
  explicit SharedBytes(uint64_t size);
  SharedBytes(const SharedBytes&) = delete;
  ~SharedBytes();

  FilePlace open() const { return {file_->duplicate(), offset_}; }

  // Of all that exist.
  static uint64_t bytesHeld();

 private:
  std::shared_ptr<const Descriptor> file_;
  uint64_t offset_ = 0;
  uint64_t size_;
};

}  // namespace packscope
