#pragma once

#include <optional>

#include "app/tensor/layout.h"
#include "core/results/error_bound.h"

namespace packscope::pst {

// What becomes one stream.
struct Piece {
  uint64_t offset = 0;  // In the input.
  size_t bytes = 0;
  Layout::Array* array = nullptr;  // The first of them, if it joins small tensors. Null for plain bytes.
  Dimensions shape{};              // Of a full piece of its array, unless it joins several.
  bool isLossy = false;
  bool isTyped = false;

  size_t elementBytes() const { return isTyped ? bytesOf(elementOfType(array->type)) : 1; }
  // Then no other piece is in its batch.
  bool isPartOfLossyArray() const { return isLossy && bytes < array->bytes; }
};

// Cuts an input into batches of pieces, by its layout alone, so that threads have no say in the bytes.
class Cutter {
 public:
  // Both have to outlive it. Without `keepsRows`, batches end at multiples of their size in the file, where
  // writing it back is quickest.
  Cutter(Layout& layout, const ErrorBound& bound, bool keepsRows)
      : layout_(layout), bound_(bound), keepsRows_(keepsRows) {}

  size_t largestPiece() const;
  // Plain bytes follow the last array without end.
  std::vector<Piece> nextBatch();

 private:
  // As much as it can be.
  Piece nextPiece() const;
  Piece firstPieceOf(Layout::Array& array) const;

  Layout& layout_;
  const ErrorBound& bound_;
  bool keepsRows_;
  size_t array_ = 0;
  uint64_t offset_ = 0;
};

// Cuts them again at the multiples of cachedPieceBytes.
std::vector<Piece> cutForCache(const std::vector<Piece>& pieces);
// Whether that would part a repeat from its source. The bytes start at `offset`.
bool repeatsAcrossCuts(std::span<const uint8_t> bytes, uint64_t offset);

}  // namespace packscope::pst
