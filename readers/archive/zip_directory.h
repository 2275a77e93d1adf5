#pragma once

#include <map>

#include "readers/support/file_view.h"

namespace packscope {

// What libarchive does not tell of a zip: where it starts, and its members' checksums.
struct ZipDirectory {
  // Of the zip that ends last within the file's first `bytes`. Throws an Error if there is none.
  ZipDirectory(const FileView& file, uint64_t bytes);

  uint64_t start = 0;
  uint64_t directoryStart = 0;
  uint64_t directoryBytes = 0;
  uint64_t end = 0;  // Without its comment.

  // By where each member's header starts.
  std::map<uint64_t, uint32_t> checksums(const FileView& file) const;
};

}  // namespace packscope
