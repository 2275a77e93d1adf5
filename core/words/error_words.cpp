#include "core/words/error_words.h"

#include <fmt/format.h>

#include "core/words/result_words.h"

namespace packscope {

std::string verdictOn(const ErrorSweep::Gain& gain) {
  const Result& best = gain.smallest;
  const std::string outcome = gain.lossless && best.ratio() <= gain.lossless->ratio()
                                  ? "gains nothing"
                                  : "gives " + formatBytes(static_cast<double>(best.compressedBytes)) +
                                        (best.dataset->isSample() ? " for the sample" : "");
  const auto& other = gain.withoutOurs;
  return fmt::format(
      "{}, {}, {}: a ratio of {}{}.{}", best.spec.label(), boundPhrase(best.bound, *best.dataset), outcome,
      formatNumber(best.ratio()),
      gain.lossless ? ", against " + formatNumber(gain.lossless->ratio()) + " lossless" : "",
      other ? withoutOurCode(other->spec.label(), "reaches " + formatNumber(other->ratio())) : "");
}

}  // namespace packscope
