#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

#include "core/corpora/corpus.h"

namespace packscope {

struct FetchProgress {
  std::string file{};
  size_t filesDone = 0;
  size_t files = 0;
  uint64_t bytes = 0;
  uint64_t expectedBytes = 0;  // 0 until the server tells.

  double fraction() const;
  std::string text() const;  // "silesia/nci, 4 of 12: 12.3 MB of 33.6 MB"
};

// Downloads the files that the cache lacks, or holds with another hash. This is the only use of the
// network beside `serve` and `send`. If it fails or is stopped it throws an Error, and the files that
// were whole by then stay.
void fetch(const Corpus& corpus, const std::function<void(const FetchProgress&)>& onProgress,
           const std::stop_token& stop);

// SHA-1 of "blob", a space, the size, a zero byte and the content.
std::string gitBlobSha1(std::string_view content);

}  // namespace packscope
