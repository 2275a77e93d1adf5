#include "core/corpora/download.h"

#include <curl/curl.h>

#include <array>
#include <memory>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

constexpr long patienceSeconds = 30;

struct Transfer {
  uint64_t mostBytes;
  const std::function<void(uint64_t, uint64_t)>& onProgress;
  const std::stop_token& stop;
  std::string content{};
  bool isTooLarge = false;
  Clock::time_point lastReport{};
};

// No exception may pass through libcurl. Taking fewer bytes than it offers ends the transfer.
size_t receive(char* bytes, size_t /*one*/, size_t count, void* context) try {
  auto& transfer = *static_cast<Transfer*>(context);
  transfer.isTooLarge = transfer.content.size() + count > transfer.mostBytes;
  if (transfer.isTooLarge) return 0;
  transfer.content.append(bytes, count);
  return count;
} catch (const std::bad_alloc&) {
  return 0;
}

// libcurl calls this about once a second even while nothing arrives.
int watch(void* context, curl_off_t expected, curl_off_t received, curl_off_t /*up*/, curl_off_t /*sent*/) {
  auto& transfer = *static_cast<Transfer*>(context);
  if (received > 0 && Clock::now() - transfer.lastReport > Seconds(0.05)) {
    transfer.lastReport = Clock::now();
    transfer.onProgress(received, expected);
  }
  return transfer.stop.stop_requested() ? 1 : 0;
}

}  // namespace

std::string download(const std::string& url, uint64_t mostBytes,
                     const std::function<void(uint64_t, uint64_t)>& onProgress, const std::stop_token& stop) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(started == CURLE_OK ? curl_easy_init() : nullptr,
                                                    curl_easy_cleanup);
  if (!curl) throw Error("cannot download {}: libcurl did not start", url);

  Transfer transfer{mostBytes, onProgress, stop};
  std::array<char, CURL_ERROR_SIZE> reason{};
  const auto set = [&](CURLoption option, auto value) {
    if (const CURLcode refused = curl_easy_setopt(curl.get(), option, value))
      throw Error("cannot download {}: {}", url, curl_easy_strerror(refused));
  };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_USERAGENT, "packscope/" PACKSCOPE_VERSION);
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_REDIR_PROTOCOLS_STR, lowercase(url).starts_with("https:") ? "https" : "http,https");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, 5L);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(mostBytes));
  set(CURLOPT_CONNECTTIMEOUT, patienceSeconds);
  set(CURLOPT_LOW_SPEED_TIME, patienceSeconds);
  set(CURLOPT_LOW_SPEED_LIMIT, 100L);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_ERRORBUFFER, reason.data());
  set(CURLOPT_WRITEFUNCTION, &receive);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_XFERINFOFUNCTION, &watch);
  set(CURLOPT_XFERINFODATA, &transfer);
  set(CURLOPT_NOPROGRESS, 0L);

  const CURLcode result = stop.stop_requested() ? CURLE_ABORTED_BY_CALLBACK : curl_easy_perform(curl.get());
  if (result == CURLE_OK) return std::move(transfer.content);
  if (result == CURLE_ABORTED_BY_CALLBACK)
    throw Error("the download was stopped; the files that were whole are kept");
  if (result == CURLE_FILESIZE_EXCEEDED || transfer.isTooLarge)
    throw Error("cannot download {}: it is larger than the limit of {}", url, formatExactSize(mostBytes));
  if (result == CURLE_WRITE_ERROR) throw Error("cannot download {}: out of memory", url);
  throw Error("cannot download {}: {}", url, reason[0] ? reason.data() : curl_easy_strerror(result));
}

}  // namespace packscope
