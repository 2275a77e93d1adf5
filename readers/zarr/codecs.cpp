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
    {"zlib", "gzip"}, {"gzip", "gzip"}, {"blosc", "blosc"}, {"zstd", "zstd"},       {"lz4", "lz4"},
    {"bz2", "bzip2"}, {"lzma", "xz"},   {"zfpy", "zfp"},    {tensorCodec, "tensor"}};

using Bytes = std::span<const uint8_t>;

// Eight bytes at a time, with a table for each place.
uint32_t crc32c(Bytes bytes) {
  static const auto tables = [] {
    std::array<std::array<uint32_t, 256>, 8> sums{};
    for (uint32_t i = 0; i < 256; ++i) {
      uint32_t sum = i;
      for (auto& table : sums) {
        for (int bit = 0; bit < 8; ++bit) sum = sum >> 1 ^ (sum & 1 ? 0x82F63B78 : 0);
        table[i] = sum;
      }
    }
    return sums;
  }();
  uint32_t sum = UINT32_MAX;
  for (uint64_t word = 0; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    word ^= std::exchange(sum, 0);
#pragma GCC unroll 8
    for (size_t i = 0; i < sizeof word; ++i) sum ^= tables[7 - i][word >> 8 * i & 0xFF];
  }
  for (const uint8_t byte : bytes) sum = sum >> 8 ^ tables[0][(sum ^ byte) & 0xFF];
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

bool comesFirst(const Codec& checksum) {
  const std::string location = textOf(checksum.settings, "location");
  return (location.empty() ? checksums.at(checksum.name).usualLocation : location) == "start";
}

std::string verified(std::string bytes, const Codec& checksum) {
  uint32_t sum = 0;
  if (bytes.size() < sizeof sum) throw Error("it is cut short");
  const size_t place = comesFirst(checksum) ? 0 : bytes.size() - sizeof sum;
  std::memcpy(&sum, &bytes[place], sizeof sum);
  bytes.erase(place, sizeof sum);
  if (sum != checksums.at(checksum.name).of(asBytes(bytes)))
    throw Error("it is cut short or damaged: its checksum is wrong");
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
  return isChecksum() || name == "shuffle" || name == "bitround" || canUndoOnNumbers(*this);
}

bool Codec::isChecksum() const { return checksums.contains(name); }

bool Codec::isStock(int format) const {
  if (format == 3) return name == "gzip" || name == "zstd" || name == "blosc" || name == "crc32c";
  return isKnown() && name != "zfpy" && name != tensorCodec && integerIn(settings, "elementsize") != 0;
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
  if (isChecksum()) return verified(std::move(bytes), *this);
  if (name == "shuffle") {
    // NetCDF's library writes 0 for the size of the array's type.
    const int64_t width = integerIn(settings, "elementsize").value_or(4);
    return unshuffled(bytes, width > 0 ? width : elementBytes);
  }
  return name == "bitround" ? bytes : undoOnNumbers(*this, std::move(bytes));
}

void Codec::addChecksum(std::string& bytes) const {
  const uint32_t sum = checksums.at(name).of(asBytes(bytes));
  bytes.insert(comesFirst(*this) ? 0 : bytes.size(), reinterpret_cast<const char*>(&sum), sizeof sum);
}

}  // namespace packscope::zarr
