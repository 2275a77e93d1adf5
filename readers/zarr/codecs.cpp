#include "readers/zarr/codecs.h"

#include <zlib.h>

#include <array>
#include <map>

#include "codecs/filters/filters.h"
#include "readers/support/reader.h"
#include "readers/unpackers/chunk_decoder.h"
#include "readers/unpackers/fletcher32.h"
#include "readers/zarr/number_filters.h"

namespace packscope::zarr {
namespace {

const std::map<std::string, std::string> compressors{
    {"zlib", "gzip"}, {"gzip", "gzip"}, {"blosc", "blosc"},
    {"zstd", "zstd"}, {"lz4", "lz4"},   {"bz2", "bzip2"},
    {"lzma", "xz"},   {"zfpy", "zfp"},  {"packscope_tensor", "tensor"}};

using Bytes = std::span<const uint8_t>;

uint32_t crc32c(Bytes bytes) {
  static const std::array<uint32_t, 256> table = [] {
    std::array<uint32_t, 256> sums{};
    for (uint32_t i = 0; i < sums.size(); ++i) {
      sums[i] = i;
      for (int bit = 0; bit < 8; ++bit) sums[i] = sums[i] >> 1 ^ (sums[i] & 1 ? 0x82F63B78 : 0);
    }
    return sums;
  }();
  uint32_t sum = UINT32_MAX;
  for (const uint8_t byte : bytes) sum = sum >> 8 ^ table[(sum ^ byte) & 0xFF];
  return ~sum;
}

struct Checksum {
  uint32_t (*of)(Bytes);
  const char* usualLocation;
};

const std::map<std::string, Checksum> checksums{
    {"crc32c", {crc32c, "end"}},
    {"fletcher32", {fletcher32, "end"}},
    {"crc32", {[](Bytes bytes) -> uint32_t { return crc32_z(0, bytes.data(), bytes.size()); }, "start"}},
    {"adler32", {[](Bytes bytes) -> uint32_t { return adler32_z(1, bytes.data(), bytes.size()); }, "start"}}};

std::string verified(std::string bytes, const Checksum& checksum, std::string location) {
  if (location.empty()) location = checksum.usualLocation;
  uint32_t sum = 0;
  if (bytes.size() < sizeof sum) throw Error("it is cut short");
  const size_t place = location == "start" ? 0 : bytes.size() - sizeof sum;
  std::memcpy(&sum, &bytes[place], sizeof sum);
  bytes.erase(place, sizeof sum);
  if (sum != checksum.of(asBytes(bytes))) throw Error("it is cut short or damaged: its checksum is wrong");
  return bytes;
}

std::string unshuffled(const std::string& planes, uint64_t width) {
  std::string bytes(planes.size(), '\0');
  filters::unshuffleRecords(std::max<uint64_t>(width, 1), asBytes(planes).data(), planes.size(),
                            reinterpret_cast<uint8_t*>(bytes.data()));
  return bytes;
}

// NetCDF's library writes its filters' numbers as text.
std::optional<int64_t> integerIn(const JsonHeader& settings, const char* key) {
  const JsonHeader& value = memberOf(settings, key);
  return value.is_number_integer() ? value.get<int64_t>() : parseNumber<int64_t>(textOf(settings, key));
}

}  // namespace

bool Codec::isKnown() const {
  constexpr int withoutHeader = 3;  // Python's lzma.FORMAT_RAW.
  if (name == "lzma" && integerIn(settings, "format") == withoutHeader) return false;
  if (compressors.contains(name)) return canDecodeChunks(compressors.at(name));
  // Rounding loses its bits on the way in, and leaves nothing to undo.
  return checksums.contains(name) || name == "shuffle" || name == "bitround" || canUndoOnNumbers(*this);
}

std::string Codec::text() const {
  std::string text = name;
  if (settings.contains("cname")) text += ':' + textOf(settings, "cname").substr(0, 20);
  for (const char* key : {"clevel", "level"}) {
    if (const std::optional<int64_t> level = integerIn(settings, key)) text += fmt::format(":{}", *level);
  }
  const JsonHeader& shuffle = memberOf(settings, "shuffle");
  return (shuffle == 1 || shuffle == "shuffle"      ? "shuffle+"
          : shuffle == 2 || shuffle == "bitshuffle" ? "bitshuffle+"
                                                    : "") +
         text;
}

std::string Codec::decode(std::string bytes, uint64_t mostBytes, uint64_t elementBytes) const {
  if (compressors.contains(name)) {
    if (name == "lz4") bytes.erase(0, 4);                                    // Its size comes first.
    const auto room = std::make_unique_for_overwrite<uint8_t[]>(mostBytes);  // It may be far too much.
    const size_t written = decodeChunk(compressors.at(name), {asBytes(bytes)}, {room.get(), mostBytes});
    return {reinterpret_cast<const char*>(room.get()), written};
  }
  if (checksums.contains(name))
    return verified(std::move(bytes), checksums.at(name), textOf(settings, "location"));
  if (name == "shuffle") {
    // NetCDF's library writes 0 for the size of the array's type.
    const int64_t width = integerIn(settings, "elementsize").value_or(4);
    return unshuffled(bytes, width > 0 ? width : elementBytes);
  }
  return name == "bitround" ? bytes : undoOnNumbers(*this, std::move(bytes));
}

}  // namespace packscope::zarr
