#include "core/words/batch_words.h"

#include <fmt/format.h>

#include <cmath>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/words/result_words.h"

namespace packscope {

std::string batchText(uint64_t lines) { return counted(lines, "line", "lines"); }

std::string lineRatePhrase(double linesPerSecond) {
  const bool isWhole = linesPerSecond == std::floor(linesPerSecond);
  return (isWhole ? batchText(std::llround(linesPerSecond)) : fmt::format("{} lines", linesPerSecond)) +
         " a second";
}

std::string describe(const BatchDelay& delay) {
  return delay.keepsUp() ? formatWait(delay.seconds().median) : "too slow";
}

std::string verdictOn(const BatchSweep& sweep) {
  if (sweep.batches.size() < 2) return "";
  const std::string rate = "At " + lineRatePhrase(sweep.linesPerSecond);
  const std::optional<BatchSweep::Finding> found = sweep.finding();
  if (!found) return rate + ", none of these codecs keeps up.";
  const auto& [smallest, enough, best] = *found;
  std::string text = fmt::format(
      "{}, to send few bytes, use {} {}: a ratio of {}, and a line waits up to {} to be sent.", rate,
      enough.label(), chunkPhrase(enough), formatNumber(enough.ratio()), describe(sweep.delayOf(enough)));
  if (enough != best)
    text += fmt::format(" The best ratio, {}, takes {} {} and a wait of {}.", formatNumber(best.ratio()),
                        best.label(), chunkPhrase(best), describe(sweep.delayOf(best)));
  if (smallest != enough) {
    std::string phrase = chunkPhrase(smallest);
    phrase[0] = static_cast<char>(std::toupper(phrase[0]));
    text +=
        fmt::format(" {}, the best is {} with {}.", phrase, formatNumber(smallest.ratio()), smallest.label());
  }
  return text;
}

}  // namespace packscope
