// Level 2: gives each part of an array to the numbers or to level 1. SPDX-License-Identifier: MIT
#include "codecs/tensor/tiles.h"
#include "codecs/tensor/workspace.h"

namespace packscope::tensor {
namespace {

constexpr size_t usualNumbers = blockBytes;  // Whose integers stay in the second cache.
constexpr size_t fewestNumbers = 64;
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
  if (!array.type || array.tolerance.bound == 0 || array.tolerance.isRewritable) return std::nullopt;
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
      : workspace_(workspace),
        array_(array),
        numbers_(workspace.numbers, workspace.planes, array.tolerance) {}

  // It keeps its habits from one call to the next. A tile is not cut again.
  uint8_t* encode(const uint8_t* input, size_t size, std::vector<size_t> strides, bool isTile,
                  uint8_t* output) {
    input_ = input;
    size_ = size;
    output_ = output;
    strides_ = std::move(strides);
    isTile_ = isTile;
    written_ = scanned_ = slicedUntil_ = 0;
    workspace_.repeats.reset(input_, size_);
    workspace_.scout.reset(input_, size_);
    for (size_t from = 0; from < size_;) {
      const size_t to = endOfPart(from);
      addPart(from, to);
      from = to;
    }
    flush(size_);
    return output_;
  }

 private:
  size_t endOfPart(size_t from) {
    if (!array_.type) return endAfter(from, 4 * usualNumbers);
    const size_t width = array_.type->width, slowest = strides_.back();
    // The first slice of a part has none before it.
    const size_t slices = std::max<size_t>(usualNumbers * (array_.tolerance.bound > 0 ? 4 : 1) / slowest, 16);
    size_t end = isTile_ ? size_ : endAfter(from, std::min(slices, mostNumbers / slowest) * slowest * width);
    // Interpolation needs a box, which a chunk cut by its size is not.
    const auto beyond = std::ranges::upper_bound(strides_, (end - from) / width / 2);
    if (array_.tolerance.bound > 0 && beyond != strides_.begin()) end -= (end - from) % (beyond[-1] * width);
    if (from >= slicedUntil_) {
      slice_ = sliceWithOwnGrid({input_ + from, (end - from) / width, *array_.type}) * width;
      slicedUntil_ = end;
    }
    return slice_ ? std::min(from + slice_, slicedUntil_) : end;
  }

  // A short rest is not worth a part of its own.
  size_t endAfter(size_t from, size_t length) const {
    const bool takesTheRest = size_ - from < length + length / 4 &&
                              size_ - from <= mostNumbers * array_.type.value_or(NumberType()).width;
    return takesTheRest ? size_ : std::min(size_, from + length);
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

  void addPart(size_t from, size_t to) {
    // What came back changed must not be copied from.
    const size_t origin = array_.tolerance.bound > 0 ? from : 0;
    if (origin) workspace_.scout.reset(input_ + origin, to - origin);
    workspace_.trial = workspace_.scout;
    const Forecast forecast = forecastBlocks(workspace_, workspace_.scout, from - origin, to - origin);

    const Tag tag = array_.type ? Tag{Treatment::Numbers, array_.type->width}
                                : Tag{Treatment::Numbers, forecast.tag.width, forecast.tag.lead};
    const NumberType type =
        array_.type.value_or(NumberType{tag.width < 4 ? Kind::Signed : Kind::Float, tag.width});
    const size_t count = (to - from - tag.lead) / tag.width;
    if (count < fewestNumbers || (!array_.type && forecast.usesLz)) return;

    const size_t expected = numbers_.plan({input_ + from + tag.lead, count, type}, strides_, isTile_);
    if (expected > (forecast.isRough ? to - from : forecast.bytes + forecast.bytes / 64)) return;
    const std::span<const uint8_t> body = numbers_.finish();
    // Level 1 is quicker to decode, so it wins a tie.
    const size_t bytes = body.size() + body.size() / 256 + 2 * widestElement;
    if (bytes >= to - from) return;
    const bool isInDoubt = forecast.bytes < (forecast.isRough ? 2 * bytes : bytes + bytes / 10);
    if (isInDoubt && (forecast.hasCopies || --trialsToSkip_ < 0)) {
      uint8_t* const trial = workspace_.trialOutput.reserve(packscope_tensor_bound(to - from));
      const size_t plain =
          encodeBlocks(workspace_, workspace_.trial, from - origin, to - origin, trial) - trial;
      trialsToSkip_ = plain > bytes + bytes / 4 ? 3 : 0;
      if (plain <= bytes && to - from == size_) {
        output_ = putBytes(output_, trial, plain);
        written_ = to;
      }
      if (plain <= bytes) return;
    }

    flush(from);
    const size_t tail = (to - from - tag.lead) % tag.width;
    output_ = putBytes(putHeader(output_, tag, to - from), input_ + from, tag.lead);
    output_ = putBytes(putBytes(output_, body.data(), body.size()), input_ + to - tail, tail);
    written_ = to;
  }

  // Parts that are left to level 1 go together, just as it would have taken them.
  void flush(size_t to) {
    if (written_ == to) return;
    RepeatFinder& repeats = workspace_.repeats;
    const size_t origin = array_.tolerance.bound > 0 ? written_ : 0;
    origin ? repeats.reset(input_ + origin, to - origin) : repeats.pass(scanned_, written_);
    output_ = encodeBlocks(workspace_, repeats, written_ - origin, to - origin, output_);
    scanned_ = written_ = to;
  }

  Workspace& workspace_;
  const Array& array_;
  const uint8_t* input_ = nullptr;
  size_t size_ = 0;
  uint8_t* output_ = nullptr;
  bool isTile_ = false;
  std::vector<size_t> strides_;
  NumbersEncoder numbers_;
  size_t written_ = 0;
  size_t scanned_ = 0;  // By level 1.
  size_t slice_ = 0;    // In bytes, if each is a part.
  size_t slicedUntil_ = 0;
  int trialsToSkip_ = 0;  // After level 1 lost one by far.
};

}  // namespace

uint8_t* encodeArray(Workspace& workspace, const Array& array, const uint8_t* input, size_t size,
                     uint8_t* output) {
  ArrayEncoder encoder(workspace, array);
  const size_t width = array.type.value_or(NumberType()).width;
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
