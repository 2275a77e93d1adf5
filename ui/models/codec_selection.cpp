#include "ui/models/codec_selection.h"

#include <array>
#include <set>

#include "core/base/error.h"
#include "core/codecs/filter.h"
#include "core/codecs/presets.h"

namespace packscope {
namespace {

std::set<std::pair<std::string, int>> levelsOf(const std::vector<Spec>& specs) {
  std::set<std::pair<std::string, int>> levels;
  for (const Spec& spec : specs) levels.emplace(spec.codec->name, spec.level);
  return levels;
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

void CodecSelection::restore(std::map<std::string, CodecChoice> choices, std::vector<std::string> variants) {
  // A codec was stored with level 0 before it had levels.
  for (auto& [name, choice] : choices) {
    const CodecPtr codec = offered_.find(name);
    if (codec && codec->minLevel > 0 && choice.levels == std::vector{0})
      choice.levels = {codec->defaultLevel};
  }
  leftOut_ = choices;
  std::erase_if(choices, [this](const auto& choice) {
    const CodecPtr codec = offered_.find(choice.first);
    return !codec || !fits(*codec, choice.second);
  });
  std::erase_if(variants, [](const std::string& steps) {
    try {
      return Steps::parse(steps).isEmpty();
    } catch (const UsageError&) {
      return true;
    }
  });
  choices_ = std::move(choices);
  for (const auto& [name, choice] : choices_) leftOut_.erase(name);
  setVariants(std::move(variants));
}

void CodecSelection::setChoice(const CodecInfo& codec, CodecChoice choice) {
  choices_[codec.name] = std::move(choice);
  update();
}

void CodecSelection::setTicked(const std::vector<CodecPtr>& codecs, bool ticked) {
  for (const CodecPtr& codec : codecs)
    choices_.try_emplace(codec->name, choice(*codec)).first->second.ticked = ticked;
  update();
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
  for (const CodecPtr& codec : offered_.codecs()) {
    if (codec->name == codec->plainName() + '@' + build.name && codec->available())
      choices_[codec->name] = choice(*offered_.find(codec->plainName()));
  }
  update();
}

void CodecSelection::tickThoseThatTakeBounds() {
  for (const Spec& spec : boundedSpecs(offered_)) {
    CodecChoice& chosen = choices_[spec.codec->name];
    if (!std::exchange(chosen.ticked, true)) chosen.levels.clear();
    if (chosen.levels.empty() || !spec.codec->takesBoundAt(chosen.levels.back()))
      chosen.levels.push_back(spec.level);
  }
  update();
}

void CodecSelection::applyPreset(const std::string& name) {
  choices_.clear();
  leftOut_.clear();
  for (const Spec& spec : presetSpecs(name, offered_)) {
    CodecChoice& choice = choices_[spec.codec->name];
    choice.ticked = true;
    choice.levels.push_back(spec.level);
  }
  update();
}

std::string CodecSelection::preset() const {
  if (std::ranges::any_of(choices_, [](const auto& entry) {
        return entry.second.ticked && !entry.second.parameters.empty();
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
  return parseSpecs(text, offered_);
}

bool CodecSelection::fits(const CodecInfo& codec, const CodecChoice& choice) const {
  try {
    return !expand(codec, choice).empty();
  } catch (const UsageError&) {
    return false;
  }
}

void CodecSelection::update() {
  specs_.clear();
  for (const CodecPtr& codec : inListOrder(offered_.codecs())) {
    const CodecChoice chosen = choice(*codec);
    if (!chosen.ticked || !codec->available()) continue;
    for (const Spec& spec : expand(*codec, chosen)) {
      specs_.push_back(spec);
      for (const std::string& variant : variants_) {
        if (const Steps steps = Steps::parse(variant); steps.suit(*codec))
          specs_.push_back(spec.after(steps));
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
