#include "core/explain/bound_search.h"

#include <cmath>
#include <map>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/datasets/excerpt.h"
#include "core/explain/bound_steps.h"

namespace packscope {
namespace {

// The percentages with two digits are numbered from 0.0000001%.
constexpr int boundsInAPowerOfTen = 90;
constexpr int loosestNumber = 8 * boundsInAPowerOfTen;

double percentNumbered(int number) {
  const int power = number / boundsInAPowerOfTen;
  return rounded((10 + number % boundsInAPowerOfTen) * std::pow(10, power - 8), 2);
}

class BoundSearch {
 public:
  BoundSearch(RowKey row, double ratio, const EngineSettings& settings, const std::stop_token& stop)
      : row_(std::move(row)), ratio_(ratio), settings_(settings), stop_(stop) {}

  // The strides grow until the answer lies between two bounds.
  int run(int number, int stride) {
    for (int turn = 0; enough_ - tooTight_ > 1; ++turn) {
      ErrorBound bound{true, percentNumbered(number), row_.bound.rules};
      const Result& result = tried_[number] =
          measureOnce({row_.within(std::move(bound))}, settings_, stop_).at(0);
      (result.measured() && result.ratio() >= ratio_ ? enough_ : tooTight_) = number;
      number = !tried_.contains(enough_)     ? number + stride
               : !tried_.contains(tooTight_) ? number - stride
               : turn % 3 == 2               ? (tooTight_ + enough_) / 2
                                             : interpolated();
      number = std::min(std::max(number, tooTight_ + 1), enough_ - 1);
      stride = std::min(3 * stride, loosestNumber);
    }
    return std::min(enough_, loosestNumber);
  }

  const Result& resultOf(int number) const { return tried_.at(number); }

 private:
  // On log scales the ratio follows the bound about linearly.
  int interpolated() const {
    const Result& low = tried_.at(tooTight_);
    const Result& high = tried_.at(enough_);
    const double share =
        low.measured() ? std::log(ratio_ / low.ratio()) / std::log(high.ratio() / low.ratio()) : 0.5;
    const double percent = low.bound.amount * std::pow(high.bound.amount / low.bound.amount, share);
    int number = tooTight_;
    while (number < enough_ && percentNumbered(number) < percent) ++number;
    return number;
  }

  RowKey row_;
  double ratio_;
  const EngineSettings& settings_;
  const std::stop_token& stop_;
  std::map<int, Result> tried_;
  int tooTight_ = -1;
  int enough_ = loosestNumber + 1;
};

double ratioWanted(const WantedSize& wanted, const Dataset& dataset) {
  if (!wanted.bytes) return wanted.ratio;
  return static_cast<double>(dataset.isSample() ? dataset.totalBytes : dataset.measuredBytes) /
         static_cast<double>(wanted.bytes);
}

}  // namespace

WantedSize WantedSize::parse(std::string_view text) {
  const std::string word = lowercase(trimmed(text));
  const std::optional<double> ratio =
      parseNumber<double>(trimmed(word.substr(0, word.size() - word.ends_with('x'))));
  if (!ratio && !word.ends_with('x')) {
    if (const uint64_t bytes = parseSize(text)) return {.bytes = bytes};
  } else if (ratio && std::isfinite(*ratio) && *ratio > 1) {
    return {.ratio = *ratio};
  }
  throw UsageError("'{}' is neither a size such as 10MB nor a ratio above 1 such as 8x", trimmed(text));
}

bool WantedSize::isMetBy(const Result& result) const {
  return result.measured() && result.ratio() >= ratioWanted(*this, *result.dataset);
}

double wholeBytesOf(const Result& result) {
  return result.dataset->isSample() ? static_cast<double>(result.dataset->totalBytes) / result.ratio()
                                    : static_cast<double>(result.compressedBytes);
}

std::vector<Result> measureOnce(const std::vector<RowKey>& rows, const EngineSettings& settings,
                                const std::stop_token& stop) {
  const std::vector<Row> measured = measure(
      rows, {.refineBudget = {}, .timeout = settings.timeout, .memoryBytes = settings.memoryBytes}, {}, stop);
  if (stop.stop_requested()) throw Error("measuring was stopped");
  return resultsOf(measured);
}

Result searchBound(const RowKey& row, const WantedSize& wanted, const EngineSettings& settings,
                   const std::stop_token& stop) {
  if (!row.spec.codec->needsBound()) {
    Result lossless = measureOnce({row.with(row.spec.withoutRounding()).within({})}, settings, stop).at(0);
    if (wanted.isMetBy(lossless)) return lossless;
  }
  const double ratio = ratioWanted(wanted, *row.dataset);
  int start = loosestNumber - 2 * boundsInAPowerOfTen;
  int stride = boundsInAPowerOfTen;
  // Of much data, an excerpt tells where to begin.
  if (constexpr uint64_t excerptBytes = 2 * MiB;
      row.dataset->hasBytes() && row.dataset->measuredBytes > 8 * excerptBytes) {
    const auto excerpt =
        std::make_shared<const Dataset>(excerptOf(*row.dataset, row.chunkBytes, excerptBytes));
    start = BoundSearch(row.with(excerpt).inChunksOf(0), ratio, settings, stop).run(start, stride);
    stride = 1;
  }
  BoundSearch search(row, ratio, settings, stop);
  return search.resultOf(search.run(start, stride));
}

}  // namespace packscope
