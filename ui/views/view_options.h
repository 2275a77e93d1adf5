#pragma once

#include <QSet>

#include "core/analysis/error_sweep.h"
#include "core/analysis/shortlist.h"
#include "core/explain/data_focus.h"
#include "core/transfer/route.h"
#include "ui/charts/figure.h"

namespace packscope {

struct Zoom {
  unsigned panel;
  Interval x;
  Interval y;

  bool fits(const Figure& figure) const;
  bool operator==(const Zoom&) const = default;
};

// A zoom that fits no panel is left out.
Figure zoomed(Figure figure, const std::vector<Zoom>& zooms);

struct LabelMove {
  std::string name;
  unsigned panel;
  QPointF offset;  // As in Plot::movedLabels.

  bool operator==(const LabelMove&) const = default;
};

using NewName = std::pair<std::string, std::string>;  // The old one first.

// What is done to a figure once its view has drawn it. Panels are counted from 1.
struct FigureEdits {
  std::vector<Zoom> zooms{};
  unsigned panel = 0;                  // 0 for all or, on a slide, for the main one.
  std::optional<std::string> title{};  // By default, these are as the preset has them.
  std::optional<bool> hasCaption{};
  std::vector<NewName> labels{};
  std::vector<LabelMove> moves{};
};

// Before a codec's name, it stands for the one configuration that goes by that name too.
constexpr const char* plainPrefix = "plain ";

// Whether `hidden` has that name, or what comes before its colon.
bool isHidden(const QSet<QString>& hidden, const QString& name);
// Whether it has its codec, its configuration or, for a lossy one, that word.
bool isHidden(const QSet<QString>& hidden, const RowKey& row);

// All that decides what a figure shows of a run. A page's controls set it, and so do the flags of `plot`.
// Each view reads the fields that it has a use for.
struct ViewOptions {
  std::string view{};
  std::vector<std::string> datasets{};
  std::vector<NewName> newNames{};
  std::optional<uint64_t> chunkBytes{};
  ErrorBound bound{};
  QSet<QString> hiddenNames{};  // Of codecs and whatever else a figure names. In lower case.
  Shortlist shortlist{};
  Route route{};
  std::vector<std::string> links{};  // By name, for a transfer figure to mark beside the route's.

  std::optional<Metric> x{};
  Metric y = Metric::Ratio;
  std::optional<bool> xLogarithmic{};  // By default, whichever suits the metric and the rows.
  std::optional<bool> yLogarithmic{};
  bool bothSpeeds = false;
  bool total = false;
  bool frontierOnly = false;
  bool everyLevel = false;
  bool showTime = false;
  ErrorMeasure errorMeasure = ErrorMeasure::Bound;
  std::string codec{};
  std::string minus{};  // The configuration whose costs are subtracted from that one's.
  DataFocus focus{};
  int latticeSide = 256;
  int gpus = 8;
  bool byLattice = false;
  std::optional<double> linesPerSecond{};  // By default, the run's.

  bool dark = false;
  bool gray = false;
  FigureEdits edits{};

  Metric xMetric() const { return x.value_or(Metric::CompressSpeed); }
  std::vector<Metric> xMetrics() const;
  Shortlist fullShortlist() const;  // With the frontiers of the chosen axes.
  bool needsLinkTimes() const;
  const Theme& theme() const { return gray ? Theme::grayscale() : dark ? Theme::dark() : Theme::light(); }
};

}  // namespace packscope
