#include "core/words/evidence_words.h"

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/words/bound_words.h"

namespace packscope {
namespace {

std::string sentenceOn(const Spectrum& spectrum) {
  if (spectrum.length == 0) return "Too few lie side by side for a spectrum.";
  const std::optional<double> shortest = spectrum.shortestKeptWavelength();
  const std::string tolerance = fmt::format("{:g}%", 100 * Spectrum::tolerance);
  if (!shortest) return fmt::format("Even the longest waves change their variance by over {}.", tolerance);
  return fmt::format("The spectrum holds to {} {}.", tolerance,
                     spectrum.keptWaves() == spectrum.before.size()
                         ? "at every wavelength"
                         : fmt::format("down to waves of {:.3g} values", *shortest));
}

std::string outcomeOf(const Result& measured) {
  const std::string size = formatBytes(wholeBytesOf(measured));
  return (measured.dataset->isSample() ? "about " + size + ", by the sample's ratio of "
                                       : size + ", a ratio of ") +
         formatNumber(measured.ratio());
}

}  // namespace

std::string allowanceOf(const ErrorBound& bound, const DatasetItem& item) {
  const double amount = bound.forItem(item);
  return amount > 0 ? "±" + amountText(amount, item.meaning.unit) : "kept exact";
}

std::string basisOf(const ArrayEvidence& evidence) {
  return (evidence.isSample ? "a sample of " : "all ") + counted(evidence.errors.values, "value", "values");
}

std::string verdictOn(const ArrayEvidence& evidence) {
  const ErrorTally& errors = evidence.errors;
  const std::string& unit = evidence.item().meaning.unit;
  const std::string start = fmt::format("{} by {}, {}: ", evidence.item().name, evidence.row.spec.label(),
                                        allowanceOf(evidence.row.bound, evidence.item()));
  if (evidence.breaksBound())
    return start + "the codec breaks the bound, and " +
           (evidence.lostValues ? "loses " + counted(evidence.lostValues, "value.", "values.")
                                : "moves a value by " + amountText(errors.largest, unit) + '.');
  const std::string ratio =
      evidence.ratio > 0 ? "a ratio of " + formatNumber(evidence.ratio) + ", with " : "";
  if (errors.largest == 0) return fmt::format("{}{}no error in {}.", start, ratio, basisOf(evidence));
  return fmt::format("{}{}an RMS error of {} and a bias of {} over {}. {}", start, ratio,
                     amountText(errors.rms(), unit), amountText(errors.bias(), unit), basisOf(evidence),
                     sentenceOn(evidence.spectrum));
}

std::string describe(const SliceChange& change) {
  const std::string& unit = change.item().meaning.unit;
  if (change.source != SliceChange::Source::Array)
    return fmt::format(
        "A preview from {}: {}an RMS error of {}.",
        change.source == SliceChange::Source::Slice ? "this slice alone" : "a part of this slice",
        change.ratio > 0 ? "a ratio near " + formatNumber(change.ratio, 2) + " and " : "",
        amountText(change.errors.rms(), unit));
  if (change.errors.largest == 0) return "No value of this slice moves.";
  return fmt::format("Values here move by up to {}, of the {} allowed.{}",
                     amountText(change.errors.largest, unit), amountText(change.errors.bound, unit),
                     change.ratio > 0 ? " The array's ratio is " + formatNumber(change.ratio) + '.' : "");
}

std::string describe(const SuggestedBound& suggested, const DatasetItem& item) {
  if (suggested.bound == 0)
    return fmt::format("The bits of {} suggest no bound: {}.", item.name, brieflyOn(suggested, item));
  return fmt::format(
      "The sign, the exponent and {} of the mantissa hold 99% of the information in {}{}: ±{}.",
      counted(suggested.keptBits, "bit", "bits"), suggested.isFromSample ? "a sample of " : "", item.name,
      amountText(suggested.bound, item.meaning.unit));
}

std::string brieflyOn(const SuggestedBound& suggested, const DatasetItem& item) {
  switch (suggested.doubt) {
    case SuggestedBound::Doubt::FewValues: return "too few values";
    case SuggestedBound::Doubt::NoStructure: return "unrelated neighbours";
    case SuggestedBound::Doubt::NoNoise: return "no bit is noise";
    default:
      return fmt::format("±{} ({})", amountText(suggested.bound, item.meaning.unit),
                         counted(suggested.keptBits, "bit", "bits"));
  }
}

std::string describeSize(const Result& measured) {
  constexpr size_t mostRules = 4;
  return fmt::format("{} within {} gives {}.", measured.spec.label(),
                     measured.bound.rules.size() > mostRules ? "those bounds" : measured.bound.text(),
                     outcomeOf(measured));
}

std::string describeSearch(const Result& found, const WantedSize& wanted) {
  if (!found.measured())
    return fmt::format("{} finds no bound: {}.", found.spec.label(), found.caveats.problem);
  if (!found.isLossy())
    return fmt::format("No bound is needed: lossless, {} gives {}.", found.spec.label(), outcomeOf(found));
  return (wanted.isMetBy(found) ? "" : "That is out of reach: ") + describeSize(found);
}

std::string whyNoArrays(const Dataset& dataset) {
  if (dataset.isRemote()) return "This needs the values, which stay on " + dataset.siteName() + '.';
  if (!dataset.hasBytes())
    return "A saved run keeps sizes and errors, but not the values, and its input is gone or has changed.";
  return ErrorBound{true, 1}.reaches(dataset)
             ? "Its floats are single values, and its integers stay lossless."
             : whyNoLoss(dataset);
}

}  // namespace packscope
