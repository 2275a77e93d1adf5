#pragma once

#include "core/runs/run.h"
#include "ui/parts/timeline_plot.h"
#include "ui/transfer/bandwidth_plot.h"

namespace packscope {

// One dataset on one route, worked out beside the GUI thread. The verdict, the charts, the table and the
// exports all come from this, so they cannot disagree.
struct TransferAnswer {
  struct Question {
    DatasetPtr dataset;
    uint64_t chunkBytes;  // If the run has no such rows, it is answered for its first size.
    Route route;
    std::vector<Link> links;
    std::string spec{};  // Of the lane to show; by default the best codec's.
  };

  // A glimpse replays a few stretches of a long trace, and has no timeline.
  enum class Depth { Glimpse, Whole };

  // An `earlier` glimpse lends its stretches, if they are the same.
  TransferAnswer(Question asked, Run run, Depth depth = Depth::Whole,
                 const TransferAnswer* earlier = nullptr);

  const Study& study() const { return swept->study; }
  const Lane& lane() const { return study().lanes[selected]; }

  Figure curves(bool showTime, const Theme& theme) const;
  Figure timelineOrWait(const Theme& theme) const;
  // For an export: those two, with the verdict and a caption.
  Figure joined(Figure curves, const Figure& lanes) const;

  Question question;
  std::unique_ptr<const SweptStudy> swept;
  size_t selected = 0;
  std::optional<Timeline> timeline;
  bool isEarly = false;
  QString verdict;
  QString notice;
  QString caption;
};

}  // namespace packscope
