#include "core/recommend/candidates.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/codecs/filter.h"
#include "core/codecs/presets.h"

namespace packscope {

std::vector<Spec> plainCandidates(const Catalog& catalog, const std::optional<RecipeTarget>& format) {
  std::string text;
  for (const CodecPtr& codec : catalog.codecs()) {
    if (!codec->available() || codec->name == copyCodec || codec->needsBound()) continue;
    std::set<int> levels{std::max(codec->minLevel, -100), codec->defaultLevel, codec->maxLevel};
    for (const int level : {-20, -5, -1, 1, 2, 3, 6, 9, 15, 19}) {
      if (level >= codec->minLevel && level <= codec->maxLevel) levels.insert(level);
    }
    for (const int level : levels) text += codec->specAt(level) + ',';
  }
  std::vector<Spec> specs = parseSpecs(text, catalog);
  std::erase_if(specs, [&](const Spec& spec) { return format && isOftenMissing(spec, *format); });
  return specs;
}

std::vector<Steps> candidateFilters(const Dataset& dataset) {
  std::vector<Shape> shapes;
  for (const Message& message : dataset.messages) {
    const Shape shape(message.shape.element, message.shape.channels);
    if (std::ranges::count(shapes, shape) == 0) shapes.push_back(shape);
  }
  std::vector<Steps> filters;
  for (const Filter& filter : allFilters()) {
    std::set<size_t> widths;
    for (const Shape& shape : shapes) widths.insert(filter.widthFor(shape));
    // Of the bit shuffles, the one that goes by type stands for all.
    const bool isBits = filter.name.starts_with("bit");
    if (isBits ? filter.followsType : !filter.followsType || widths.size() > 1)
      filters.push_back({.filter = std::string(filter.name)});
  }
  return filters;
}

std::vector<Spec> boundedCandidates(const Catalog& catalog, bool mayBeRewritten) {
  std::vector<Spec> specs = boundedSpecs(catalog);
  for (const Spec& spec : std::vector(specs)) {
    if (mayBeRewritten && std::ranges::count(spec.codec->parameters, "rewritable", &Parameter::name) > 0)
      specs.push_back(parseSpecs(spec.text + ":rewritable=on", catalog)[0]);
  }
  return specs;
}

std::vector<Spec> roundingCandidates(const std::vector<Spec>& plain) {
  std::vector<Spec> specs;
  for (const Spec& spec : plain) {
    if (spec.codec->gainsFromFilters()) specs.push_back(spec.after({.rounds = true, .filter = "shuffle"}));
    specs.push_back(spec.after({.rounds = true}));
  }
  return specs;
}

std::vector<Spec> steppedCandidates(const std::vector<Steps>& promising, const std::vector<Spec>& ranking) {
  constexpr size_t codecs = 4;
  constexpr size_t levelsOfEach = 3;
  std::vector<Spec> specs;
  for (const Steps& steps : promising) {
    std::map<CodecPtr, size_t> taken;
    for (const Spec& spec : ranking) {
      if (steps.suit(*spec.codec) && (taken.size() < codecs || taken.contains(spec.codec)) &&
          taken[spec.codec]++ < levelsOfEach)
        specs.push_back(spec.after(steps));
    }
  }
  return specs;
}

}  // namespace packscope
