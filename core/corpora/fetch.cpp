#include "core/corpora/fetch.h"

#include <sha1.h>

#include <array>

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/corpora/download.h"
#include "core/os/files.h"
#include "core/os/output_files.h"

namespace packscope {
namespace {

// A file stays in memory until its hash is checked, so not even a kill leaves a part of it behind.
constexpr uint64_t largestFile = GiB;

bool isIntact(const CorpusFile& file) {
  return file.isFetched() && gitBlobSha1(readFile(file.path(), largestFile)) == file.gitBlobSha1;
}

}  // namespace

double FetchProgress::fraction() const {
  const double ofFile = expectedBytes ? static_cast<double>(bytes) / static_cast<double>(expectedBytes) : 0;
  return (static_cast<double>(filesDone) + ofFile) / static_cast<double>(files);
}

std::string FetchProgress::text() const {
  return fmt::format("{}, {} of {}: {}{}", file, filesDone + 1, files,
                     formatBytes(static_cast<double>(bytes)),
                     expectedBytes ? " of " + formatBytes(static_cast<double>(expectedBytes)) : "");
}

void fetch(const Corpus& corpus, const std::function<void(const FetchProgress&)>& onProgress,
           const std::stop_token& stop) {
  for (size_t i = 0; i < corpus.files.size(); ++i) {
    const CorpusFile& file = corpus.files[i];
    const auto report = [&](uint64_t bytes, uint64_t expected) {
      onProgress({file.name, i, corpus.files.size(), bytes, expected});
    };
    report(0, 0);
    if (isIntact(file)) continue;
    const std::string content = download(file.url, largestFile, report, stop);
    if (const std::string hash = gitBlobSha1(content); hash != file.gitBlobSha1) {
      throw Error("{} sent {} with the hash {}, but {} has {}; it was not kept", file.url,
                  formatBytes(static_cast<double>(content.size())), hash, file.name, file.gitBlobSha1);
    }
    createFolder(file.path().parent_path());
    writeFileAtomically(file.path(), content);
  }
}

std::string gitBlobSha1(std::string_view content) {
  const std::string header = fmt::format("blob {}", content.size());
  SHA1_CTX context;
  SHA1Init(&context);
  SHA1Update(&context, reinterpret_cast<const uint8_t*>(header.c_str()), header.size() + 1);
  SHA1Update(&context, reinterpret_cast<const uint8_t*>(content.data()), content.size());
  std::array<char, SHA1_DIGEST_STRING_LENGTH> digits{};
  return SHA1End(&context, digits.data());
}

}  // namespace packscope
