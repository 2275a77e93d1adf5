#pragma once

#include "core/analysis/metric.h"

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
  // Of results with several error bounds it takes only the first, which is lossless if any is.
  HeatMap(const std::vector<Result>& results, Metric metric, bool byCodec);

  bool isBlank() const;

  struct Winner {
    std::string name;
    size_t wins;
  };
  // The lines that win any column, those with most wins first.
  std::vector<Winner> winners() const;

  Metric metric;
  bool hasChunkSizes;  // A dataset then has a column for each.
  std::vector<RowKey> columns;
  std::vector<Line> lines;                  // The best first.
  std::optional<Winner> winnerWithoutOurs;  // If any column's needs our code.
};

}  // namespace packscope
