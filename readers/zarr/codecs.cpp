#include "readers/zarr/codecs.h"

#include <blosc.h>
#include <bzlib.h>
#include <lz4.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <map>

#include "readers/support/reader.h"

namespace packscope::zarr {
namespace {

// Each returns the bytes that it wrote, or a negative number.
using Decompress = int64_t (*)(std::string& packed, std::span<char> room);

int64_t inflateEither(std::string& packed, std::span<char> room) {
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_in = packed.size();
  stream.next_out = reinterpret_cast<Bytef*>(room.data());
  stream.avail_out = room.size();
  constexpr int zlibOrGzip = 32;
  const bool isWhole =
      inflateInit2(&stream, MAX_WBITS + zlibOrGzip) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  return isWhole ? static_cast<int64_t>(stream.total_out) : -1;
}

const std::map<std::string, Decompress> compressors{
    {"zlib", inflateEither},
    {"gzip", inflateEither},
    {"blosc",
     [](std::string& packed, std::span<char> room) -> int64_t {
       size_t bytes = 0;
       if (blosc_cbuffer_validate(packed.data(), packed.size(), &bytes) != 0) return -1;
       return blosc_decompress_ctx(packed.data(), room.data(), room.size(), 1);
     }},
    {"zstd",
     [](std::string& packed, std::span<char> room) -> int64_t {
       const size_t bytes = ZSTD_decompress(room.data(), room.size(), packed.data(), packed.size());
       return ZSTD_isError(bytes) ? -1 : static_cast<int64_t>(bytes);
     }},
    {"lz4",
     [](std::string& packed, std::span<char> room) -> int64_t {
       if (packed.size() < 4) return -1;  // Its size comes first.
       return LZ4_decompress_safe(packed.data() + 4, room.data(), static_cast<int>(packed.size() - 4),
                                  static_cast<int>(room.size()));
     }},
    {"bz2",
     [](std::string& packed, std::span<char> room) -> int64_t {
       auto bytes = static_cast<unsigned>(room.size());
       const int status = BZ2_bzBuffToBuffDecompress(room.data(), &bytes, packed.data(), packed.size(), 0, 0);
       return status == BZ_OK ? int64_t{bytes} : -1;
     }},
    {"lzma", [](std::string& packed, std::span<char> room) -> int64_t {
       uint64_t memory = GiB;
       size_t taken = 0;
       size_t bytes = 0;
       const lzma_ret status =
           lzma_stream_buffer_decode(&memory, 0, nullptr, asBytes(packed).data(), &taken, packed.size(),
                                     reinterpret_cast<uint8_t*>(room.data()), &bytes, room.size());
       return status == LZMA_OK ? static_cast<int64_t>(bytes) : -1;
     }}};

uint32_t crc32c(std::string_view bytes) {
  static const std::array<uint32_t, 256> table = [] {
    std::array<uint32_t, 256> sums{};
    for (uint32_t i = 0; i < sums.size(); ++i) {
      sums[i] = i;
      for (int bit = 0; bit < 8; ++bit) sums[i] = sums[i] >> 1 ^ (sums[i] & 1 ? 0x82F63B78 : 0);
    }
    return sums;
  }();
  uint32_t sum = UINT32_MAX;
  for (const unsigned char byte : bytes) sum = sum >> 8 ^ table[(sum ^ byte) & 0xFF];
  return ~sum;
}

template <class Number>
void addUp(std::string& bytes) {
  Number sum{};
  for (size_t i = 0; i + sizeof sum <= bytes.size(); i += sizeof sum) {
    Number step{};
    std::memcpy(&step, &bytes[i], sizeof step);
    sum = i ? static_cast<Number>(sum + step) : step;
    std::memcpy(&bytes[i], &sum, sizeof sum);
  }
}

void undoDelta(std::string& bytes, const std::string& type) {
  static const std::map<packscope_element, void (*)(std::string&)> sums{
      {PACKSCOPE_INT8, addUp<uint8_t>},   {PACKSCOPE_INT16, addUp<uint16_t>},
      {PACKSCOPE_INT32, addUp<uint32_t>}, {PACKSCOPE_INT64, addUp<uint64_t>},
      {PACKSCOPE_FLOAT32, addUp<float>},  {PACKSCOPE_FLOAT64, addUp<double>}};
  if (!sums.contains(elementOfType(type)))
    throw Error("it needs the filter 'delta' on {}, which Packscope lacks", type);
  sums.at(elementOfType(type))(bytes);
}

std::string unshuffled(const std::string& planes, uint64_t width) {
  std::string bytes = planes;
  const size_t count = width ? planes.size() / width : 0;
  for (size_t i = 0; i < count * width; ++i) bytes[i] = planes[i % width * count + i / width];
  return bytes;
}

}  // namespace

bool Codec::isKnown() const {
  if (name == "delta") {
    const std::string type = textOf(settings, "dtype");
    return !type.starts_with('>') &&
           (textOf(settings, "astype").empty() || textOf(settings, "astype") == type);
  }
  // The last two lose their bits on the way in, and leave nothing to undo.
  return compressors.contains(name) || name == "shuffle" || name == "crc32c" || name == "fletcher32" ||
         name == "bitround" || name == "quantize";
}

std::string Codec::text() const {
  std::string text = name;
  if (settings.contains("cname")) text += ':' + textOf(settings, "cname").substr(0, 20);
  for (const char* key : {"clevel", "level"}) {
    if (memberOf(settings, key).is_number()) text += ':' + settings[key].dump();
  }
  const JsonHeader& shuffle = memberOf(settings, "shuffle");
  return (shuffle == 1 || shuffle == "shuffle"      ? "shuffle+"
          : shuffle == 2 || shuffle == "bitshuffle" ? "bitshuffle+"
                                                    : "") +
         text;
}

std::string Codec::decode(std::string bytes, uint64_t mostBytes, const std::string& type) const {
  if (compressors.contains(name)) {
    const std::unique_ptr<char[]> room(new char[mostBytes]);  // Untouched, since it may be far too much.
    const int64_t written = compressors.at(name)(bytes, {room.get(), mostBytes});
    if (written < 0) throw Error("{} finds it cut short, damaged or too long", name);
    return {room.get(), static_cast<size_t>(written)};
  }
  if (name == "crc32c" || name == "fletcher32") {
    uint32_t sum = 0;
    if (bytes.size() < sizeof sum) throw Error("it is cut short");
    std::memcpy(&sum, &bytes[bytes.size() - sizeof sum], sizeof sum);
    bytes.resize(bytes.size() - sizeof sum);
    if (name == "crc32c" && sum != crc32c(bytes))
      throw Error("it is cut short or damaged: its checksum is wrong");
  }
  if (name == "delta") undoDelta(bytes, type);
  const JsonHeader& width = memberOf(settings, "elementsize");
  return name == "shuffle" ? unshuffled(bytes, width.is_number_unsigned() ? width.get<uint64_t>() : 4)
                           : bytes;
}

}  // namespace packscope::zarr
