#include "core/datasets/base_input.h"

namespace packscope {
namespace {

std::string_view lastPartOf(std::string_view name) { return name.substr(name.rfind('/') + 1); }

}  // namespace

BaseInput::BaseInput(std::string given, ContentsPtr listed, const ReaderLimits& limits)
    : name(std::move(given)), contents(std::move(listed)), reader(*contents, limits) {
  for (const FoundItem& item : contents->items) {
    byName_[item.name] = &item;
    if (const auto [known, isNew] = byLastPart_.try_emplace(lastPartOf(item.name), &item); !isNew)
      known->second = nullptr;
  }
}

const FoundItem* BaseInput::namesakeOf(const FoundItem& item, const Contents& among) {
  if (item.crop) {
    const FoundItem* whole = namesakeOf(*item.crop->of, *among.whole);
    if (!whole) return nullptr;
    FoundItem& part = cropped_.try_emplace(&item, item).first->second;
    part.crop->of = whole;
    return &part;
  }
  const auto lookUp = [](const auto& items, std::string_view key) {
    return items.contains(key) ? items.at(key) : nullptr;
  };
  const FoundItem* found = lookUp(byName_, item.name);
  if (!found) found = lookUp(byLastPart_, lastPartOf(item.name));
  if (among.items.size() == 1 && contents->items.size() == 1) found = contents->items.data();
  return found && found->problem.empty() && found->gridUnitBytes() == item.gridUnitBytes() &&
                 found->type == item.type && found->grid() == item.grid()
             ? found
             : nullptr;
}

}  // namespace packscope
