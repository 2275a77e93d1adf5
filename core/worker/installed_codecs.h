#pragma once

#include "core/codecs/spec.h"
#include "core/worker/other_builds.h"

namespace packscope {

// The codecs that this installation has, as a worker describes their modules.
Catalog installedCodecs(const std::vector<std::string>& plugins = {}, const std::vector<Build>& builds = {});
// Quicker, since no other module is loaded. No names stand for all.
Catalog installedCodecsAmong(const std::vector<std::string>& names);

// A saved run names its codecs, but never loads code. Throws an Error if that codec is not installed.
Spec asInstalled(const Spec& spec);

// Throws an Error that names the module if it is not a codec that this version can use.
CodecInfo describePlugin(const std::filesystem::path& module);

}  // namespace packscope
