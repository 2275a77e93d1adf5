#include "core/datasets/selection.h"

#include <fnmatch.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/base/text.h"
#include "core/reading/cropping.h"

namespace packscope {
namespace {

SelectedItems within(const SelectedItems& before, const Region& region, ItemReader* reader) try {
  SelectedItems part{cropContents(before.contents, before.chosen, region, reader), {}};
  part.chosen.resize(part.contents->items.size());
  std::iota(part.chosen.begin(), part.chosen.end(), 0);
  return part;
} catch (const Error& failure) {
  throw Error("{}: {}", before.contents->path.string(), failure.what());
}

// The same bytes, counted through the `kept` items alone.
Region stretchAmong(const SelectedItems& all, const Region& stretch, const std::set<std::string>& kept) {
  Region among = Region::ofBytes(0, 0);
  uint64_t passed = 0;
  uint64_t keptBytes = 0;
  for (const size_t index : all.chosen) {
    const Item& item = all.contents->items[index];
    if (kept.contains(item.name)) {
      among.startByte += std::min(std::max(stretch.startByte, passed) - passed, item.bytes);
      among.endByte += std::min(std::max(stretch.endByte, passed) - passed, item.bytes);
      keptBytes += item.bytes;
    }
    passed += item.bytes;
  }
  return among == Region::ofBytes(0, keptBytes) ? Region() : among;
}

}  // namespace

std::vector<size_t> selectItems(const Contents& contents, const std::vector<std::string>& patterns) {
  const std::vector<FoundItem>& items = contents.items;
  // A part may name thousands of items one by one.
  const std::set<std::string_view> asTyped(patterns.begin(), patterns.end());
  std::vector<std::string> globs = patterns;
  std::erase_if(globs,
                [](const std::string& text) { return !text.starts_with('/') && patternFor(text) == text; });
  std::vector<size_t> chosen;
  for (size_t i = 0; i < items.size(); ++i) {
    // HDF5's users write a path with a slash in front.
    const auto matches = [&name = items[i].name](const std::string& pattern) {
      return fnmatch(pattern.c_str() + (pattern.starts_with('/') && !name.starts_with('/')), name.c_str(),
                     0) == 0;
    };
    if (patterns.empty() || asTyped.contains(items[i].name) || std::ranges::any_of(globs, matches))
      chosen.push_back(i);
  }
  if (!chosen.empty() || items.empty()) return chosen;
  std::vector<std::string> names;
  for (const Item& item : items) names.push_back(item.name);
  throw Error("{}: no item matches '{}'; it has {}", contents.path.string(), patterns[0],
              firstFew(std::move(names), ", ", 8));
}

std::string patternFor(std::string_view name) {
  std::string pattern;
  for (const char letter : name) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

SelectedItems selectPart(const ContentsPtr& listed, const Reading& reading, const ReaderLimits& limits) {
  SelectedItems part{listed, selectItems(*listed, reading.patterns)};
  ItemReader reader(*listed, limits);
  for (const Region& region : reading.regions) {
    if (!part.chosen.empty() && !region.isAll()) part = within(part, region, &reader);
  }
  return part;
}

Reading withOnlyItems(const ContentsPtr& listed, Reading reading, std::vector<std::string> patterns) {
  std::vector<SelectedItems> steps{{listed, selectItems(*listed, reading.patterns)}};
  for (const Region& region : reading.regions) steps.push_back(within(steps.back(), region, nullptr));
  std::set<std::string> matching;
  for (const size_t index : selectItems(*listed, patterns)) matching.insert(listed->items[index].name);
  std::set<std::string> kept;
  for (const size_t index : steps.back().chosen) {
    if (const std::string& name = steps.back().contents->items[index].name; matching.contains(name))
      kept.insert(name);
  }
  if (kept.empty()) throw Error("{}: no item of that part matches '{}'", listed->path.string(), patterns[0]);
  if (kept.size() == steps.back().chosen.size()) return reading;

  if (kept != matching) {
    patterns.clear();
    std::ranges::transform(kept, std::back_inserter(patterns), patternFor);
  }
  std::ranges::sort(patterns);
  reading.patterns = std::move(patterns);
  for (size_t i = 0; i < reading.regions.size(); ++i) {
    if (Region& region = reading.regions[i]; !region.isBox()) region = stretchAmong(steps[i], region, kept);
  }
  std::erase(reading.regions, Region());
  return reading;
}

}  // namespace packscope
