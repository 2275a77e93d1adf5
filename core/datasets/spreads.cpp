#include "core/datasets/spreads.h"

#include <fmt/format.h>

#include "codecs/filters/floats.h"
#include "core/base/text.h"
#include "core/os/memory.h"
#include "core/os/parallel.h"

namespace packscope {
namespace {

// A small whole number, such as a size or a count, reads as a float too tiny to be a measurement.
bool startsWithCounts(packscope_element element, std::string_view start) {
  return element != PACKSCOPE_FLOAT16 && filters::withFormatOf(element, [&]<class Format>(Format) {
           for (size_t i = 0; i < std::min<size_t>(start.size() / Format::bytes, 8); ++i) {
             const auto bits = Format::at(reinterpret_cast<const uint8_t*>(start.data()), i);
             if (bits != 0 && bits >> Format::mantissaBits == 0) return true;
           }
           return false;
         });
}

// Floats can look like letters too, but then their top bytes hardly differ.
bool startsWithText(packscope_element element, std::string_view start) {
  constexpr size_t letters = 32;
  if (start.size() < letters) return false;
  std::string tops;
  for (size_t i = 1; i <= letters; ++i) {
    const unsigned char letter = start[i - 1];
    if (!std::isprint(letter) && !std::isspace(letter)) return false;
    if (i % bytesOf(element) == 0) tops += static_cast<char>(letter);
  }
  return std::ranges::max(tops) - std::ranges::min(tops) > 16;
}

// For files without attributes, such as an .npz.
bool isNamedLikeCoordinate(const std::string& path) {
  static const std::set<std::string> names{"lat",  "lats",  "latitude",  "nav_lat",   "xlat",
                                           "lon",  "lons",  "longitude", "nav_lon",   "xlong",
                                           "time", "times", "timestamp", "timestamps"};
  const std::string name = lowercase(path.substr(path.rfind('/') + 1));
  return names.contains(name) || name.ends_with("_bnds") || name.ends_with("_bounds");
}

// Returns whether it has floats that a bound could touch.
bool vet(DatasetItem& item, const FoundItem& found) {
  if (!isFloat(elementOfType(item.type))) return false;
  if (isNamedLikeCoordinate(item.name)) item.meaning.role = Meaning::Role::Coordinate;
  if (!found.origin.format)
    item.whyNotFloats = whyNotPlainFloats(item.type, found.origin.file->start(signatureBytes), item.bytes);
  return item.whyNotFloats.empty();
}

void takeWithoutPadding(const DatasetItem& item, std::span<const uint8_t> bytes,
                        filters::SpreadFinder& finder) {
  if (!item.isPadded) return finder.take(bytes);
  const auto inCOrder = [&](const Dimensions& size) {
    return Box::whole(item.isFortranOrder ? Dimensions(size.rbegin(), size.rend()) : size);
  };
  const Box cell = inCOrder(item.cell);
  for (const Box& box : item.boxes) {
    forEachCell(box, item.cell, [&](const Dimensions& /*position*/, const Box& held) {
      forEachRun(inCOrder(held.size), cell, cell, [&](uint64_t from, uint64_t /*to*/, uint64_t count) {
        finder.take(bytes.subspan(from * item.elementBytes, count * item.elementBytes));
      });
      bytes = bytes.subspan(cell.count() * item.elementBytes);
    });
  }
}

}  // namespace

filters::SpreadFinder spreadFinderFor(const Item& item) {
  std::vector<double> missing = item.meaning.missing;
  if (item.fill.size() == bytesOfType(item.type))
    missing.push_back(valueOfElement(item.type, reinterpret_cast<const uint8_t*>(item.fill.data())));
  return filters::SpreadFinder(elementOfType(item.type), std::move(missing), item.meaning.lowestValid,
                               item.meaning.highestValid);
}

std::string whyNotPlainFloats(std::string_view type, std::string_view start, std::optional<uint64_t> bytes) {
  const packscope_element element = elementOfType(type);
  if (const Format* format = formatOfFile("", start))
    return fmt::format("it is {}, whose header is not {}", format->title, type);
  if (bytes && *bytes % bytesOf(element) != 0)
    return fmt::format("its {} bytes are no whole number of {}", formatCount(*bytes), type);
  if (startsWithCounts(element, start) || startsWithText(element, start))
    return fmt::format("it starts with what looks like a header, not with {}", type);
  return {};
}

void findSpreads(Dataset& dataset, const Contents& contents, const TimeSlot& time) {
  std::vector<std::pair<DatasetItem*, uint64_t>> floats;
  uint64_t offset = 0;
  for (DatasetItem& item : dataset.items) {
    if (item.messages && vet(item, contents.items[item.index])) floats.emplace_back(&item, offset);
    offset += item.measuredBytes;
  }
  if (floats.empty()) return;
  const Mapping measured = Mapping::readOnly(dataset.open(), dataset.measuredBytes);
  uint64_t bytes = 0;
  for (const auto& one : floats) bytes += one.first->measuredBytes;
  Forecast forecast(time, bytes);
  inParallel(floats.size(), [&](size_t i) {
    const auto [item, start] = floats[i];
    filters::SpreadFinder finder = spreadFinderFor(*item);
    takeWithoutPadding(*item, measured.bytes().subspan(start, item->measuredBytes), finder);
    item->spread = finder.spread();
    forecast.noteDone(item->measuredBytes);
  });
}

DatasetItem asBoundsSeeIt(const FoundItem& found) {
  DatasetItem item{found};
  vet(item, found);
  return item;
}

DatasetItem withSpread(const FoundItem& found, ItemReader& reader) {
  DatasetItem item{found};
  if (!vet(item, found)) return item;
  filters::SpreadFinder finder = spreadFinderFor(item);
  const Dimensions grid = item.grid();
  const Dimensions chunk = found.storedChunk.empty() ? Dimensions(grid.size(), 1) : found.storedChunk;
  std::vector<uint8_t> bytes;
  for (const Box& written : found.writtenBoxes()) {
    forEachCell(written, joinedCells(grid, chunk, pieceBytes / item.gridUnitBytes()),
                [&](const Dimensions& /*position*/, const Box& part) {
                  bytes.resize(part.count() * item.gridUnitBytes());
                  reader.read(found, part, bytes);
                  finder.take(bytes);
                });
  }
  item.spread = finder.spread();
  return item;
}

}  // namespace packscope
