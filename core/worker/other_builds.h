#pragma once

#include "core/codecs/spec.h"

namespace packscope {

// Another build of the libraries: a conda environment, an installation, or a build folder.
struct Build {
  std::string name;
  std::filesystem::path prefix;

  // "new=/opt/zstd". Throws UsageError.
  static Build parse(std::string_view text);
  bool operator==(const Build&) const = default;
};

// Each of the catalog's codecs as "zstd@new", available only if its library really comes from there. Throws
// an Error that gives the cause if none does.
std::vector<CodecInfo> codecsOf(const Build& build, const Catalog& catalog);
std::vector<Build> buildsIn(const std::vector<CodecPtr>& codecs);

// Adds each spec's twin in every build that none of `specs` names.
std::vector<Spec> withOtherBuilds(const std::vector<Spec>& specs, const Catalog& catalog);

}  // namespace packscope
