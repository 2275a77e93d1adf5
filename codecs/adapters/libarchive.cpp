// Needs: PACKAGE libarchive-dev CONDA libarchive HEADER archive.h LINK archive
#include <archive.h>
#include <archive_entry.h>

#include "codecs/support/adapter.h"

namespace {

constexpr uint8_t magic[] = {0x1F, 0x9D};

bool startsLikeZ(const uint8_t* bytes, size_t size) {
  return size >= sizeof magic && std::memcmp(bytes, magic, sizeof magic) == 0;
}

size_t checked(archive* source, la_ssize_t result) {
  if (result >= 0) return result;
  const char* reason = archive_error_string(source);
  throw std::runtime_error(reason ? reason : "libarchive failed");
}

// The reader unpacks for as long as it finds .Z inside .Z. So a block that itself starts like .Z has
// its first byte stored in front of the stream.
class Libarchive {
 public:
  Libarchive() { archive_entry_set_filetype(file_, AE_IFREG); }
  // At worst, every byte takes a 16-bit code.
  static size_t bound(size_t size) { return 2 * size + 64; }
  size_t compress(const Block& block) {
    const size_t stored = startsLikeZ(block.input, block.input_size);
    std::memcpy(block.output, block.input, stored);
    size_t written = 0;
    const Handle<archive, archive_write_free> writer(archive_write_new());
    checked(writer, archive_write_add_filter_compress(writer));
    checked(writer, archive_write_set_format_raw(writer));
    checked(writer, archive_write_set_bytes_per_block(writer, 0));
    checked(writer, archive_write_open_memory(writer, block.output + stored, block.output_capacity - stored,
                                              &written));
    checked(writer, archive_write_header(writer, file_));
    checked(writer, archive_write_data(writer, block.input + stored, block.input_size - stored));
    checked(writer, archive_write_close(writer));
    return stored + written;
  }
  static size_t decompress(const Block& block) {
    const size_t stored = !startsLikeZ(block.input, block.input_size);
    require(startsLikeZ(block.input + stored, block.input_size - stored), "damaged .Z header");
    std::memcpy(block.output, block.input, stored);
    const Handle<archive, archive_read_free> reader(archive_read_new());
    checked(reader, archive_read_support_filter_compress(reader));
    checked(reader, archive_read_support_format_raw(reader));
    checked(reader, archive_read_open_memory(reader, block.input + stored, block.input_size - stored));
    archive_entry* file = nullptr;
    checked(reader, archive_read_next_header(reader, &file));
    return stored +
           checked(reader, archive_read_data(reader, block.output + stored, block.output_capacity - stored));
  }

 private:
  Handle<archive_entry, archive_entry_free> file_{archive_entry_new()};
};

std::string runningVersion() {
  const int number = archive_version_number();
  return dotted(number / 1'000'000, number / 1000 % 1000, number % 1000);
}

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Libarchive>({
      .library = "libarchive",
      .version = runningVersion(),
      .summary =
          "libarchive's own LZW in the .Z format; a block that starts like .Z has its first byte stored",
      .family = family::general,
      .marker = 24,
      .roughSpeed = {50},
      .maxInput = INT32_MAX,
  });
}
