#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace packscope {

std::filesystem::path corporaFolder();

struct CorpusFile {
  std::string name;  // "silesia/dickens"
  std::string url;
  std::string gitBlobSha1;

  // In the user's cache. A file is there only once it is whole and has its hash.
  std::filesystem::path path() const;
  bool isFetched() const;
};

// Public data that Packscope can download.
struct Corpus {
  std::string name;
  std::string credit;
  std::vector<CorpusFile> files;

  std::filesystem::path folder() const;
  size_t countFetched() const;
  bool isFetched() const { return countFetched() == files.size(); }
};

// Those that Packscope knows. One in the user's corpora.csv adds to them, or replaces its namesake.
// Throws an Error that names the file and the line.
std::vector<Corpus> knownCorpora();

// "silesia", or a corpus of the one file "silesia/dickens" or "dickens", in any letter case.
std::optional<Corpus> findCorpus(const std::vector<Corpus>& corpora, std::string_view name);

// What findCorpus takes: each corpus, then its files.
std::vector<std::string> corpusNames(const std::vector<Corpus>& corpora);

}  // namespace packscope
