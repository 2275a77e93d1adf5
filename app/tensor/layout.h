#pragma once

#include "core/items/item.h"
#include "core/os/input_stream.h"

namespace packscope::pst {

// What the user says of the data. All may be empty.
struct Hints {
  std::string type;
  Dimensions shape;
  std::string fill;
};

// An input is a header, an array, and whatever follows. The first and last are plain bytes.
struct Layout {
  uint64_t headerBytes = 0;
  uint64_t arrayBytes = UINT64_MAX;  // That stands for all the rest.
  // One of plainTypes(), with the last dimension changing fastest, and its fill value little-endian.
  Item array{};
  size_t swappedWordBytes = 0;
  std::string contents = untyped;  // As the user knows it.
};

using Note = std::function<void(const std::string&)>;

// From an .npy's header, or else from the hints. It consumes nothing of the input.
Layout layoutOf(InputStream& input, const Hints& hints, const Note& note);

// The shape of the largest stack of whole planes, or else rows, that has at most so many elements.
Dimensions pieceShape(const Dimensions& dimensions, uint64_t mostElements);

}  // namespace packscope::pst
