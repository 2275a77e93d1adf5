#include "ui/transfer/transfer_answer.h"

#include <algorithm>

#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/support/text.h"

namespace packscope {

TransferAnswer::TransferAnswer(Question asked, Run run, Depth depth, const TransferAnswer* earlier)
    : question(std::move(asked)) {
  const auto& [dataset, wantedChunk, route, links, spec] = question;
  std::vector<Row>& rows = run.rows;
  std::erase_if(rows, [this](const Row& row) {
    return (row.dataset != question.dataset && row.dataset != question.route.farEnd) ||
           row.spec.isPlainCopy();
  });
  const bool hasSize = rows.empty() || std::ranges::count(rows, wantedChunk, &Row::chunkBytes) > 0;
  const uint64_t chunkBytes = hasSize ? wantedChunk : rows[0].chunkBytes;
  std::erase_if(rows, [chunkBytes](const Row& row) { return row.chunkBytes != chunkBytes; });

  std::shared_ptr<const Workload> glimpse;
  if (const Study* old = earlier ? &earlier->study() : nullptr;
      old && old->dataset == dataset && old->raw().chunkBytes == chunkBytes &&
      old->route.bus.hasGpu() == route.bus.hasGpu() && old->route.schedule == route.schedule) {
    glimpse = old->raw().workload;
  } else if (depth == Depth::Glimpse) {
    glimpse = std::make_shared<const Workload>(glimpseOf(workloadOf(*dataset, chunkBytes, route)));
  }
  swept = std::make_unique<const SweptStudy>(Study(dataset, chunkBytes, rows, route, glimpse), links);
  const std::vector<Lane>& lanes = study().lanes;
  const auto chosen = std::ranges::find(lanes, spec, &Lane::name);
  const Lane* best = study().bestCodec();
  // Where all lose, the one that loses least may only be the quickest to give up.
  if (best && study().speedup(*best) < 1)
    best = &*std::ranges::max_element(lanes.begin() + 1, lanes.end(), {}, &Lane::breakEvenBytesPerSecond);
  selected = chosen != lanes.end() ? chosen - lanes.begin() : best ? best - lanes.data() : 0;
  if (!glimpse) timeline.emplace(study(), lane());

  isEarly = glimpse || std::ranges::count(rows, Status::Pending, &Row::status) > 0 ||
            (best && best->row->status != Status::Ok);
  verdict = qt(about(*dataset, isEarly) + verdictOn(study()));
  notice = qt(noticeOn(run));
  caption = qt("Simulated on " + describe(route) + ". " + captionOf(run));
}

Figure TransferAnswer::curves(bool showTime, const Theme& theme) const {
  Figure figure = bandwidthFigure(*swept, lane(), showTime, theme);
  figure.notice = ("Simulated, from measured chunks. " + notice).trimmed();
  return figure;
}

Figure TransferAnswer::timelineOrWait(const Theme& theme) const {
  return timeline ? timelineFigure(*timeline, theme) : emptyFigure("Replaying all of the calls…");
}

Figure TransferAnswer::joined(Figure curves, const Figure& lanes) const {
  Figure figure = std::move(curves);
  if (timeline) {
    figure.plots << lanes.plots;
    figure.plots.back().x.title = "Time from the start";
    figure.plots.back().heightShare = 0.9;
  }
  figure.columns = 1;
  figure.title = qt(question.dataset->title) + (question.route.bus.hasGpu() ? " to a remote GPU (simulated)"
                                                                            : " to another host (simulated)");
  figure.notice = (lane().extrapolatesTo(question.route.threads)
                       ? QString("Simulated, and extrapolated to %1 threads. ").arg(question.route.threads)
                       : "Simulated. ") +
                  notice;
  figure.caption = verdict + ' ' + caption;
  return figure;
}

}  // namespace packscope
