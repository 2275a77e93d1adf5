#include "core/codecs/catalog.h"

#include <algorithm>
#include <regex>
#include <set>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {
namespace {

// Its stem after that many of its folders, as far as a spec allows their letters: "build-runs".
std::string nameAfterFile(std::filesystem::path module, size_t folders) {
  std::string text = module.stem();
  for (; folders > 0; --folders) text.insert(0, (module = module.parent_path()).filename().string() + '-');
  text = std::regex_replace(lowercase(text), std::regex("[^a-z0-9_]+"), "-");
  return std::regex_replace(text, std::regex("^[^a-z]+|-$"), "");
}

// The shortest names that tell the modules apart and are free or, failing that, numbers.
void nameAfterFiles(std::vector<CodecInfo>& builds, const Catalog& others) {
  constexpr size_t mostFolders = 4;
  for (size_t attempt = 0;; ++attempt) {
    std::set<std::string> names;
    for (size_t i = 0; i < builds.size(); ++i) {
      std::string& name = builds[i].name;
      name = attempt <= mostFolders ? nameAfterFile(builds[i].module, attempt)
                                    : fmt::format("{}-{}", builds[i].sharedName, attempt - mostFolders + i);
      if (!name.empty() && !others.find(name)) names.insert(name);
    }
    if (names.size() == builds.size()) return;
  }
}

}  // namespace

std::vector<CodecPtr> Catalog::addPlugin(CodecInfo codec) {
  codec.isPlugin = true;
  const std::string name = codec.name;
  const auto isNamesake = [&](const CodecPtr& other) {
    return other->isPlugin && (other->sharedName.empty() ? other->name : other->sharedName) == name;
  };
  if (const CodecPtr other = find(name);
      other && other->available() && other->module != codec.module && !isNamesake(other))
    throw Error("{}: there is a codec named {} already", codec.module.string(), name);
  std::erase_if(codecs_,
                [&](const CodecPtr& other) { return other->isPlugin && other->module == codec.module; });

  std::vector<CodecInfo> builds{std::move(codec)};
  for (const CodecPtr& other : codecs_) {
    if (isNamesake(other)) builds.push_back(*other);
  }
  if (builds.size() == 1) return {add(std::move(builds[0]))};
  std::erase_if(codecs_, isNamesake);
  std::ranges::sort(builds, {}, &CodecInfo::module);
  std::vector<std::filesystem::path> modules;
  for (CodecInfo& build : builds) {
    build.sharedName = name;
    build.marker = 0;  // So that they do not look alike.
    modules.push_back(build.module);
  }
  nameAfterFiles(builds, *this);
  std::vector<CodecPtr> added;
  for (CodecInfo& build : builds) {
    build.namesakes = modules;
    added.push_back(add(std::move(build)));
  }
  return added;
}

CodecPtr Catalog::add(CodecInfo codec) {
  std::erase(codecs_, find(codec.name));
  const auto order = [](const CodecPtr& other) { return std::pair(other->name == copyCodec, other->name); };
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
  if (const size_t at = name.find('@'); !codec && at != name.npos) {
    require(name.substr(0, at));
    throw UsageError("there is no build '{0}' of {1}; --library {0}=PREFIX adds one", name.substr(at + 1),
                     name.substr(0, at));
  }
  if (!codec) {
    std::vector<std::string> builds;
    for (const CodecPtr& other : codecs_) {
      if (!name.empty() && other->sharedName == name) builds.push_back(other->name);
    }
    if (!builds.empty())
      throw UsageError("several plug-ins are called {}, so they go by their files: {}", name,
                       firstFew(builds, ", "));
    std::vector<std::string> names(codecs_.size());
    std::ranges::transform(codecs_, names.begin(), [](const CodecPtr& other) { return other->name; });
    throw UsageError("unknown codec '{}'; did you mean '{}'?", name, nearestWord(name, names));
  }
  if (!codec->available()) throw UsageError("{} is not available: {}", name, codec->whyUnavailable);
  return codec;
}

}  // namespace packscope
