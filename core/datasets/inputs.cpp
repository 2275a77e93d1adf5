#include "core/datasets/inputs.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/corpora/corpus.h"
#include "core/os/host.h"
#include "core/os/temporary_file.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

// A path comes first, then a bundled dataset's name, then that of a corpus that is downloaded.
fs::path resolve(const std::string& input) {
  if (input == "-") return standardInputPath;
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(input, ignored)) || fs::path(input).is_absolute()) return input;
  if (findBundled(input)) return bundledPath(input);
  try {
    const std::optional<Corpus> corpus = findCorpus(knownCorpora(), input);
    return corpus && corpus->isFetched() ? corpus->folder() : fs::path(input);
  } catch (const Error&) {
    return input;  // Loading it names what is wrong with the list.
  }
}

}  // namespace

const std::vector<BundledDataset>& allBundled() {
  static const std::vector<BundledDataset> all{
      {"cnn-training", "CNN training",
       "GPU traffic: 12 steps of training on small pictures, then a checkpoint.", true},
      {"novels", "English novels", "Text: three novels by Jane Austen.", true},
      {"wind-field", "Global wind", "A scientific field: 48 months of eastward wind, as float32.", true},
      {"micrograph", "Micrograph", "A picture: stained tissue under a microscope, as a PNG.", true},
      {"embedding-training", "Embedding training",
       "GPU traffic: a table of floats goes up, and gradients that are mostly zero come back."},
      {"lm-serving", "Language model serving",
       "GPU traffic: a small transformer is loaded as bf16, and answers 8 prompts."},
      {"photo-denoising", "Photo denoising",
       "GPU traffic: an fp16 network is loaded, and cleans up three photographs."}};
  return all;
}

const BundledDataset* findBundled(const std::string& name) {
  const auto found = std::ranges::find(allBundled(), name, &BundledDataset::name);
  return found == allBundled().end() ? nullptr : &*found;
}

std::vector<std::string> bundledDatasets() {
  std::vector<std::string> names;
  for (const BundledDataset& bundled : allBundled()) names.push_back(bundled.name);
  return names;
}

fs::path bundledPath(const std::string& name) { return dataFolder() / "datasets" / name; }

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
