#include "core/datasets/inputs.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/corpora/corpus.h"
#include "core/datasets/trace.h"
#include "core/os/host.h"
#include "core/os/temporary_file.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

fs::path bundledFolder() { return dataFolder() / "datasets"; }

// A path comes first, then a bundled dataset's name, then that of a corpus that is downloaded.
fs::path resolve(const std::string& input) {
  if (input == "-") return standardInputPath;
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(input, ignored)) || fs::path(input).is_absolute()) return input;
  if (std::ranges::count(bundledDatasets(), input) > 0) return bundledPath(input);
  try {
    const std::optional<Corpus> corpus = findCorpus(knownCorpora(), input);
    return corpus && corpus->isFetched() ? corpus->folder() : fs::path(input);
  } catch (const Error&) {
    return input;  // Loading it names what is wrong with the list.
  }
}

}  // namespace

std::vector<std::string> bundledDatasets() {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(bundledFolder(), ignored)) {
    if (looksLikeTrace(entry.path())) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

fs::path bundledPath(const std::string& name) { return bundledFolder() / name; }

fs::path pathOfInput(const std::string& input) {
  const fs::path path = resolve(input);
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(path, ignored)) || path.is_absolute()) return path;
  if (const std::optional<Corpus> corpus = findCorpus(knownCorpora(), path.string())) {
    throw Error(
        "there is no file {0}, and the corpus {1} is not downloaded in full; 'packscope-cli fetch {1}' gets "
        "it",
        path.string(), corpus->name);
  }
  return path;
}

std::string inputFor(const fs::path& source) {
  return source == bundledPath(source.filename()) ? source.filename() : source;
}

fs::path locateInput(const std::string& input) {
  std::error_code ignored;
  fs::path path = fs::absolute(resolve(input), ignored);
  // After a link to a folder, ".." does not lead back.
  if (std::ranges::count(path, "..") > 0)
    path = fs::weakly_canonical(path.parent_path(), ignored) / path.filename();
  path = path.lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

std::string nameInput(const std::string& input, const std::set<std::string>& taken) {
  fs::path rest = locateInput(input);
  std::string name = validUtf8(rest.filename().string());
  while (taken.contains(name)) {
    rest = rest.parent_path();
    name.insert(0, validUtf8(rest.filename().string()) + '/');
  }
  return name;
}

std::vector<NamedInput> nameInputs(const std::vector<std::string>& inputs) {
  std::vector<NamedInput> named;
  std::set<fs::path> sources;
  std::set<std::string> names;
  for (const std::string& input : inputs) {
    if (sources.insert(locateInput(input)).second)
      named.push_back({input, *names.insert(nameInput(input, names)).first});
  }
  return named;
}

}  // namespace packscope
