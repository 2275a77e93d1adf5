#pragma once

#include <functional>

#include "ui/models/picks.h"
#include "ui/views/facts.h"

namespace packscope {

struct Advice;

// Something in a view that can be selected.
struct Choice {
  Pick pick;  // With the id of its marks and of its row in the table.
  QString label;
  std::shared_ptr<const Result> result{};  // None for the data as it is.
  std::function<FactList()> meaning{};     // By default, what it does on the link.

  static Choice of(std::shared_ptr<const Result> result, const QString& id = {});
};
using Choices = std::vector<Choice>;

Choices choicesOf(const std::shared_ptr<const std::vector<Result>>& results);
Choices choicesOf(const std::shared_ptr<const Study>& study);
Choices choicesOf(const std::shared_ptr<const Advice>& advice);

// For each pick the choice with its id or, failing that, with its configuration: on the same input if it can.
Choices matching(const Choices& choices, const std::vector<Pick>& picks);

}  // namespace packscope
