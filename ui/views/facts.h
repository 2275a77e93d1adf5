#pragma once

#include <QList>
#include <QString>

#include "core/recommend/recommendation.h"

// What the inspector says of a point.
namespace packscope {

struct Fact {
  QString name;
  QString text;
  QString meaning{};               // For whoever hovers over its name.
  std::optional<Estimate> cost{};  // Of two, the one whose cost is surely less is the better.
  QString interval{};
};

struct FactList {
  QString heading{};
  QList<Fact> lines{};
};

FactList factsOf(const Result& result);
FactList factsOnLink(const Study& study, const Lane& lane);
FactList factsOnCost(const Recommendation& found, const Lane& lane);
// Simulates it, from its row among `rows`. There are none if that has no chunks.
FactList factsOnLink(const Result& result, const std::vector<Row>& rows, Route route);

}  // namespace packscope
