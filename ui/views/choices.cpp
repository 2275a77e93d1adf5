#include "ui/views/choices.h"

#include <QHash>
#include <QSet>

#include "ui/support/text.h"
#include "ui/views/advice.h"

namespace packscope {
namespace {

Choice choiceOf(const Lane& lane, const QString& id, const QString& label,
                std::function<FactList()> meaning) {
  Choice choice = lane.row
                      ? Choice::of(std::make_shared<const Result>(resultOf(*lane.row)), id)
                      : Choice{{id, label == qt(Lane().label()) ? lane.name() : label.toStdString()}, label};
  choice.meaning = std::move(meaning);
  return choice;
}

// Of a sweep's points, the last is the one with its name on it.
const Choice* nearestTo(const Pick& pick, const Choices& choices) {
  const Choice* nearest = nullptr;
  for (const Choice& choice : choices) {
    if (choice.pick.name == pick.name && (!nearest || choice.pick.input == pick.input)) nearest = &choice;
  }
  return nearest;
}

}  // namespace

Choice Choice::of(std::shared_ptr<const Result> result, const QString& id) {
  Choice choice{Pick::of(*result), qt(result->label()), std::move(result)};
  if (!id.isEmpty()) choice.pick.id = id;
  return choice;
}

Choices choicesOf(const std::shared_ptr<const std::vector<Result>>& results) {
  Choices choices;
  for (const Result& result : *results) choices.push_back(Choice::of({results, &result}));
  return choices;
}

Choices choicesOf(const std::shared_ptr<const Study>& study) {
  Choices choices;
  for (const Lane& lane : study->lanes)
    choices.push_back(choiceOf(lane, qt(lane.name()), qt(lane.label()),
                               [study, &lane] { return factsOnLink(*study, lane); }));
  return choices;
}

Choices choicesOf(const std::shared_ptr<const Advice>& advice) {
  Choices choices;
  for (const Advice::Entry& entry : advice->entries)
    choices.push_back(choiceOf(*entry.lane, entry.id, entry.label,
                               [advice, &entry] { return factsOnCost(advice->found, *entry.lane); }));
  return choices;
}

Choices matching(const Choices& choices, const std::vector<Pick>& picks) {
  if (picks.empty()) return {};
  QHash<QString, const Choice*> byId;
  for (const Choice& choice : choices) byId.insert(choice.pick.id, &choice);
  Choices found;
  QSet<const Choice*> taken;
  for (const Pick& pick : picks) {
    const Choice* choice = byId.value(pick.id);
    if (choice && !pick.name.empty() && choice->pick.name != pick.name) choice = nullptr;  // A cell's place.
    if (!choice && picks.size() <= 2) choice = nearestTo(pick, choices);
    if (!choice || taken.contains(choice)) continue;
    taken << choice;
    found.push_back(*choice);
  }
  return found;
}

}  // namespace packscope
