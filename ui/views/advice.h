#pragma once

#include "core/recommend/search.h"
#include "core/recommend/sensitivity_sweep.h"
#include "core/runs/run.h"
#include "ui/tables/grid_model.h"

namespace packscope {

struct FinishedSearch {
  SearchRequest request;
  Findings findings;
  StoredRun finalists;
};
using FinishedSearchPtr = std::shared_ptr<const FinishedSearch>;

// The question may have changed since the search.
struct AdviceAsked {
  FinishedSearchPtr search;
  Question question;
  bool isForOtherFigures;
  int mostBars;  // That the page has room for.
};

constexpr const char* otherFiguresText =
    "The search was for other figures or rules, so these are only its finalists, ranked again.";

// A search's finalists, ranked for the question as it is now.
struct Advice {
  // A line of the table.
  struct Entry {
    const Lane* lane;
    QString id;  // Of a codec, its row's.
    QString label;
    bool isRuledOut;
  };

  // Lossy finalists count only while their bound is among `bounds`.
  Advice(const FinishedSearch& search, const Question& question, const std::vector<ErrorBound>& bounds);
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
