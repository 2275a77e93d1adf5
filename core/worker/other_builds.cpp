#include "core/worker/other_builds.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/worker/worker.h"

namespace packscope {
namespace {

using std::filesystem::path;

std::vector<path> entriesOf(const path& folder) {
  std::error_code absent;
  std::vector<path> entries(std::filesystem::directory_iterator(folder, absent), {});
  std::ranges::sort(entries);
  return entries;
}

std::vector<path> libraryFolders(const path& prefix) {
  std::vector<path> folders{prefix / "lib", prefix / "lib64", prefix};
  for (const path& entry : entriesOf(prefix / "lib")) {
    if (entry.filename().string().find("-linux-") != std::string::npos) folders.push_back(entry);
  }
  return folders;
}

// Throws an Error with the reason.
path findOwn(const path& prefix, const path& systems) {
  const std::string name = systems.filename();
  const std::string stem = name.substr(0, name.find(".so"));
  std::error_code absent;
  for (const path& folder : libraryFolders(prefix)) {
    if (!is_regular_file(folder / name, absent)) continue;
    if (equivalent(folder / name, systems, absent))
      throw Error("{} is the very library that Packscope uses anyway", (folder / name).string());
    return folder / name;
  }
  for (const path& folder : libraryFolders(prefix)) {
    for (const path& entry : entriesOf(folder)) {
      if (const std::string other = entry.filename();
          other.starts_with(stem + ".so.") || other == stem + ".a")
        throw Error("{} has {}, but this Packscope was built for the shared library {}", prefix.string(),
                    other, name);
    }
  }
  return {};
}

// For a library that does not tell: by conda's record of the package that has the file, or by pkg-config's.
std::string packagedVersion(const path& prefix, const path& library) {
  const std::string name = library.filename();
  for (const path& record : entriesOf(prefix / "conda-meta")) {
    const std::vector<std::string> parts = split(record.stem().string(), '-');
    if (record.extension() == ".json" && parts.size() > 2 &&
        readFile(record, 256 * MiB).find("\"lib/" + name + '"') != std::string::npos)
      return parts[parts.size() - 2];
  }
  const std::string flag = "-l" + name.substr(3, name.find(".so") - 3);
  for (const path& record : entriesOf(library.parent_path() / "pkgconfig")) {
    std::string version;
    bool linksIt = false;
    for (const std::string& line : split(readFile(record, MiB), '\n')) {
      if (line.starts_with("Version:")) version = trimmed(line.substr(8));
      linksIt |= line.starts_with("Libs:") && std::ranges::count(split(line, ' '), flag) > 0;
    }
    if (linksIt) return version;
  }
  return "unknown, " + canonical(library).filename().string();
}

// Throws an Error unless all that the module itself needs comes from the prefix. Empty if nothing does.
std::vector<std::string> librariesFor(const path& prefix, const std::vector<NeededLibrary>& needed) {
  std::vector<std::string> own;
  std::string lacking;
  bool hasDirect = false;
  for (const NeededLibrary& library : needed) {
    path file;
    try {
      file = findOwn(prefix, library.file);
    } catch (const Error&) {
      if (library.isDirect) throw;
    }
    if (!file.empty()) own.push_back(file);
    if (library.isDirect && file.empty()) lacking = library.file.filename();
    hasDirect |= library.isDirect && !file.empty();
  }
  if (hasDirect && !lacking.empty()) throw Error("{} has no {}", prefix.string(), lacking);
  return hasDirect ? own : std::vector<std::string>();
}

}  // namespace

Build Build::parse(std::string_view text) {
  const size_t equals = text.find('=');
  const std::string name = lowercase(trimmed(text.substr(0, equals)));
  if (equals == text.npos || equals + 1 == text.size())
    throw UsageError("'{}' should be NAME=PREFIX, such as new=/opt/zstd", text);
  if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != name.npos)
    throw UsageError("the name '{}' must be letters, digits, '.', '-' and '_'", name);
  return {name, absolute(path(text.substr(equals + 1))).lexically_normal()};
}

std::vector<CodecInfo> codecsOf(const Build& build, const Catalog& catalog) {
  if (std::error_code absent; !is_directory(build.prefix, absent))
    throw Error("{} is not a folder, so it cannot hold the build '{}'", build.prefix.string(), build.name);
  std::vector<CodecInfo> codecs;
  std::string firstCause;
  Worker system;
  for (const CodecPtr& usual : catalog.codecs()) {
    if (!usual->available() || usual->isPlugin || usual->isOtherBuild()) continue;
    CodecInfo codec = *usual;
    try {
      // Ours is in its module, and only some of its work is zstd's.
      const auto own = usual->name == ownCodec
                           ? std::vector<std::string>()
                           : librariesFor(build.prefix, system.librariesOf(usual->module));
      codec.whyUnavailable =
          fmt::format("{} has no shared library of {}", build.prefix.string(), usual->library);
      if (!own.empty()) codec = Worker().describe(usual->module, own);
      if (codec.available() && codec.flags & PACKSCOPE_VERSION_FROM_BUILD)
        codec.version = packagedVersion(build.prefix, own.back());
    } catch (const Error& cause) {
      codec.whyUnavailable = cause.what();
      if (firstCause.empty()) firstCause = cause.what();
    }
    codec.name += '@' + build.name;
    codec.prefix = build.prefix;
    codecs.push_back(std::move(codec));
  }
  if (std::ranges::none_of(codecs, &CodecInfo::available)) {
    throw Error("the build '{}' would measure only the system's libraries: {}", build.name,
                firstCause.empty()
                    ? build.prefix.string() + " has no codec's shared library, nor has its lib or lib64"
                    : firstCause);
  }
  return codecs;
}

std::vector<Build> buildsIn(const std::vector<CodecPtr>& codecs) {
  std::vector<Build> builds;
  for (const CodecPtr& codec : codecs) {
    if (codec->prefix.empty()) continue;
    const Build build{codec->name.substr(codec->name.find('@') + 1), codec->prefix};
    if (std::ranges::count(builds, build) == 0) builds.push_back(build);
  }
  return builds;
}

std::vector<Spec> withOtherBuilds(const std::vector<Spec>& specs, const Catalog& catalog) {
  std::vector<Build> unnamed = buildsIn(catalog.codecs());
  for (const Spec& spec : specs)
    std::erase_if(unnamed, [&](const Build& build) { return spec.codec->name.ends_with('@' + build.name); });
  std::vector<Spec> all;
  for (const Spec& spec : specs) {
    all.push_back(spec);
    for (const Build& build : unnamed) {
      const CodecPtr twin = catalog.find(spec.codec->name + '@' + build.name);
      if (twin && twin->available()) all.push_back(spec.with(twin));
    }
  }
  return all;
}

}  // namespace packscope
