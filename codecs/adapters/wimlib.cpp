// Needs: PACKAGE libwim-dev HEADER wimlib.h LINK wim
#include <wimlib.h>

#include <algorithm>

#include "codecs/support/in_pieces.h"

namespace {

size_t chunkBytes(wimlib_compression_type format, size_t largestBlock) {
  if (format == WIMLIB_COMPRESSION_TYPE_XPRESS) return 64 << 10;
  // Both ends of LZX have to agree on the size, so it does not follow the data.
  if (format == WIMLIB_COMPRESSION_TYPE_LZX) return 2 << 20;
  // LZMS allows 1 GiB, but takes nine times the chunk in memory.
  return std::clamp<size_t>(largestBlock, 32 << 10, 64 << 20);
}

template <class Object, class Create, class... Arguments>
Object* created(Create create, Arguments... arguments) {
  Object* object = nullptr;
  const int result = create(arguments..., &object);
  if (result) throw std::runtime_error(wimlib_get_error_string(static_cast<wimlib_error_code>(result)));
  return object;
}

// As in a WIM file, a chunk that does not shrink is stored, and known by its size.
class Wimlib {
 public:
  explicit Wimlib(const Settings& settings)
      : format_(static_cast<wimlib_compression_type>(settings.values[0])),
        chunk_(chunkBytes(format_, settings.largest_block)),
        encoder_(created<wimlib_compressor>(wimlib_create_compressor, format_, chunk_, settings.level)),
        decoder_(created<wimlib_decompressor>(wimlib_create_decompressor, format_, chunk_)) {}
  size_t pieceSize() const { return chunk_; }
  static size_t bound(size_t size) { return size; }
  size_t compress(const Block& block) {
    const size_t written =
        wimlib_compress(block.input, block.input_size, block.output, block.input_size - 1, encoder_);
    return written ? written : copy(block);
  }
  size_t decompress(const Block& block) {
    if (block.input_size == block.output_capacity) return copy(block);
    require(
        wimlib_decompress(block.input, block.input_size, block.output, block.output_capacity, decoder_) == 0,
        "damaged WIM chunk");
    return block.output_capacity;
  }

 private:
  static size_t copy(const Block& block) {
    std::memcpy(block.output, block.input, block.input_size);
    return block.input_size;
  }

  wimlib_compression_type format_;
  size_t chunk_;
  Handle<wimlib_compressor, wimlib_free_compressor> encoder_;
  Handle<wimlib_decompressor, wimlib_free_decompressor> decoder_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<InPieces<Wimlib>>({
      .library = "wimlib",
      .version = wimlib_get_version_string(),
      .summary =
          "XPRESS, LZX or LZMS chunks, stored if they do not shrink; a 4-byte size before each but the last",
      .family = family::general,
      .marker = 21,
      .roughSpeed = {50, 3},
      .levels = {1, 100, 50},
      .parameters = {{"mode", "Format, in chunks of 64 KiB, 2 MiB or 64 MiB", 1, 3, 2, "xpress|lzx|lzms"}},
  });
}
