#pragma once

#include <archive.h>

#include <functional>

#include "readers/support/reader.h"

namespace packscope {

// Goes through the files in a tar or a zip with libarchive. Throws an Error with the cause.
class Members {
 public:
  using NextPiece = std::function<std::span<const uint8_t>()>;

  // The first `bytes` of a file.
  Members(const FileView& file, uint64_t bytes, bool isZip);
  // A tar that can only be read from start to end.
  explicit Members(NextPiece next);
  Members(const Members&) = delete;

  // It is listed as lying where its bytes start, with its method in `storedAs`. Nothing after the last.
  std::optional<ListedItem> next();
  // The next piece of that member, which is empty at its end.
  std::span<const uint8_t> unpack();

  uint64_t position() const { return archive_filter_bytes(archive_.get(), 0); }

 private:
  void open();
  void check(la_ssize_t status) const;
  std::string cause() const;
  std::string zipMethod() const;

  bool isZip_ = false;
  NextPiece nextPiece_;
  std::exception_ptr failure_;  // It may not pass through the library.
  int64_t fileBytes_ = 0;
  int64_t filePosition_ = 0;
  std::string packed_;
  std::vector<uint8_t> piece_ = std::vector<uint8_t>(256 * KiB);
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
};

}  // namespace packscope
