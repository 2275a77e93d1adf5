#pragma once

#include "core/analysis/metric.h"
#include "core/base/table.h"

namespace packscope {

// Which codec is best on which dataset. memcpy does not compete.
struct HeatMap {
  struct Entry {
    Result result;
    double shareOfBest = 0;  // Within its column; 0 if it has no figure.
    bool wins = false;       // Alone, or in a tie.
  };
  struct Line {
    std::string name;
    std::vector<std::optional<Entry>> entries;  // One for each column.
  };

  // With `byCodec`, a line is a codec at whichever level and setting is best on each dataset.
  HeatMap(const std::vector<Result>& results, Metric metric, bool byCodec);

  std::string verdict() const;
  // A row for each entry.
  Table table() const;
  // Laid out as the map is.
  Table readableTable() const;
  // The entry's figure, rounded and without its spread.
  std::string figureOf(const Entry& entry) const;

  Metric metric;
  bool hasChunkSizes;  // A dataset then has a column for each.
  std::vector<std::string> columns;
  std::vector<Line> lines;  // The best first.
};

}  // namespace packscope
