#pragma once

#include <cmath>

#include "core/base/units.h"
#include "core/items/box.h"
#include "core/items/element_type.h"
#include "core/items/shape.h"

namespace packscope {

// What a file declares about an item's values, beyond its fill value.
struct Meaning {
  // Only plain values may move within an error bound. The bounds of a coordinate's cells are a coordinate
  // too.
  enum class Role : uint8_t { Values, Coordinate, Flags };

  Role role = Role::Values;
  std::string unit{};
  std::vector<double> missing{};  // Further values that stand for "no value".
  double lowestValid = -HUGE_VAL;
  double highestValid = HUGE_VAL;
  double scale = 1;  // What readers multiply a stored float by. `unit` then names it too.

  bool operator==(const Meaning&) const = default;
};

std::string_view nameOf(Meaning::Role role);  // Empty for plain values.

// One array, text or column inside an input.
struct Item {
  std::string name{};
  std::string type = untyped;
  Dimensions dimensions{};
  uint64_t elementBytes =
      0;  // 0 if the bytes are not laid out by `dimensions`, as those of a quantised tensor.
  bool isFortranOrder = false;
  std::string fill{};  // One element, if the file declares a fill value.
  uint64_t bytes = 0;  // Without the chunks that were never written.
  uint64_t storedBytes = 0;
  std::string storedAs = "raw";
  Meaning meaning{};

  // Its elements as they arrive, the last dimension changing fastest. Bytes without a layout are one row.
  Dimensions grid() const;
  // From the dimensions that users see to those of the grid, and back.
  size_t onGrid(size_t dimension) const;
  Box onGrid(Box box) const;
  uint64_t gridUnitBytes() const { return elementBytes ? elementBytes : 1; }

  Shape shape() const { return shapeOf(grid()); }
  // What codecs are told of a box of its grid.
  Shape shapeOf(const Dimensions& size) const;

  double valueOf(const uint8_t* element) const;  // NaN for one that stands for "no value".
  std::string fillText() const;
  std::string typeAndShape() const;  // "float32, 3 × 4"
};

// What a file declares about one dimension of an array.
struct ItemAxis {
  // Where its coordinates rise to or, without any, its indices.
  enum class Heading : uint8_t { Unknown, North, South, Up, Down, Left };

  std::string name{};
  std::string unit{};
  Heading heading = Heading::Unknown;
  std::string coordinate{};  // The item with a value for each index.
  std::string latitudes{};   // The item with one for each cell of the dimension before and this one.
  double first = 0;          // With a step, the coordinates follow from these.
  double step = 0;

  bool operator==(const ItemAxis&) const = default;
};

// How stored integers become values in their item's unit.
struct Packing {
  double scale = 1;
  double offset = 0;
  double wrap = 0;  // Added to the negative ones first, if they are meant as unsigned.

  double unpacked(double stored) const { return (stored < 0 ? stored + wrap : stored) * scale + offset; }
};

// Chunks that follow each other in C order.
struct ChunkRun {
  uint64_t first;
  uint64_t count;
};

// So many bytes from an item's start take so many in its file.
struct StoredMark {
  uint64_t bytes;
  uint64_t storedBytes;
};

// An item with the way to its bytes, as a reader lists it.
struct ListedItem : Item {
  enum class Where { InFile, InSpool, Decoded };

  Where where = Where::InFile;
  uint64_t offset = 0;
  // In a file: the name of that file, if it is one beside the reader's. Decoded: whatever the reader needs.
  std::string locator{};
  uint64_t swappedWordBytes = 0;   // Above 1 if the bytes come big-endian.
  Dimensions storedChunk{};        // Of the grid: what has to be decoded whole.
  std::vector<uint64_t> parts{};   // The sizes of its messages, if the format cuts it.
  uint64_t framingOfNewPages = 0;  // What a file in those pages would hold for it besides their bodies.
  std::string problem{};           // Why it cannot be read.
  bool isStartOnly = false;        // Of a member that there was no time to unpack whole.

  std::vector<ItemAxis> axes{};  // One for each of `dimensions`, or none.
  Packing packing{};

  std::vector<ChunkRun> written{};  // Of its stored chunks, unless all were.
  std::vector<StoredMark> marks{};  // If it is known where its stored bytes go. The last is its end.

  // One that reading does not verify. Of a zip's member, its CRC-32. Otherwise its reader knows the kind.
  struct Checksum {
    uint64_t value = 0;  // 0 if there is none.
    uint64_t offset = 0;
    uint64_t bytes = 0;  // What it covers of the file, which may be other items too.
  } checksum{};

  // Uncompressed, at the start of the reader's file. A type without a size of its own needs `elementBytes`.
  static ListedItem array(std::string name, std::string type, Dimensions dimensions,
                          uint64_t elementBytes = 0);
  static ListedItem bytesAt(std::string name, uint64_t offset, uint64_t bytes);

  bool isDecodedWhole() const {
    return where == Where::Decoded && storedChunk.empty() && storedBytes < bytes;
  }

  void setBigEndian();
  // For a reader that decodes it. `filters` are named in the order in which they were applied.
  void setDecoded(std::string key, const std::vector<std::string>& filters, Dimensions chunk = {});

  // By their numbers in C order, which need not be sorted.
  void setWrittenChunks(std::vector<uint64_t> numbers);
  // The parts of its grid that were written.
  std::vector<Box> writtenBoxes() const;

  // It becomes the largest array within so many of its first bytes. It is not decoded.
  void keepStart(uint64_t mostBytes);

  double storedBytesUpTo(uint64_t place) const;
  // Its stored size and its marks are those of its bytes within `whole`, from `start` on.
  void takeShareOf(const ListedItem& whole, uint64_t start);
};

// The parts of `grid` that these chunks cover.
std::vector<Box> boxesOf(std::span<const ChunkRun> runs, const Dimensions& grid, const Dimensions& chunk);

// Whether so many of a file's bytes, which belong to no item, are too many to judge the file without them.
constexpr bool isMuchInNoItem(double bytes, double fileBytes) {
  return bytes >= 32 * KiB && bytes >= fileBytes / 10;
}

// How a Parquet file is written again before its pages are listed.
struct NewPages {
  enum class Layout : uint8_t { None, Default, Kept };

  Layout layout = Layout::None;  // Of row groups and encodings.
  uint64_t pageBytes = 0;        // 0 for the library's default.

  bool operator==(const NewPages&) const = default;
};

struct Listing {
  std::vector<ListedItem> items;
  std::vector<std::string> notes;  // On what is left out.
  bool isPartial = false;          // The time ran out.
};

// Recipes copy a smaller array as it is, since HDF5's index of its chunks would take more than compressing
// saves.
constexpr uint64_t leastCompressedBytes = 4 * KiB;

// The limits on one input.
constexpr size_t mostItems = 1'000'000;
constexpr size_t deepestNesting = 8;
constexpr uint64_t largestStoredChunk = 512 * MiB;
constexpr uint64_t freelyUnpackedBytes = GiB;
constexpr uint64_t mostExpansion = 200;

}  // namespace packscope
