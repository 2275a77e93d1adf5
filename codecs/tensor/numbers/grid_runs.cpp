// Takes the grid of a few floats, and follows it both ways. SPDX-License-Identifier: MIT
#include "codecs/tensor/numbers/grid_runs.h"

#include "codecs/tensor/numbers/floats.h"
#include "codecs/tensor/numbers/grid_search.h"
#include "codecs/tensor/statistics.h"

namespace packscope::tensor {
namespace {

constexpr size_t window = 2048, shortestRun = 1024;

std::optional<Grid> gridOf(Elements floats) {
  const RatedGrid found = findGrid(Survey(floats), 0, {});
  return found.gain > static_cast<int32_t>(2 * bit) ? std::optional(found.grid) : std::nullopt;
}

template <class Format>
class GridRun {
 public:
  GridRun(Elements floats, const Grid& grid)
      : floats_(floats),
        offset_(grid.offset),
        spacing_(grid.spacing()),
        perStep_(1 / spacing_),
        slack_(spacing_ / 128 + std::abs(offset_) * epsilon) {}

  // The last place on the grid, going towards `limit`. A few floats off it do not count.
  size_t last(size_t good, size_t limit) const {
    constexpr size_t step = 256, group = 6;
    const auto towards = [&](size_t from, size_t by) {
      return limit > from ? std::min(limit, from + by) : from - std::min(by, from - limit);
    };
    for (size_t place = good, misses = 0; place != limit && misses < 2;) {
      place = towards(place, step);
      const size_t first = std::min(place, floats_.count - group);
      size_t off = 0, on = 0;
      for (size_t i = first; i < first + group; ++i) {
        if (tells(i)) ++(isOn(i) ? on : off);
      }
      if (off > 1 && off >= on) ++misses;
      if ((on > 1 && !off) || (place == limit && !misses)) good = place, misses = 0;
    }
    while (good != limit && (!tells(towards(good, 1)) || isOn(towards(good, 1)))) good = towards(good, 1);
    return good;
  }

 private:
  using Bits = typename Format::Bits;
  static constexpr double epsilon = 2.0 / (uint64_t{1} << Format::mantissaBits);

  Bits bitsAt(size_t place) const { return load<Bits>(floats_.bytes + place * sizeof(Bits)); }
  // Fill values are on no grid.
  bool tells(size_t place) const {
    const Bits bits = bitsAt(place);
    return bits && Format::isFinite(bits) && (place == 0 || bits != bitsAt(place - 1)) &&
           (place + 1 == floats_.count || bits != bitsAt(place + 1));
  }
  bool isOn(size_t place) const {
    const double value = Format::valueOf(bitsAt(place)), steps = (value - offset_) * perStep_;
    return std::abs(steps - (steps + 0x1.8p52 - 0x1.8p52)) * spacing_ <= slack_ + std::abs(value) * epsilon;
  }

  Elements floats_;
  double offset_, spacing_, perStep_, slack_;
};

template <class Format>
std::vector<size_t> changesAs(Elements floats) {
  const size_t last = floats.count - 1;
  const auto windowAt = [&](size_t from) {
    return Elements{floats.bytes + from * floats.type.width, window, floats.type};
  };
  // Grids whose offsets differ may still share a much finer one.
  if (const auto shared = gridOf(floats); shared && GridRun<Format>(floats, *shared).last(0, last) == last) {
    const auto own = gridOf(windowAt((floats.count - window) * 5 / 11));
    if (!own || own->spacing() <= 4 * shared->spacing()) return {};
  }
  struct Run {
    size_t begin, end;
    double spacing;
  };
  std::vector<Run> runs;
  for (size_t from = 0, skip = window; from + window <= floats.count;) {
    if (const auto grid = gridOf(windowAt(from))) {
      const GridRun<Format> run(floats, *grid);
      const size_t middle = from + window / 2;
      Run found{run.last(middle, runs.empty() ? 0 : runs.back().begin), run.last(middle, last) + 1,
                grid->spacing()};
      if (found.end - std::max(found.begin, runs.empty() ? 0 : runs.back().end) >= shortestRun) {
        // A few values may have suggested too coarse a grid.
        if (!runs.empty() && found.begin == runs.back().begin &&
            (runs.back().spacing <= 4 * found.spacing || runs.back().end - found.begin < 2 * window))
          runs.pop_back();
        if (!runs.empty()) found.begin = std::max(found.begin, runs.back().end);
        runs.push_back(found);
        from = found.end;
        skip = window / 2;
        continue;
      }
    }
    from += skip;
    skip *= 3;
  }

  std::vector<size_t> changes;
  for (const Run& run : runs) {
    for (const size_t place : {run.begin, run.end}) {
      if (place >= (changes.empty() ? 0 : changes.back()) + 64 && place + 64 <= floats.count)
        changes.push_back(place);
    }
  }
  return changes;
}

}  // namespace

std::vector<size_t> changesOfGrid(Elements floats) {
  if (floats.type.kind != Kind::Float || floats.type.width < 4 || floats.count < 2 * window) return {};
  return floats.type.width == 4 ? changesAs<FloatFormat<uint32_t, 23>>(floats)
                                : changesAs<FloatFormat<uint64_t, 52>>(floats);
}

}  // namespace packscope::tensor
