#include "ui/models/codec_selection.h"

#include <array>
#include <set>

#include "core/analysis/suited_specs.h"
#include "core/base/error.h"
#include "core/codecs/presets.h"

namespace packscope {
namespace {

std::set<std::pair<std::string, int>> levelsOf(const std::vector<Spec>& specs) {
  std::set<std::pair<std::string, int>> levels;
  for (const Spec& spec : specs) levels.emplace(spec.codec->name, spec.level);
  return levels;
}

std::map<std::string, std::string> parametersOf(const Spec& spec) {
  std::map<std::string, std::string> parameters;
  for (size_t i = 0; i < spec.values.size(); ++i) {
    const Parameter& parameter = spec.codec->parameters[i];
    if (spec.values[i] != parameter.byDefault) parameters[parameter.name] = parameter.spell(spec.values[i]);
  }
  return parameters;
}

}  // namespace

void CodecSelection::setCatalog(Catalog catalog) {
  catalog_ = std::move(catalog);
  offer();
}

void CodecSelection::setOtherCatalogs(std::map<std::string, Catalog> others) {
  if (others.empty() && others_.empty()) return;
  others_ = std::move(others);
  if (catalog_.codecs().empty()) return;
  offer();
  update();
}

const Catalog& CodecSelection::catalogFor(const Dataset& dataset) const {
  const auto found = others_.find(dataset.siteName());
  return found == others_.end() ? catalog_ : found->second;
}

void CodecSelection::offer() {
  offered_ = catalog_;
  for (const auto& [host, catalog] : others_) {
    for (const CodecPtr& codec : catalog.codecs()) {
      const CodecPtr known = offered_.find(codec->name);
      if (!codec->available() || (known && known->available())) continue;
      offered_.add(*codec);
      if (auto before = leftOut_.extract(codec->name)) choices_[codec->name] = before.mapped();
    }
  }
  // A plug-in that was built again may have other levels, and so may another machine's codec.
  std::erase_if(choices_, [this](const auto& choice) {
    const CodecPtr codec = offered_.find(choice.first);
    const bool mayDiffer = codec && (codec->isPlugin || (codec->available() && codec->module.empty()));
    return !codec || (mayDiffer && !fits(*codec, choice.second));
  });
  emit catalogChanged();
}

CodecChoice CodecSelection::choice(const CodecInfo& codec) const {
  const auto found = choices_.find(codec.name);
  return found == choices_.end() ? CodecChoice{false, {codec.defaultLevel}} : found->second;
}

// The user's own codecs are measured beside whatever suits the data, as on the command line.
bool CodecSelection::isOwnChoice(const std::string& codec) const {
  const CodecPtr found = offered_.find(codec);
  return !found || found->isPlugin;
}

std::map<std::string, CodecChoice> CodecSelection::choices() const {
  std::map<std::string, CodecChoice> own = choices_;
  std::erase_if(own, [this](const auto& choice) { return followsData_ && !isOwnChoice(choice.first); });
  return own;
}

void CodecSelection::restore(std::map<std::string, CodecChoice> choices, std::vector<std::string> variants) {
  // A codec was stored with level 0 before it had levels.
  for (auto& [name, choice] : choices) {
    const CodecPtr codec = offered_.find(name);
    if (codec && codec->minLevel > 0 && choice.levels == std::vector{0})
      choice.levels = {codec->defaultLevel};
  }
  followsData_ =
      std::ranges::all_of(choices, [this](const auto& choice) { return isOwnChoice(choice.first); });
  leftOut_ = choices;
  std::erase_if(choices, [this](const auto& choice) {
    const CodecPtr codec = offered_.find(choice.first);
    return !codec || !fits(*codec, choice.second);
  });
  std::erase_if(variants, [](const std::string& steps) {
    try {
      return steps != suitedVariants && Steps::parse(steps).isEmpty();
    } catch (const UsageError&) {
      return true;
    }
  });
  choices_ = std::move(choices);
  for (const auto& [name, choice] : choices_) leftOut_.erase(name);
  setVariants(std::move(variants));
}

void CodecSelection::add(const std::vector<Spec>& specs) {
  for (const Spec& spec : specs) {
    CodecChoice& choice = choices_[spec.codec->name];
    choice.ticked = true;
    if (choice.levels.empty() && spec.steps.isEmpty()) choice.parameters = parametersOf(spec);
    if (!spec.steps.isEmpty() || choice.parameters != parametersOf(spec)) {
      if (std::ranges::count(choice.also, spec.textWithoutBuild()) == 0)
        choice.also.push_back(spec.textWithoutBuild());
    } else if (!std::ranges::binary_search(choice.levels, spec.level)) {
      choice.levels.insert(std::ranges::lower_bound(choice.levels, spec.level), spec.level);
    }
  }
}

void CodecSelection::select(const std::vector<Spec>& specs) {
  followsData_ = false;
  choices_.clear();
  leftOut_.clear();
  add(specs);
  setVariants({});
}

void CodecSelection::tickBesides(const std::vector<Spec>& specs) {
  if (followsData_) {
    besides_.insert(besides_.end(), specs.begin(), specs.end());
  } else {
    add(specs);
  }
  update();
}

void CodecSelection::setChoice(const CodecInfo& codec, CodecChoice choice) {
  followsData_ &= codec.isPlugin;
  choices_[codec.name] = std::move(choice);
  update();
}

void CodecSelection::setTicked(const std::vector<CodecPtr>& codecs, bool ticked) {
  for (const CodecPtr& codec : codecs) {
    followsData_ &= codec->isPlugin;
    choices_.try_emplace(codec->name, choice(*codec)).first->second.ticked = ticked;
  }
  update();
}

std::vector<Steps> CodecSelection::stepsOfVariants() const {
  std::vector<Steps> all;
  for (const std::string& variant : variants_) {
    std::ranges::move(
        variant == suitedVariants ? suitedSteps(data_.kinds) : std::vector{Steps::parse(variant)},
        std::back_inserter(all));
  }
  return all;
}

void CodecSelection::setVariants(std::vector<std::string> variants) {
  variants_ = std::move(variants);
  update();
}

void CodecSelection::addVariants(const std::vector<Steps>& more) {
  for (const Steps& steps : more) {
    if (std::ranges::count(variants_, steps.text()) == 0) variants_.push_back(steps.text());
  }
  update();
}

void CodecSelection::tickTwinsIn(const Build& build) {
  followsData_ = false;
  for (const CodecPtr& codec : offered_.codecs()) {
    if (codec->name == codec->plainName() + '@' + build.name && codec->available())
      choices_[codec->name] = choice(*offered_.find(codec->plainName()));
  }
  update();
}

void CodecSelection::tickThoseThatTakeBounds() {
  followsData_ = false;
  for (const Spec& spec : boundedSpecs(offered_)) {
    CodecChoice& chosen = choices_[spec.codec->name];
    if (!std::exchange(chosen.ticked, true)) chosen.levels.clear();
    if (chosen.levels.empty() || !spec.codec->takesBoundAt(chosen.levels.back()))
      chosen.levels.push_back(spec.level);
  }
  update();
}

void CodecSelection::setData(const std::vector<DatasetPtr>& datasets, uint64_t chunkBytes, bool hasBounds) {
  if (datasets.empty()) return;
  Data data{{datasets, chunkBytes}, {}, hasBounds};
  std::set<std::string> names;
  for (const DatasetPtr& dataset : datasets) {
    data.sites.insert(dataset->siteName());
    names.insert(dataset->name);
  }
  const bool dropsSome = std::exchange(datasetNames_, names) != names && !std::exchange(besides_, {}).empty();
  if ((std::exchange(data_, data) != data || dropsSome) && !catalog_.codecs().empty()) update();
}

// Of the codecs that every dataset's machine has.
std::vector<Spec> CodecSelection::suited(bool withinBounds) const {
  Catalog shared;
  for (const CodecPtr& codec : offered_.codecs()) {
    const auto hasIt = [&](const std::string& site) {
      const CodecPtr own = (others_.contains(site) ? others_.at(site) : catalog_).find(codec->name);
      return own && own->available();
    };
    if (!codec->isPlugin && std::ranges::all_of(data_.sites, hasIt)) shared.add(*codec);
  }
  std::vector<Spec> specs = suitedSpecs(data_.kinds, shared, SpecsFor::Chart, withinBounds);
  for (Spec& spec : specs) spec.codec = offered_.find(spec.codec->name);
  return specs;
}

std::vector<Spec> CodecSelection::specsWithinBounds() const {
  std::vector<Spec> all = specs_;
  for (const Spec& spec : followsData_ ? suited(true) : std::vector<Spec>()) {
    if (spec.takesBound() && std::ranges::count(all, spec.text, &Spec::text) == 0) all.push_back(spec);
  }
  return all;
}

void CodecSelection::applyPreset(const std::string& name) {
  followsData_ = name == autoPreset;
  std::erase_if(choices_, [this](const auto& choice) { return !followsData_ || !isOwnChoice(choice.first); });
  leftOut_.clear();
  add(presetSpecs(name, offered_));
  update();
}

std::string CodecSelection::preset() const {
  if (followsData_) return std::string(autoPreset);
  if (std::ranges::any_of(choices_, [](const auto& entry) {
        return entry.second.ticked && !(entry.second.parameters.empty() && entry.second.also.empty());
      }))
    return {};
  for (const Preset& preset : presets(offered_)) {
    if (!specs_.empty() && levelsOf(parseSpecs(preset.specs, offered_)) == levelsOf(specs_))
      return preset.name;
  }
  return {};
}

std::vector<Spec> CodecSelection::specsWithCopy() const {
  return specs_.empty() ? specs_ : withPlainCopy(specs_, offered_);
}

std::vector<Spec> CodecSelection::expand(const CodecInfo& codec, const CodecChoice& choice) const {
  std::string parameters;
  for (const auto& [name, value] : choice.parameters) {
    if (value.find_first_of(",:=") != std::string::npos)
      throw UsageError("{} takes one value, or a range such as 1..4", name);
    parameters += fmt::format(":{}={}", name, value);
  }
  std::string text;
  for (const int level : choice.levels) {
    text += codec.specAt(level) + parameters + ',';
  }
  std::vector<Spec> specs = parseSpecs(text, offered_);
  for (const std::string& more : choice.also) {
    for (const Spec& spec : parseSpecs(more, offered_)) {
      if (spec.codec->plainName() != codec.plainName())
        throw UsageError("{} is no configuration of {}", spec.text, codec.plainName());
      specs.push_back(spec.with(offered_.find(codec.name)));
    }
  }
  return specs;
}

bool CodecSelection::fits(const CodecInfo& codec, const CodecChoice& choice) const {
  try {
    return !expand(codec, choice).empty();
  } catch (const UsageError&) {
    return false;
  }
}

void CodecSelection::update() {
  if (followsData_) {
    choices_ = choices();
    add(suited(data_.hasBounds));
    add(besides_);
  }
  specs_.clear();
  std::set<std::string> seen;
  const auto addOnce = [&](const Spec& spec) {
    if (seen.insert(spec.canonicalText()).second) specs_.push_back(spec);
  };
  const std::vector<Steps> variants = stepsOfVariants();
  for (const CodecPtr& codec : inListOrder(offered_.codecs())) {
    const CodecChoice chosen = choice(*codec);
    if (!chosen.ticked || !codec->available()) continue;
    for (const Spec& spec : expand(*codec, chosen)) {
      addOnce(spec);
      for (const Steps& steps : variants) {
        if (spec.steps.isEmpty() && steps.suit(*codec)) addOnce(spec.after(steps));
      }
    }
  }
  emit changed();
}

std::vector<CodecPtr> inListOrder(std::vector<CodecPtr> codecs) {
  static constexpr std::array<std::string_view, 8> families{"",        "Fast",    "General", "Strong",
                                                            "Numeric", "Entropy", "Image",   "Audio"};
  std::ranges::stable_sort(codecs, {}, [](const CodecPtr& codec) {
    return std::tuple(codec->name == copyCodec, !codec->available(),
                      std::ranges::find(families, codec->family), codec->family, codec->marker, codec->name);
  });
  return codecs;
}

}  // namespace packscope
