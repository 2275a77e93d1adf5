// Needs: PACKAGE liblerc-dev CONDA lerc HEADER Lerc_c_api.h LINK Lerc
#include <Lerc_c_api.h>

#include <cmath>

#include "codecs/support/number_view.h"
#include "codecs/support/with_remainder.h"

namespace {

// LERC's numbers for its types.
enum Type : unsigned { Int8, UInt8, Int16, UInt16, Int32, UInt32, Float, Double };

// LERC codes square tiles, which a single row would leave mostly empty.
constexpr uint32_t defaultWidth = 64;
constexpr size_t tileSide = 8;

NumberGrid gridOf(size_t size, packscope_shape shape) {
  const bool hasRows = shape.width != 0;
  if (!hasRows) shape.width = defaultWidth;
  NumberGrid grid{size, shape, bytesPerElement(shape, 1)};
  // Bytes and floats have coders without tiles.
  const bool isTiled = shape.element == PACKSCOPE_INT16 || shape.element == PACKSCOPE_INT32;
  const size_t pixels = grid.width * grid.rows;
  if (isTiled && (!hasRows || grid.rows == 1) && pixels >= tileSide * tileSide) {
    // Folded this narrow, a tile is a run of neighbours.
    grid.width = tileSide;
    grid.rows = pixels / tileSide;
  }
  return grid;
}

// Even with no error allowed, LERC drops the sign of zero and takes NaN for a missing value.
template <class Number>
bool onlyOrdinary(const Block& block) {
  for (size_t at = 0; at < block.input_size; at += sizeof(Number)) {
    Number number;
    std::memcpy(&number, block.input + at, sizeof number);
    if (!std::isfinite(number) || (number == 0 && std::signbit(number))) return false;
  }
  return true;
}

Type integerTypeOf(packscope_shape shape, const NumberGrid& grid) {
  if (hasSign(shape, PACKSCOPE_SIGNED))
    return grid.elementBytes == 1 ? Int8 : grid.elementBytes == 2 ? Int16 : Int32;
  return grid.elementBytes == 1 ? UInt8 : grid.elementBytes == 2 ? UInt16 : UInt32;
}

Type safeTypeOf(const Block& block, const NumberGrid& grid) {
  if (block.shape.element == PACKSCOPE_FLOAT32 && onlyOrdinary<float>(block)) return Float;
  if (block.shape.element == PACKSCOPE_FLOAT64 && onlyOrdinary<double>(block)) return Double;
  return integerTypeOf(block.shape, grid);
}

// There are no 64-bit integers, so each is two values.
int depthOf(const NumberGrid& grid, Type type) {
  return static_cast<int>(grid.channels) * (grid.elementBytes == 8 && type != Double ? 2 : 1);
}

struct Lerc {
  explicit Lerc(const Settings&) {}
  static size_t usable(size_t size, packscope_shape shape) { return gridOf(size, shape).bytes(); }
  static size_t bound(size_t size) { return size + 1024; }

  static size_t compress(const Block& block) {
    const NumberGrid grid = gridOf(block.input_size, block.shape);
    const Type type = safeTypeOf(block, grid);
    // Its Huffman coder, for bytes and for the byte planes of floats, counts bits in an int.
    if ((grid.elementBytes == 1 || type == Float) && block.input_size / grid.elementBytes > INT32_MAX / 8)
      throw Unsupported("LERC takes fewer than 2^28 bytes or floats at once");
    // LERC clears all the room that it is given.
    const size_t room = std::min(block.output_capacity, bound(block.input_size));
    unsigned written = 0;
    require(lerc_encode(block.input, type, depthOf(grid, type), grid.width, grid.rows, 1, 0, nullptr, 0.0,
                        block.output, room, &written) == 0,
            "LERC could not compress the block");
    return written;
  }

  static size_t decompress(const Block& block) {
    const NumberGrid grid = gridOf(block.output_capacity, block.shape);
    unsigned versionAndType[2]{};
    require(lerc_getBlobInfo(block.input, block.input_size, versionAndType, nullptr, 2, 0) == 0,
            "damaged LERC blob");
    const Type floatType = grid.elementBytes == 8 ? Double : Float;
    const Type type = grid.elementBytes >= 4 && versionAndType[1] == floatType
                          ? floatType
                          : integerTypeOf(block.shape, grid);
    require(lerc_decode(block.input, block.input_size, 0, nullptr, depthOf(grid, type), grid.width, grid.rows,
                        1, type, block.output) == 0,
            "damaged LERC blob");
    return grid.bytes();
  }
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<WithRemainder<Lerc>>({
      .library = "lerc",
      .version = dotted(LERC_VERSION_MAJOR, LERC_VERSION_MINOR, LERC_VERSION_PATCH),
      .summary = "LERC 2; rows of 64 bytes by default, remainder stored; floats with NaN, infinity or -0 go "
                 "as integers",
      .family = family::numeric,
      .marker = 32,
      .roughSpeed = {40},
      .maxInput = 1ULL << 30,  // A blob's size is a signed 32-bit number.
      .elementTypes = integersTo32Bits | elementSet(PACKSCOPE_FLOAT32, PACKSCOPE_FLOAT64),
      .flags = PACKSCOPE_VERSION_FROM_BUILD,
  });
}
