#pragma once

#include <vector>

#include "readers/support/file_view.h"
#include "readers/unpackers/stream_decoder.h"

namespace packscope {

// What a gzip, zstd, xz or bzip2 file holds, in all the streams that follow each other in it. libarchive
// would not verify gzip's checksum, and refuses zstd's long windows.
class UnpackedStream {
 public:
  // Empty unless such a stream starts there.
  static std::string methodAt(const FileView& file, uint64_t offset);

  explicit UnpackedStream(const FileView& file) : file_(file) {}

  // The next piece, which is valid until the next call. It is empty at the end.
  std::span<const uint8_t> next();

  const std::string& method() const { return method_; }
  uint64_t packedBytes() const { return position_ - rest_.size(); }  // So far.

 private:
  void refill();
  void startNextStream();

  const FileView& file_;
  std::string method_ = methodAt(file_, 0);
  std::unique_ptr<StreamDecoder> decoder_ = makeStreamDecoder(method_);
  uint64_t position_ = 0;
  std::string packed_;
  std::span<const uint8_t> rest_;
  std::vector<uint8_t> piece_ = std::vector<uint8_t>(64 << 10);
};

}  // namespace packscope
