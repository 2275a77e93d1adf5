#pragma once

#include "core/base/json.h"
#include "core/items/box.h"

// What a writer is asked, as CBOR in a Write frame of reader_protocol.h. It is opened on its input as a
// reader is. Then come "outline", "begin", any number of "put" and "end".
namespace packscope {

// What an output is written in, which decides the codecs that it can have.
enum class Dialect : uint8_t { Hdf5, NetCdf, Zarr2, Zarr3 };

// An array of 4 KiB or more, with elements of one size, whose chunks a writer can take ready-made.
struct WritableArray {
  std::string name;  // As its reader lists it.
  // In hexadecimal: the little-endian element that the output gives where nothing was written. Empty for
  // zeros.
  std::string padding{};
  uint64_t swappedWordBytes = 0;  // Above 1 if the output holds it big-endian.
  uint64_t bytesPerChunk = 0;     // What each chunk gets besides: its checksum, its entry in a shard's index.
  // Whether its chunks can be copied as they are stored, and whether a stock library then reads them.
  bool canBeKept = false;
  bool isStock = false;
};

struct Outline {
  Dialect dialect = Dialect::Hdf5;
  std::vector<WritableArray> arrays{};
};

// What the tensor codec is told of an array, so that whoever writes to it later can do the same.
struct CodedNumbers {
  std::string type{};        // One of plainTypes(), or empty if it gets the bytes as the array holds them.
  uint64_t perElement = 1;   // A complex number is two.
  bool isBigEndian = false;  // In the array. The codec gets them little-endian.
  bool hasFill = false;
  uint64_t fill = 0;
  double errorBound = 0;
  std::vector<double>
      limits{};  // With a bound: the lowest and the highest that may move, and those that may not.
};

// What a chunk has been through when a writer gets it: the shuffle, and then the codec's adapter.
struct ChunkCoding {
  bool isShuffled = false;  // By element.
  // Empty for none, or zlib, gzip, zstd, lz4 (a bare block), lzf, bzip2, xz, blosc or tensor.
  std::string codec{};
  int level = 0;
  std::string bloscCodec{};  // Such as "lz4".
  int bloscShuffle = 0;      // None, bytes or bits, as Blosc counts them.
  CodedNumbers numbers{};
};

// How one of the outline's arrays is to be stored. A writer copies all that has no layout as it is stored.
struct ArrayLayout {
  std::string name;
  Dimensions chunk;  // No side is longer than the array's, unless it was so before.
  ChunkCoding coding{};
  double errorBound = 0;  // In the unit of the stored numbers.
};

// The attribute that records a bound. Where there is one already, the two add up.
constexpr const char* errorBoundAttribute = "packscope_error_bound";

// Its bytes follow those of the chunks before it, in the frame after a "put".
struct PutChunk {
  size_t layout;        // Among those of "begin".
  Dimensions position;  // Counted in chunks.
  uint64_t bytes;
};

PACKSCOPE_JSON_MEMBERS(WritableArray, name, padding, swappedWordBytes, bytesPerChunk, canBeKept, isStock)
PACKSCOPE_JSON_MEMBERS(Outline, dialect, arrays)
PACKSCOPE_JSON_MEMBERS(CodedNumbers, type, perElement, isBigEndian, hasFill, fill, errorBound, limits)
PACKSCOPE_JSON_MEMBERS(ChunkCoding, isShuffled, codec, level, bloscCodec, bloscShuffle, numbers)
PACKSCOPE_JSON_MEMBERS(ArrayLayout, name, chunk, coding, errorBound)
PACKSCOPE_JSON_MEMBERS(PutChunk, layout, position, bytes)

}  // namespace packscope
