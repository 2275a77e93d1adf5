// Needs: PACKAGE libarchive-dev CONDA libarchive HEADER archive.h LINK archive
// gzip, zstd, xz, bzip2, zip and tar. Its items are files, which Packscope opens in turn. One without a name
// is all that a compressed file holds.
#include <archive.h>
#include <archive_entry.h>

#include <clocale>

#include "readers/support/reader.h"

namespace packscope {
namespace {

class Archive : public Reader {
 public:
  using Reader::Reader;

  void list() override {
    std::setlocale(LC_CTYPE, "C.UTF-8");  // Otherwise names beyond ASCII are lost.
    const bool isZip = source.file.text(0, 2) == "PK";
    // Any data that starts with a block of zeros passes for an empty tar.
    if (!listMembers(isZip, true)) listMembers(isZip, false);
  }

 private:
  // Returns false for a compressed tar without entries.
  bool listMembers(bool isZip, bool mayBeTar) {
    archive_.reset(archive_read_new());
    if (isZip) {
      archive_read_support_format_zip_seekable(archive());
    } else {
      for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_zstd,
                                 archive_read_support_filter_xz, archive_read_support_filter_bzip2,
                                 archive_read_support_format_raw})
        support(archive());
      if (mayBeTar) archive_read_support_format_tar(archive());
    }
    const int opened = archive_read_open_filename(archive(), source.path().c_str(), 64 * KiB);
    if (isZip && opened != ARCHIVE_OK)
      throw Error("it is cut short or damaged: the zip has no directory at its end");
    const int filters = archive_filter_count(archive()) - 1;
    if (filters > static_cast<int>(deepestNesting) || cause().find("too many filters") != std::string::npos)
      throw reader_protocol::PastLimit("it is nested past the limit of {} levels", deepestNesting);
    check(opened);
    size_t entries = 0;
    for (archive_entry* entry = nullptr; next(entry); ++entries) {
      const bool isRaw = archive_format(archive()) == ARCHIVE_FORMAT_RAW;
      if (isRaw && filters == 0) throw Error("it is cut short, or does not start like an archive");
      if (archive_entry_filetype(entry) != AE_IFREG) continue;
      const char* name = archive_entry_pathname(entry);
      ListedItem member = ListedItem::bytesAt(isRaw  ? ""
                                              : name ? name
                                                     : "?",
                                              position(), archive_entry_size(entry));
      if (isZip) member.storedAs = zipMethod();
      if (filters > 0) member.storedAs = archive_filter_name(archive(), 0);
      if (archive_entry_is_encrypted(entry)) throw Error("'{}' in it is encrypted", member.name);
      if (member.storedAs != "raw" || archive_entry_sparse_count(entry) > 0) unpack(member);
      source.add(std::move(member));
    }
    if (filters > 0) shareOutTheStream();
    return filters == 0 || entries > 0;
  }

  struct archive* archive() const {
    return archive_.get();
  }
  uint64_t position() const { return archive_filter_bytes(archive(), -1); }

  std::string cause() const {
    const char* text = archive_error_string(archive());
    return text ? std::string(trimmed(text)) : "it ends too soon";
  }

  void check(la_ssize_t status) const {
    if (status < 0) throw Error("it is cut short or damaged: {}", cause());
  }

  bool next(archive_entry*& entry) const {
    const int status = archive_read_next_header(archive(), &entry);
    // A warning is about a name's encoding or an attribute, except for one of a zip's two sizes.
    if (status != ARCHIVE_WARN || cause().find("Inconsistent") != std::string::npos) check(status);
    return status != ARCHIVE_EOF;
  }

  // From "ZIP 2.0 (deflation)".
  std::string zipMethod() const {
    const std::string format = archive_format_name(archive());
    const size_t start = format.find('(') + 1;
    const std::string method = format.substr(start, format.find(')') - start);
    return method == "uncompressed" ? "raw" : method == "deflation" ? "deflate" : method;
  }

  void unpack(ListedItem& member) {
    const uint64_t start = position();
    la_ssize_t got = 0;
    do {
      check(got = archive_read_data(archive(), piece_.data(), piece_.size()));
      source.spool(member, std::span(piece_).first(got), position());
    } while (got > 0);
    member.storedBytes = position() - start;
  }

  // Members of one compressed stream have no sizes of their own.
  void shareOutTheStream() {
    double total = 0;
    for (const ListedItem& member : source.listing.items) total += static_cast<double>(member.bytes);
    for (ListedItem& member : source.listing.items) {
      member.storedBytes = static_cast<uint64_t>(static_cast<double>(source.file.size()) *
                                                 (static_cast<double>(member.bytes) / std::max(total, 1.0)));
    }
  }

  std::unique_ptr<struct archive, int (*)(struct archive*)> archive_{nullptr, archive_read_free};
  std::vector<uint8_t> piece_ = std::vector<uint8_t>(256 * KiB);
};

}  // namespace

PACKSCOPE_READER(Archive)

}  // namespace packscope
