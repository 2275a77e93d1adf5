#pragma once

#include "core/codecs/spec.h"

namespace packscope {

struct Preset {
  std::string name;
  std::string description;
  std::string specs;
};

constexpr std::string_view defaultPreset = "Standard";

std::vector<Preset> presets(const Catalog& catalog);

// The name may be in any letter case. Throws UsageError.
std::vector<Spec> presetSpecs(std::string_view name, const Catalog& catalog);

}  // namespace packscope
