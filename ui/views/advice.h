#pragma once

#include "core/recommend/sensitivity_sweep.h"
#include "ui/models/searches.h"
#include "ui/views/view.h"

namespace packscope {

// The question may have changed since the search. Without a search, the run's own rows are ranked.
struct AdviceAsked {
  FinishedSearchPtr search{};
  Question question{};
  bool isForOtherFigures = false;
  int mostBars = 10;         // That the page has room for.
  std::vector<Row> tried{};  // By a search that goes on. They are ranked with the run's own.
};

// With the run's search on the input's dataset, if it has one for that goal and format.
std::shared_ptr<const AdviceAsked> adviceAskedOf(const Run& run, const ViewInput& input,
                                                 const Question& question);

// The bounds within which lossy rows count: the ticked ones, that of --error, or those that `run` was saved
// with.
std::vector<ErrorBound> boundsOfAdvice(const Run& run, const ViewInput& input);

// What `input.advice` is drawn from: its search's finalists, or else `run`. It keeps the question, for
// saving.
StoredRun runForAdvice(const StoredRun& run, const ViewInput& input);

constexpr const char* otherFiguresText =
    "The search was for other figures or rules, so these are only its finalists, ranked again.";

// A search's finalists or a run's rows, ranked for the question as it is now.
struct Advice {
  // A line of the table.
  struct Entry {
    const Lane* lane;
    QString id;  // Of a codec, its row's.
    QString label;
    bool isRuledOut;
  };

  // Lossy finalists count only while their bound is among `bounds`.
  Advice(Findings findings, const Question& question, const std::vector<ErrorBound>& bounds);
  Advice(const Advice&) = delete;
  Advice& operator=(const Advice&) = delete;

  bool isStorage() const { return found.question.goal == Goal::Storage; }
  const Entry* entryOf(const QString& id) const;
  const Entry& entryOf(const Lane& lane) const;
  // The best or the files as they are, whichever the verdict says to use. Null without an answer.
  const Lane* advised() const;
  QString detailsOf(const QString& id) const;  // A tooltip.

  Recommendation found;
  std::optional<SensitivitySweep> reach;  // If there is an answer.
  std::vector<Entry> entries;             // The cheapest first.
};

using AdvicePtr = std::shared_ptr<const Advice>;

// A row for each of its entries.
Grid adviceGrid(const AdvicePtr& advice);

}  // namespace packscope
