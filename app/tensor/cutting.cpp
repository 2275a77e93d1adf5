#include "app/tensor/cutting.h"

#include <algorithm>

#include "codecs/tensor/repeats.h"
#include "codecs/tensor/tiles.h"
#include "readers/support/pst_container.h"

namespace packscope::pst {
namespace {

constexpr size_t mostTensorsInBatch = 16384;  // So that a piece's extents fit in its record.

// The shape of the largest stack of whole planes, or else rows, that has at most so many elements.
Dimensions pieceShape(const Dimensions& dimensions, uint64_t mostElements) {
  Dimensions shape;
  for (auto side = dimensions.rbegin(); side != dimensions.rend(); ++side) {
    shape.insert(shape.begin(), std::min(*side, mostElements));
    if (*side > mostElements) break;
    mostElements /= *side;
  }
  return shape.empty() ? Dimensions{mostElements} : shape;
}

// Within a bound, a smooth volume is interpolated across its planes. So a piece is as deep as a tile.
uint64_t elementsOfDeepPiece(Dimensions sides, size_t elementBytes) {
  constexpr uint64_t fewestPlanes = 8, mostColumns = 8192;
  std::erase(sides, 1);
  if (sides.size() < 3) return 0;
  const uint64_t planes = sides.end()[-3], rows = sides.end()[-2], columns = sides.end()[-1];
  const uint64_t most = largestPieceBytes / elementBytes / (rows * columns);
  if (columns > mostColumns || std::min(planes, most) < fewestPlanes) return 0;
  return std::min(tensor::tilingFor(planes, rows, columns, elementBytes).planes, most) * rows * columns;
}

// A stream of its own costs a small tensor more than its own codes save. A tiny one joins any type.
bool joins(const Piece& earlier, const Piece& piece, bool followsSmall) {
  constexpr size_t smallBytes = 16 * KiB, tinyBytes = KiB;
  if (!followsSmall || piece.isLossy || !piece.array || piece.array->bytes >= smallBytes) return false;
  return earlier.array->type == piece.array->type || !earlier.isTyped ||
         std::min(earlier.bytes, piece.bytes) < tinyBytes;
}

}  // namespace

Piece Cutter::firstPieceOf(Layout::Array& array) const {
  const size_t elementBytes = bytesOf(elementOfType(array.type));
  Piece piece{array.offset, 0, &array, {}, bound_ && bound_.askedOf(array), array.type != untyped};
  const uint64_t deep = piece.isLossy ? elementsOfDeepPiece(array.dimensions, elementBytes) : 0;
  piece.shape = pieceShape(keepsRows_ ? array.dimensions : Dimensions(),
                           std::max(deep, usualPieceBytes / elementBytes));
  piece.bytes = std::min(arrayBytes(piece.shape, elementBytes), array.bytes);
  return piece;
}

size_t Cutter::largestPiece() const {
  size_t largest = usualPieceBytes;
  for (Layout::Array& array : layout_.arrays) {
    if (array.bytes > largest) largest = std::max(largest, firstPieceOf(array).bytes);
  }
  return largest;
}

Piece Cutter::nextPiece() const {
  if (array_ == layout_.arrays.size()) return {offset_, usualPieceBytes};
  Layout::Array& array = layout_.arrays[array_];
  if (offset_ < array.offset) return {offset_, std::min<uint64_t>(array.offset - offset_, usualPieceBytes)};
  Piece piece = firstPieceOf(array);
  piece.offset = offset_;
  piece.bytes = std::min(piece.bytes, array.bytes - (offset_ - array.offset));
  return piece;
}

std::vector<Piece> Cutter::nextBatch() {
  std::vector<Piece> batch;
  bool followsSmall = false;
  for (size_t tensors = 0, room = usualPieceBytes; tensors < mostTensorsInBatch; ++tensors) {
    Piece piece = nextPiece();
    const bool fillsIt = piece.bytes >= room || piece.isPartOfLossyArray();
    if (!batch.empty() && (piece.bytes > room || piece.isPartOfLossyArray())) {
      const size_t unit =
          piece.array ? std::max(bytesOf(elementOfType(piece.array->type)), piece.array->swappedWordBytes)
                      : 1;
      if ((keepsRows_ && piece.array) || room < unit) break;
      piece.bytes = room / unit * unit;
    }
    offset_ += piece.bytes;
    room -= std::min(room, piece.bytes);
    if (piece.array && offset_ - piece.array->offset == piece.array->bytes) ++array_;

    if (!batch.empty() && joins(batch.back(), piece, followsSmall)) {
      Piece& joined = batch.back();
      joined.isTyped &= joined.array->type == piece.array->type;
      joined.bytes += piece.bytes;
      joined.shape.clear();
    } else if (piece.bytes > 0) {
      followsSmall = layout_.hasTensors && joins(piece, piece, true);
      batch.push_back(std::move(piece));
    }
    if (fillsIt) break;
  }
  return batch;
}

std::vector<Piece> cutForCache(const std::vector<Piece>& pieces) {
  std::vector<Piece> parts;
  for (Piece rest : pieces) {
    const size_t unit = rest.elementBytes();
    while (rest.bytes > 0) {
      const size_t room = (cachedPieceBytes - rest.offset % cachedPieceBytes + unit - 1) / unit * unit;
      const size_t bytes = parts.emplace_back(rest).bytes = std::min(rest.bytes, room);
      rest.offset += bytes;
      rest.bytes -= bytes;
    }
  }
  return parts;
}

bool repeatsAcrossCuts(std::span<const uint8_t> bytes, uint64_t offset) {
  if (bytes.size() <= cachedPieceBytes) return false;
  tensor::RepeatFinder finder;
  finder.reset(bytes.data(), bytes.size());
  for (size_t from = 0; from < bytes.size();) {
    const tensor::Repeats found = finder.scan(from, bytes.size());
    from = found.start + found.length;
    if (found.length &&
        (offset + found.start - found.distance) / cachedPieceBytes != (offset + from - 1) / cachedPieceBytes)
      return true;
  }
  return false;
}

}  // namespace packscope::pst
