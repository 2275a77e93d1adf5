#include "core/analysis/coordinates.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/calendar.h"
#include "core/reading/item_reader.h"

namespace packscope {
namespace {

constexpr uint64_t mostCoordinates = uint64_t{1} << 21;

const FoundItem* numbersNamed(const Contents& contents, const std::string& name) {
  if (name.empty()) return nullptr;
  const auto found = std::ranges::find(contents.items, name, &Item::name);
  return found != contents.items.end() && found->problem.empty() && found->elementBytes > 0 &&
                 found->elementBytes == bytesOfType(found->type)
             ? &*found
             : nullptr;
}

std::vector<double> coordinatesIn(const FoundItem& item, const Box& box, ItemReader& reader) {
  std::vector<uint8_t> bytes(box.count() * item.elementBytes);
  reader.read(item, item.onGrid(box), bytes);
  std::vector<double> values;
  for (size_t i = 0; i < bytes.size(); i += item.elementBytes)
    values.push_back(item.packing.unpacked(item.valueOf(&bytes[i])));
  return values;
}

bool areInOrder(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e300; }) &&
         (std::ranges::adjacent_find(values, std::greater_equal()) == values.end() ||
          std::ranges::adjacent_find(values, std::less_equal()) == values.end());
}

// A swath or a curved grid has a latitude for each cell. The side along which it changes more stands upright.
void headNorth(const FoundItem& latitudes, SliceAxis& rows, SliceAxis& columns, ItemReader& reader) {
  const Dimensions& size = latitudes.dimensions;
  const auto riseAlong = [&](size_t side) {
    Box line{{size[0] / 2, size[1] / 2}, {1, 1}};
    line.start[side] = 0;
    line.size[side] = std::min(size[side], mostCoordinates);
    std::vector<double> values = coordinatesIn(latitudes, line, reader);
    std::erase_if(values, [](double value) { return !(std::abs(value) <= 90); });
    return values.empty() ? 0 : (values.back() - values[0]) / static_cast<double>(values.size());
  };
  const double down = riseAlong(0);
  const double across = riseAlong(1);
  const bool isDown = std::abs(down) >= std::abs(across);
  SliceAxis& upright = isDown ? rows : columns;
  const bool falls = !upright.values.empty() && upright.values.back() < upright.values[0];
  if (const double rise = isDown ? down : across; rise != 0)
    upright.heading = (rise < 0) == falls ? ItemAxis::Heading::North : ItemAxis::Heading::South;
}

}  // namespace

std::vector<SliceAxis> axesAlong(const Contents& contents, const FoundItem& item, const Box& box) {
  std::vector<SliceAxis> axes;
  ItemReader reader(contents);
  for (size_t i = 0; i < box.size.size(); ++i) {
    const ItemAxis told = item.axes.size() == box.size.size() ? item.axes[i] : ItemAxis();
    SliceAxis& axis = axes.emplace_back(SliceAxis{i, told.name, told.unit, {}, told.heading});
    if (box.size[i] > mostCoordinates) continue;
    for (uint64_t at = 0; told.step != 0 && at < box.size[i]; ++at)
      axis.values.push_back(told.first + told.step * static_cast<double>(box.start[i] + at));
    const FoundItem* along = numbersNamed(contents, told.coordinate);
    try {
      if (along && along->dimensions == Dimensions{item.dimensions[i]})
        axis.values = coordinatesIn(*along, {{box.start[i]}, {box.size[i]}}, reader);
      if (!areInOrder(axis.values)) axis.values.clear();
      if (axis.values.empty() && along) axis.heading = ItemAxis::Heading::Unknown;
      if (const FoundItem* latitudes = numbersNamed(contents, told.latitudes);
          latitudes && i > 0 &&
          latitudes->dimensions == Dimensions{item.dimensions[i - 1], item.dimensions[i]})
        headNorth(*latitudes, axes[i - 1], axis, reader);
    } catch (const Error&) {
      // The array itself is still worth seeing.
    }
  }
  return axes;
}

int digitsToTell(double one, double other, double steps) {
  const double size = std::max(std::abs(one), std::abs(other));
  const double needed = one == other ? 7 : 1 + std::log10(size / std::abs(other - one) * steps);
  const double whole = size >= 1 && size < 1e10 ? std::log10(size) + 1 : 0;  // Shorter than an exponent.
  return std::max(static_cast<int>(std::ceil(std::clamp(needed, 3.0, 17.0))), static_cast<int>(whole));
}

std::string titleOf(const SliceAxis& axis) {
  if (axis.values.empty()) return axis.name.empty() ? "" : axis.name + " (index)";
  return axis.name.empty() || axis.unit.empty() ? axis.name + axis.unit : axis.name + " (" + axis.unit + ')';
}

std::string placeAlong(const SliceAxis& axis, uint64_t element, uint64_t index) {
  if (axis.values.empty()) return fmt::format("{}[{}]", axis.name, index);
  if (const auto date = dateOf(axis.values[element], axis.unit)) return axis.name + " = " + *date;
  const int digits =
      digitsToTell(axis.values[0], axis.values.back(), static_cast<double>(axis.values.size()));
  // One such as "hybrid_sigma_pressure" is too long for a title.
  const bool hasUnit = !axis.unit.empty() && axis.unit.size() <= 12;
  return fmt::format("{} = {:.{}g}{}{}", axis.name, axis.values[element], digits,
                     hasUnit && !axis.unit.starts_with("°") ? " " : "", hasUnit ? axis.unit : "");
}

}  // namespace packscope
