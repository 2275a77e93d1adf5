#include "core/analysis/slice.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/reading/item_reader.h"

namespace packscope {

std::optional<std::pair<size_t, size_t>> Slice::axesOf(const Dimensions& dimensions) {
  for (const uint64_t shortest : {5, 2}) {
    std::vector<size_t> axes;
    for (size_t i = 0; i < dimensions.size(); ++i) {
      if (dimensions[i] >= shortest) axes.push_back(i);
    }
    if (axes.size() >= 2) return std::pair(axes[axes.size() - 2], axes.back());
  }
  return std::nullopt;
}

uint64_t Slice::planesOf(const Item& item) {
  const auto axes = axesOf(item.dimensions);
  if (!axes || item.elementBytes == 0 || item.elementBytes != bytesOfType(item.type)) return 0;
  return arrayBytes(item.dimensions, 1) / item.dimensions[axes->first] / item.dimensions[axes->second];
}

Slice::Slice(const Contents& contents, size_t index, uint64_t plane) : itemIndex(index), number(plane) {
  const FoundItem& item = contents.items.at(index);
  const auto [down, across] = axesOf(item.dimensions).value();
  Dimensions others = item.dimensions;
  others[down] = others[across] = 1;
  Box box{positionAt(number, others), Dimensions(others.size(), 1)};
  std::vector<std::string> indices;
  for (size_t i = 0; i < others.size(); ++i)
    indices.push_back(i == down || i == across ? ":" : std::to_string(box.start[i]));
  position = fmt::format("[{}]", fmt::join(indices, ", "));
  box.size[down] = height = std::min(item.dimensions[down], longestSide);
  box.size[across] = width = std::min(item.dimensions[across], longestSide);
  box.start[down] = top = (item.dimensions[down] - height) / 2;
  box.start[across] = left = (item.dimensions[across] - width) / 2;
  if (item.isFortranOrder) {
    std::ranges::reverse(box.start);
    std::ranges::reverse(box.size);
  }

  // One channel lies scattered, so the pixels are read whole.
  Box pixels = box;
  if (const Dimensions grid = item.grid(); box.size.back() == 1 && grid.back() <= 4) {
    pixels.start.back() = 0;
    pixels.size.back() = grid.back();
  }
  std::vector<uint8_t> whole(pixels.count() * item.elementBytes);
  std::vector<uint8_t> bytes(box.count() * item.elementBytes);
  ItemReader(contents).read(item, pixels, whole);
  copyPart(box, pixels, whole, box, bytes);
  takeValues(item, bytes);
}

void Slice::takeValues(const Item& item, std::span<const uint8_t> bytes) {
  std::vector<double> finite;
  for (uint64_t i = 0; i < height * width; ++i) {
    const uint8_t* element =
        &bytes[(item.isFortranOrder ? i % width * height + i / width : i) * item.elementBytes];
    // Zarr has a fill value for every array, and 0 is then mostly data.
    const double value = valueOfElement(item.type, element);
    const Meaning& meaning = item.meaning;
    const auto isSame = [&](double marker) {
      return static_cast<float>(marker) == static_cast<float>(value);
    };
    const bool isFill = value != 0 && (value < meaning.lowestValid || value > meaning.highestValid ||
                                       std::ranges::any_of(meaning.missing, isSame) ||
                                       (item.fill.size() == item.elementBytes &&
                                        std::memcmp(element, item.fill.data(), item.fill.size()) == 0));
    if (std::isfinite(values.emplace_back(isFill ? NAN : value))) finite.push_back(value);
  }
  if (finite.empty()) return;
  for (const auto& [end, rank] :
       {std::pair{&low, finite.size() / 100}, {&high, finite.size() - 1 - finite.size() / 100}}) {
    std::nth_element(finite.begin(), finite.begin() + static_cast<ptrdiff_t>(rank), finite.end());
    *end = finite[rank];
  }
}

}  // namespace packscope
