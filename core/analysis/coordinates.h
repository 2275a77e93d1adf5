#pragma once

#include "core/analysis/slice.h"

// What an array's dimensions stand for.
namespace packscope {

// An axis for each dimension of a box, which is in the dimensions that users see. `item` is one of
// `contents`, and no box of another. Coordinates that cannot be read, or that neither rise nor fall, are left
// out.
std::vector<SliceAxis> axesAlong(const Contents& contents, const FoundItem& item, const Box& box);

// The significant digits that tell so many steps between two values apart.
int digitsToTell(double one, double other, double steps);

std::string titleOf(const SliceAxis& axis);  // "lat (°N)"
// "lev = 850 hPa" or, by that element's `index` in the file's array, "run[3]".
std::string placeAlong(const SliceAxis& axis, uint64_t element, uint64_t index);

}  // namespace packscope
