#pragma once

#include "core/codecs/spec.h"

namespace packscope {

struct Preset {
  std::string name;
  std::string description;
  std::string specs;
};

// It has no specs of its own, since suitedSpecs chooses them by the data.
constexpr std::string_view autoPreset = "Auto";

std::vector<Preset> presets(const Catalog& catalog);

// Each available codec that takes an error bound, at the level nearest its default that does.
std::vector<Spec> boundedSpecs(const Catalog& catalog);

// The name may be in any letter case. Throws UsageError.
std::vector<Spec> presetSpecs(std::string_view name, const Catalog& catalog);

}  // namespace packscope
