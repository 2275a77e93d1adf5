#include "core/worker/installed_codecs.h"

#include "core/base/error.h"
#include "core/os/files.h"
#include "core/os/host.h"
#include "core/worker/worker.h"

namespace packscope {

Catalog installedCodecsAmong(const std::vector<std::string>& names) {
  Catalog catalog;
  Worker worker;
  const std::filesystem::path folder = libraryFolder() / "codecs";
  std::error_code failure;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, failure)) {
    CodecInfo codec;
    codec.name = codec.library = entry.path().stem();
    if (!names.empty() && std::ranges::count(names, codec.name) == 0) continue;
    try {
      if (entry.path().extension() == ".so") {
        codec = worker.describe(entry.path());
      } else if (entry.path().extension() == ".missing") {
        codec.whyUnavailable = readFile(entry.path(), KiB);
      } else {
        continue;
      }
    } catch (const Error& problem) {
      codec.whyUnavailable = problem.what();
    }
    catalog.add(std::move(codec));
  }
  if (catalog.codecs().empty())
    throw Error("found no codecs in {}; build or install Packscope again", folder.string());
  return catalog;
}

Catalog installedCodecs(const std::vector<std::string>& plugins, const std::vector<Build>& builds) {
  Catalog catalog = installedCodecsAmong({});
  for (const std::string& plugin : plugins) catalog.addPlugin(describePlugin(plugin));
  for (const Build& build : builds) {
    for (CodecInfo& codec : codecsOf(build, catalog)) catalog.add(std::move(codec));
  }
  return catalog;
}

Spec asInstalled(const Spec& spec) {
  if (!spec.codec->module.empty()) return spec;
  if (spec.codec->isPlugin) throw Error("a saved run does not load its plug-ins");
  return parseSpecs(spec.text, installedCodecs()).at(0);
}

CodecInfo describePlugin(const std::filesystem::path& module) {
  return Worker().describe(std::filesystem::absolute(module).lexically_normal());
}

}  // namespace packscope
