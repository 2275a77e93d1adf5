#include "core/corpora/corpus.h"

#include <algorithm>

#include "core/base/csv_reader.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/os/files.h"
#include "core/os/host.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

// These become names in the cache, so they must not lead out of it.
const std::string& checkedName(const CsvRecord& record, size_t column) {
  const std::string& name = record.fields[column];
  if (name.empty() || name.starts_with('.') ||
      name.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
    throw Error("line {}: '{}' cannot be the name of a file", record.line, name);
  return name;
}

void readList(const fs::path& path, const std::vector<std::string>& columns,
              const std::function<void(const CsvRecord&)>& onRecord) {
  const std::string text = readFile(path, MiB);
  try {
    readCsv(text, columns, onRecord);
  } catch (const Error& failure) {
    throw Error("{}: {}", path.string(), failure.what());
  }
}

std::vector<Corpus> readCorpora(const fs::path& path) {
  std::vector<Corpus> corpora;
  readList(path, {"collection", "name", "url", "git_blob_sha1"}, [&](const CsvRecord& record) {
    const std::string name = lowercase(checkedName(record, 0));
    const std::string hash = lowercase(record.fields[3]);
    if (hash.size() != 40 || hash.find_first_not_of("0123456789abcdef") != std::string::npos)
      throw Error("line {}: '{}' is not a SHA-1 of 40 hexadecimal digits", record.line, record.fields[3]);
    auto corpus = std::ranges::find(corpora, name, &Corpus::name);
    if (corpus == corpora.end()) corpus = corpora.insert(corpus, {name, "From your own list.", {}});
    const CorpusFile file{name + '/' + checkedName(record, 1), record.fields[2], hash};
    if (std::ranges::count(corpus->files, file.name, &CorpusFile::name) > 0)
      throw Error("line {}: {} is listed twice", record.line, file.name);
    corpus->files.push_back(file);
  });
  return corpora;
}

}  // namespace

fs::path corporaFolder() { return cacheFolder() / "corpora"; }

fs::path CorpusFile::path() const { return corporaFolder() / name; }

bool CorpusFile::isFetched() const {
  std::error_code ignored;
  return fs::is_regular_file(path(), ignored);
}

fs::path Corpus::folder() const { return corporaFolder() / name; }

size_t Corpus::countFetched() const { return std::ranges::count_if(files, &CorpusFile::isFetched); }

std::vector<Corpus> knownCorpora() {
  const fs::path bundled = dataFolder() / "datasets/corpora";
  std::vector<Corpus> corpora = readCorpora(bundled / "files.csv");
  std::error_code ignored;
  if (const fs::path own = configFolder() / "corpora.csv"; fs::exists(own, ignored)) {
    for (Corpus& corpus : readCorpora(own)) {
      const auto namesake = std::ranges::find(corpora, corpus.name, &Corpus::name);
      (namesake == corpora.end() ? corpora.emplace_back() : *namesake) = std::move(corpus);
    }
  }
  readList(bundled / "credits.csv", {"collection", "credit"}, [&](const CsvRecord& record) {
    for (Corpus& corpus : corpora) {
      if (corpus.name == record.fields[0]) corpus.credit = record.fields[1];
    }
  });
  return corpora;
}

std::optional<Corpus> findCorpus(const std::vector<Corpus>& corpora, std::string_view name) {
  std::string wanted = lowercase(trimmed(name));
  if (wanted.ends_with('/')) wanted.pop_back();
  const auto whole = std::ranges::find(corpora, wanted, &Corpus::name);
  if (whole != corpora.end()) return *whole;
  for (const Corpus& corpus : corpora) {
    for (const CorpusFile& file : corpus.files) {
      if (lowercase(file.name) == wanted || lowercase(file.name) == corpus.name + '/' + wanted)
        return Corpus{file.name, corpus.credit, {file}};
    }
  }
  return std::nullopt;
}

std::vector<std::string> corpusNames(const std::vector<Corpus>& corpora) {
  std::vector<std::string> names;
  for (const Corpus& corpus : corpora) {
    names.push_back(corpus.name);
    for (const CorpusFile& file : corpus.files) names.push_back(file.name);
  }
  return names;
}

}  // namespace packscope
