// Needs: PACKAGE libdeflate-dev CONDA libdeflate HEADER libdeflate.h LINK deflate
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <utility>

#include "codecs/support/adapter.h"

namespace {

struct Format {
  decltype(&libdeflate_zlib_compress_bound) bound;
  decltype(&libdeflate_zlib_compress) encode;
  decltype(&libdeflate_zlib_decompress) decode;
  size_t headerBytes;
};

constexpr Format formats[] = {
    {libdeflate_zlib_compress_bound, libdeflate_zlib_compress, libdeflate_zlib_decompress, 2},
    {libdeflate_deflate_compress_bound, libdeflate_deflate_compress, libdeflate_deflate_decompress, 0},
    {libdeflate_gzip_compress_bound, libdeflate_gzip_compress, libdeflate_gzip_decompress, 10}};

constexpr size_t stretchBytes = 32 << 10;
constexpr size_t storedHeaderBytes = 5;

// Whether its bytes are all about as frequent, so that Huffman's codes would save under 0.3%.
bool isEven(const uint8_t* stretch) {
  constexpr int taken = stretchBytes / 4;
  std::array<int, 256> counts{};
  for (size_t run = 0; run < stretchBytes; run += 256) {
    for (size_t i = 0; i < 64; ++i) ++counts[stretch[run + i]];
  }
  int chiSquared = 0;
  for (const int count : counts) chiSquared += (count - taken / 256) * (count - taken / 256);
  return chiSquared / (taken / 256) < 480;
}

// How much of its start is noise, as the low bytes of shuffled floats are. Matching is slowest there, and
// finds nothing. Repeats are looked for only behind one byte value, which they have at the same places.
size_t leadingNoise(const Block& block) {
  std::array<uint32_t, 1024> seen{};
  size_t noise = 0;
  for (; noise + stretchBytes + sizeof(uint32_t) <= block.input_size && isEven(block.input + noise);
       noise += stretchBytes) {
    const uint8_t* end = block.input + noise + stretchBytes;
    int repeats = 0;
    for (const uint8_t* at = block.input + noise;
         (at = static_cast<const uint8_t*>(std::memchr(at, 0x5A, end - at))); ++at) {
      uint32_t word = 0;
      std::memcpy(&word, at, sizeof word);
      repeats += std::exchange(seen[word * 0x9E3779B1 >> 22], word) == word;
    }
    // The stretch before it is what may be repeated.
    if (repeats > 1) return noise - std::min(noise, stretchBytes);
  }
  return noise;
}

uint8_t* putLittleEndian(uint8_t* to, uint64_t number, size_t bytes) {
  std::memcpy(to, &number, bytes);
  return to + bytes;
}

class Libdeflate {
 public:
  explicit Libdeflate(const Settings& settings)
      : format_(formats[settings.values[0]]),
        storesNoise_(settings.values[1]),
        encoder_(libdeflate_alloc_compressor(settings.level)) {}
  size_t bound(size_t size) { return format_.bound(encoder_, size); }
  size_t compress(const Block& block) {
    const size_t noise = storesNoise_ ? leadingNoise(block) : 0;
    const size_t stored = noise + noise / stretchBytes * storedHeaderBytes;
    require(stored < block.output_capacity, "libdeflate could not compress the block");
    const size_t written = format_.encode(encoder_, block.input + noise, block.input_size - noise,
                                          block.output + stored, block.output_capacity - stored);
    require(written > 0, "libdeflate could not compress the block");
    if (noise) insertStored(block, noise, stored, stored + written);
    return stored + written;
  }
  size_t decompress(const Block& block) {
    size_t written = 0;
    require(format_.decode(decoder_, block.input, block.input_size, block.output, block.output_capacity,
                           &written) == LIBDEFLATE_SUCCESS,
            "damaged Deflate stream");
    return written;
  }

 private:
  // Puts stored blocks between the header and the first block of the rest, and has the trailer count them.
  void insertStored(const Block& block, size_t noise, size_t gap, size_t end) const {
    uint8_t* to = std::copy_n(block.output + gap, format_.headerBytes, block.output);
    for (size_t from = 0; from < noise; from += stretchBytes) {
      to = putLittleEndian(to, (stretchBytes | (stretchBytes ^ 0xFFFF) << 16) << 8, storedHeaderBytes);
      to = std::copy_n(block.input + from, stretchBytes, to);
    }
    if (format_.encode == libdeflate_zlib_compress)
      putLittleEndian(block.output + end - 4,
                      __builtin_bswap32(libdeflate_adler32(1, block.input, block.input_size)), 4);
    if (format_.encode == libdeflate_gzip_compress)
      putLittleEndian(block.output + end - 8,
                      libdeflate_crc32(0, block.input, block.input_size) | block.input_size << 32, 8);
  }

  Format format_;
  bool storesNoise_;
  Handle<libdeflate_compressor, libdeflate_free_compressor> encoder_;
  Handle<libdeflate_decompressor, libdeflate_free_decompressor> decoder_{libdeflate_alloc_decompressor()};
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Libdeflate>({
      .library = "libdeflate",
      .version = LIBDEFLATE_VERSION_STRING,
      .summary = "Deflate, by default in the zlib format with its Adler-32",
      .family = family::general,
      .marker = 13,
      .roughSpeed = {300, 5},
      .levels = {0, 12, 6},
      .parameters = {{"format", "What goes around it: an Adler-32, nothing, or a CRC-32", 0, 2, 0,
                      "zlib|raw|gzip"},
                     {"noise", "What to do with noise at a block's start, as after a shuffle", 0, 1, 0,
                      "search|store"}},
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
      .window = 32 << 10,
  });
}
