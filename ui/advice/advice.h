#pragma once

#include "core/recommend/reach.h"
#include "ui/advice/searches.h"

namespace packscope {

// A search's finalists, ranked for the question as it is now, beside the GUI thread. The verdict, the charts,
// the table and the exports all come from this, so they cannot disagree.
struct Advice {
  // A line of the table.
  struct Entry {
    const Lane* lane;
    QString id;  // Of a codec, its row's.
    QString label;
    bool isRuledOut;
  };

  // Lossy finalists count only while their bound is among `bounds`.
  Advice(Searches::DonePtr done, const Question& question, const std::vector<ErrorBound>& bounds);
  Advice(const Advice&) = delete;
  Advice& operator=(const Advice&) = delete;

  bool isStorage() const { return found.question.goal == Goal::Storage; }
  const Entry* entryOf(const QString& id) const;
  const Entry& entryOf(const Lane& lane) const;
  // The best or the files as they are, whichever the verdict says to use. Null without an answer.
  const Lane* advised() const;
  QString detailsOf(const QString& id) const;  // A tooltip.

  Searches::DonePtr search;
  Recommendation found;
  std::optional<Reach> reach;  // If there is an answer.
  std::vector<Entry> entries;  // The cheapest first.
  QString verdict;
  QString limits;
  QString notice;
  QString caption;
};

using AdvicePtr = std::shared_ptr<const Advice>;

}  // namespace packscope
