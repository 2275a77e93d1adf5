// Level 2 on an array of a known type: cuts it into parts. SPDX-License-Identifier: MIT
#include "codecs/tensor/part_encoder.h"
#include "codecs/tensor/tiles.h"

namespace packscope::tensor {
namespace {

constexpr size_t fewestInOwnGrid = 2048;

// How far back each dimension's neighbour lies. Without a shape, the data may still have channels.
std::vector<size_t> stridesOf(const Array& array, size_t count) {
  std::vector<size_t> strides{1};
  for (size_t i = array.dimensions.size(); i-- > 1;) {
    const uint64_t side = array.dimensions[i];
    if (side < 2) continue;
    if (side > std::min(count, mostNumbers) / 2 / strides.back()) break;
    strides.push_back(strides.back() * side);
  }
  if (array.dimensions.empty() && array.tolerance.bound == 0) return {1, 2, 3, 4};
  return strides;
}

struct Volume {
  size_t planes, rows, columns;
};

// The last three dimensions, if they are too large for a part and interpolation would want them all.
std::optional<Volume> smoothVolumeIn(const Array& array, const uint8_t* input, size_t size) {
  if (array.tolerance.bound == 0 || array.tolerance.isRewritable) return std::nullopt;
  std::vector<uint64_t> sides(array.dimensions.rbegin(), array.dimensions.rend());
  std::erase_if(sides, [](uint64_t side) { return side < 2; });
  constexpr size_t fewestPlanes = 8;
  const size_t count = size / array.type->width;
  if (sides.size() < 3 || sides[0] > mostNumbers / 256 || sides[1] > count / sides[0] / fewestPlanes)
    return std::nullopt;
  const size_t plane = sides[0] * sides[1], planes = std::min<uint64_t>(sides[2], count / plane);
  if (planes < fewestPlanes || planes * plane <= 4 * usualNumbers ||
      !isSmoothAcross({input, planes * plane, *array.type}, plane, array.tolerance.bound))
    return std::nullopt;
  return Volume{planes, sides[1], sides[0]};
}

class ArrayEncoder {
 public:
  ArrayEncoder(Workspace& workspace, const Array& array)
      : array_(array), parts_(workspace, workspace.partFinders, array.tolerance) {}

  // It keeps its habits from one call to the next. A tile is not cut again.
  uint8_t* encode(const uint8_t* input, size_t size, std::vector<size_t> strides, bool isTile,
                  uint8_t* output) {
    input_ = input;
    size_ = size;
    strides_ = std::move(strides);
    isTile_ = isTile;
    slicedUntil_ = 0;
    parts_.start(input, size, output);
    for (size_t from = 0; from < size_;) {
      const size_t to = endOfPartAt(from);
      parts_.addNumbers(from, {input + from, (to - from) / array_.type->width, *array_.type}, strides_,
                        isTile);
      from = to;
    }
    return parts_.finish();
  }

 private:
  size_t endOfPartAt(size_t from) {
    const size_t width = array_.type->width;
    const size_t length = partBytesFor(strides_.back(), width, array_.tolerance.bound > 0);
    size_t end = isTile_ ? size_ : endOfPart(from, length, size_, width);
    // Interpolation needs a box, which a chunk cut by its size is not.
    const auto beyond = std::ranges::upper_bound(strides_, (end - from) / width / 2);
    if (array_.tolerance.bound > 0 && beyond != strides_.begin()) end -= (end - from) % (beyond[-1] * width);
    if (from >= slicedUntil_) {
      slice_ = sliceWithOwnGrid({input_ + from, (end - from) / width, *array_.type}) * width;
      slicedUntil_ = end;
    }
    return slice_ ? std::min(from + slice_, slicedUntil_) : end;
  }

  // Weather data is packed level by level, each with an offset and a step of its own.
  size_t sliceWithOwnGrid(Elements part) const {
    const auto slice = std::ranges::lower_bound(strides_, fewestInOwnGrid);
    if (slice == strides_.end() || !part.type.isFloat() || part.count < 2 * *slice) return 0;
    const size_t middle = part.count / *slice / 2 * *slice;
    const RatedGrid own =
        findGrid(Survey({part.bytes + middle * part.type.width, *slice, part.type}), 0, array_.tolerance);
    constexpr int32_t worthIt = 2 * bit;
    if (own.isAllowed || own.gain <= worthIt) return 0;
    const Survey whole(part);
    const int32_t shared =
        std::max<int32_t>(findGrid(whole, 0, array_.tolerance).gain, whole.findOrdering().shift * bit);
    return own.gain > shared + worthIt ? *slice : 0;
  }

  const Array& array_;
  PartEncoder parts_;
  const uint8_t* input_ = nullptr;
  size_t size_ = 0;
  bool isTile_ = false;
  std::vector<size_t> strides_;
  size_t slice_ = 0;  // In bytes, if each is a part.
  size_t slicedUntil_ = 0;
};

}  // namespace

uint8_t* encodeArray(Workspace& workspace, const Array& array, const uint8_t* input, size_t size,
                     uint8_t* output) {
  if (!array.type) return encodePlain(workspace, input, size, output);
  ArrayEncoder encoder(workspace, array);
  const size_t width = array.type->width;
  const std::optional<Volume> volume = smoothVolumeIn(array, input, size);
  const size_t plane = volume ? volume->rows * volume->columns * width : 0;
  for (size_t done = 0; volume && size >= plane;) {
    const Tiling tiling = tilingFor(std::min(volume->planes - done % volume->planes, size / plane),
                                    volume->rows, volume->columns, width);
    const bool isCut = tiling.strip < plane;
    if (isCut)
      output = putVarint(putVarint(putHeader(output, Tag::of(tilesTag), tiling.planes * plane), plane),
                         tiling.strip);
    for (size_t start = 0; start < plane; start += tiling.strip) {
      const size_t bytes = tiling.sizeAt(start), strip = bytes / tiling.planes / width;
      if (isCut) tiling.gather(input, start, workspace.tile.reserve(bytes));
      const uint64_t sides[] = {tiling.planes, strip / volume->columns, volume->columns};
      output = encoder.encode(isCut ? workspace.tile.data() : input, bytes,
                              stridesOf({array.type, sides, array.tolerance}, bytes / width), true, output);
    }
    done += tiling.planes;
    input += tiling.planes * plane;
    size -= tiling.planes * plane;
  }
  return encoder.encode(input, size, stridesOf(array, size / width), false, output);
}

}  // namespace packscope::tensor
