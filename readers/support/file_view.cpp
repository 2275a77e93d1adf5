#include "readers/support/file_view.h"

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/os/files.h"
#include "core/os/temporary_file.h"

namespace packscope {

void FileView::need(uint64_t offset, uint64_t bytes) const {
  if (offset > size_ || bytes > size_ - offset) {
    throw Error("it is cut short or damaged: {} bytes should follow byte {}, but it ends at {}",
                formatCount(bytes), formatCount(offset), formatCount(size_));
  }
}

std::string FileView::text(uint64_t offset, uint64_t bytes) const {
  need(offset, bytes);
  std::string text(bytes, '\0');
  readAt(file_, offset_ + offset, {reinterpret_cast<uint8_t*>(text.data()), text.size()}, "it");
  return text;
}

std::string FileView::wholeText(std::string_view what, uint64_t mostBytes) const {
  if (size_ > mostBytes) throw Error("{} is larger than the limit of {}", what, formatExactSize(mostBytes));
  return text(0, size_);
}

bool FileView::isWholeFile() const { return offset_ == 0 && size_ == sizeOf(file_); }

void Cursor::skip(uint64_t bytes) {
  file_.need(position_, bytes);
  position_ += bytes;
}

std::string_view Cursor::take(uint64_t bytes) {
  const uint64_t start = position_;
  skip(bytes);
  if (position_ > bufferStart_ + buffer_.size()) {
    buffer_ = file_.text(start, std::max(bytes, std::min(16 * KiB, file_.size() - start)));
    bufferStart_ = start;
  }
  return std::string_view(buffer_).substr(start - bufferStart_, bytes);
}

}  // namespace packscope
