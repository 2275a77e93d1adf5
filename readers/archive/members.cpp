#include "readers/archive/members.h"

#include <archive_entry.h>

#include <clocale>

namespace packscope {

Members::Members(const FileView& file, uint64_t bytes, bool isZip)
    : isZip_(isZip), fileBytes_(static_cast<int64_t>(bytes)) {
  nextPiece_ = [this, &file] {
    packed_ = file.text(filePosition_, std::min<uint64_t>(fileBytes_ - filePosition_, 64 * KiB));
    filePosition_ += std::ssize(packed_);
    return asBytes(packed_);
  };
  archive_read_set_seek_callback(archive_.get(), [](archive*, void* self, la_int64_t offset, int origin) {
    auto& members = *static_cast<Members*>(self);
    offset += origin == SEEK_CUR ? members.filePosition_ : origin == SEEK_END ? members.fileBytes_ : 0;
    return members.filePosition_ = std::clamp<int64_t>(offset, 0, members.fileBytes_);
  });
  archive_read_set_skip_callback(archive_.get(), [](archive*, void* self, la_int64_t wanted) {
    auto& members = *static_cast<Members*>(self);
    const int64_t skipped = std::min(wanted, members.fileBytes_ - members.filePosition_);
    members.filePosition_ += skipped;
    return skipped;
  });
  open();
}

Members::Members(NextPiece next) : nextPiece_(std::move(next)) { open(); }

void Members::open() {
  std::setlocale(LC_CTYPE, "C.UTF-8");  // Otherwise names beyond ASCII are lost.
  (isZip_ ? archive_read_support_format_zip_seekable : archive_read_support_format_tar)(archive_.get());
  archive_read_set_callback_data(archive_.get(), this);
  archive_read_set_read_callback(archive_.get(), [](archive*, void* self, const void** start) -> la_ssize_t {
    auto& members = *static_cast<Members*>(self);
    try {
      const std::span<const uint8_t> piece = members.nextPiece_();
      *start = piece.data();
      return std::ssize(piece);
    } catch (...) {
      members.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  });
  const int status = archive_read_open1(archive_.get());
  if (status < 0 && !isZip_ && !failure_) throw Error("it is cut short, or does not start like an archive");
  check(status);
}

std::optional<ListedItem> Members::next() {
  archive_entry* entry = nullptr;
  do {
    const int status = archive_read_next_header(archive_.get(), &entry);
    // A warning is about a name's encoding or an attribute, except for one of a zip's two sizes.
    if (status != ARCHIVE_WARN || cause().find("Inconsistent") != std::string::npos) check(status);
    if (status != ARCHIVE_EOF) continue;
    // Only its blocks of zeros tell a whole tar from one that was cut between two members.
    if (!isZip_ && std::cmp_equal(position(), archive_read_header_position(archive_.get())))
      throw Error("it is cut short: the tar has no mark at its end");
    return std::nullopt;
  } while (archive_entry_filetype(entry) != AE_IFREG);
  const char* name = archive_entry_pathname(entry);
  ListedItem member = ListedItem::bytesAt(name ? name : "?", position(), archive_entry_size(entry));
  if (archive_entry_is_encrypted(entry)) throw Error("'{}' in it is encrypted", member.name);
  if (archive_entry_sparse_count(entry) > 0) member.storedAs = "sparse";
  if (isZip_) member.storedAs = zipMethod();
  return member;
}

std::span<const uint8_t> Members::unpack() {
  const la_ssize_t got = archive_read_data(archive_.get(), piece_.data(), piece_.size());
  check(got);
  return std::span(piece_).first(got);
}

void Members::check(la_ssize_t status) const {
  if (failure_) std::rethrow_exception(failure_);
  if (status < 0) throwLibraryError("libarchive", cause());
}

std::string Members::cause() const {
  const char* text = archive_error_string(archive_.get());
  return text ? std::string(trimmed(text)) : "it ends too soon";
}

// From "ZIP 2.0 (deflation)".
std::string Members::zipMethod() const {
  const std::string format = archive_format_name(archive_.get());
  const size_t start = format.find('(') + 1;
  const std::string method = format.substr(start, format.find(')') - start);
  return method == "uncompressed" ? "raw" : method == "deflation" ? "deflate" : method;
}

}  // namespace packscope
