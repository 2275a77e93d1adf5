#include "core/codecs/catalog.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/files.h"
#include "core/os/host.h"
#include "core/worker/worker.h"

namespace packscope {

Catalog Catalog::installed(const std::vector<std::string>& plugins) {
  Catalog catalog;
  Worker worker;
  const std::filesystem::path folder = libraryFolder() / "codecs";
  std::error_code failure;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, failure)) {
    CodecInfo codec;
    codec.name = codec.library = entry.path().stem();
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
  if (catalog.codecs_.empty())
    throw Error("found no codecs in {}; build or install Packscope again", folder.string());
  for (const std::string& plugin : plugins) catalog.addModule(plugin);
  return catalog;
}

CodecPtr Catalog::addModule(const std::filesystem::path& module, bool mayReplacePlugin) {
  CodecInfo codec = Worker().describe(std::filesystem::absolute(module).lexically_normal());
  codec.isPlugin = true;
  if (const CodecPtr other = find(codec.name)) {
    if (other->available() && other->module != codec.module && !(mayReplacePlugin && other->isPlugin))
      throw Error("{}: there is a codec named {} already", module.string(), codec.name);
    std::erase(codecs_, other);
  }
  return add(std::move(codec));
}

CodecPtr Catalog::add(CodecInfo codec) {
  const auto order = [](const CodecPtr& other) { return std::pair(other->name == limitCodec, other->name); };
  auto added = std::make_shared<const CodecInfo>(std::move(codec));
  codecs_.insert(std::ranges::upper_bound(codecs_, order(added), {}, order), added);
  return added;
}

CodecPtr Catalog::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(codecs_, [name](const CodecPtr& codec) { return codec->name == name; });
  return found == codecs_.end() ? nullptr : *found;
}

CodecPtr Catalog::require(std::string_view name) const {
  CodecPtr codec = find(name);
  if (!codec) {
    std::vector<std::string> names(codecs_.size());
    std::ranges::transform(codecs_, names.begin(), [](const CodecPtr& other) { return other->name; });
    throw UsageError("unknown codec '{}'; did you mean '{}'?", name, nearestWord(name, names));
  }
  if (!codec->available()) throw UsageError("{} is not available: {}", name, codec->whyUnavailable);
  return codec;
}

}  // namespace packscope
