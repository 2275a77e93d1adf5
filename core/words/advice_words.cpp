#include "core/words/advice_words.h"

#include <fmt/ranges.h>

#include "core/base/text.h"
#include "core/recommend/as_stored.h"
#include "core/request/plan_options.h"
#include "core/request/recipe_options.h"
#include "core/rewriting/archive.h"
#include "core/words/result_words.h"
#include "core/words/transfer_words.h"

namespace packscope {
namespace {

bool isStorage(const Recommendation& found) { return found.question.goal == Goal::Storage; }

std::string amountOf(double amount, std::string_view one, std::string_view many) {
  const std::string number = amount < 1000 ? fmt::format("{:.3g}", amount) : formatNumber(amount);
  return fmt::format("{} {}", number, amount == 1 ? one : many);
}

std::string shareText(double share) { return formatNumber(std::abs(share) * 100, 2) + '%'; }

// "costs $12.0" or, for the measured bytes, "takes 3.40 ms".
std::string costPhrase(const Recommendation& found, const Lane& lane) {
  return isStorage(found) ? "costs " + costText(found, lane) : "takes " + formatDuration(lane.seconds.median);
}

std::string nameOf(const Recommendation& found, const Lane& lane) {
  return lane.chunkBytes || found.question.goal == Goal::Transfer ? nameWithChunks(lane) : lane.label();
}

std::string storagePhrase(const Question& question) {
  return fmt::format("{} for {}", formatBytes(static_cast<double>(question.modelled().volumeBytes)),
                     amountOf(question.storage.months, "month", "months"));
}

std::string pricePhrase(const Question& question) {
  return fmt::format("at ${:g} a TB a month", question.storage.pricePerTBMonth);
}

// Against the data as it is stored: "saves $120 (25%) at $20 a TB a month", or "saves 25%" of a time.
std::string gainPhrase(const Recommendation& found) {
  const double saving = found.savingOf(found.best());
  const std::string verb = saving > 0 ? "saves " : "adds ";
  if (!isStorage(found)) return verb + shareText(saving);
  return verb + fmt::format("{} ({}) {}", formatMoney(std::abs(saving) * found.costOf(found.asStored())),
                            shareText(saving), pricePhrase(found.question));
}

std::string storageAdviceOn(const Recommendation& found) {
  const Lane& best = found.best();
  if (!best.row)
    return fmt::format("Keep it raw: {} {} {}.", storagePhrase(found.question), costPhrase(found, best),
                       pricePhrase(found.question));
  return fmt::format(
      "Use {}: {} {} at a {}ratio of {}, against {} {}.", nameOf(found, best), storagePhrase(found.question),
      costPhrase(found, best), found.promisedBytesOf(best) ? "file " : "",
      formatNumber(resultOf(best, found.study.dataset).ratio()), costText(found, found.study.raw()),
      found.storedLane || !found.promisedBytesOf(best) ? "raw" : "as it is stored now");
}

std::string timeAdviceOn(const Recommendation& found) {
  const Study& study = found.study;
  const Lane& best = found.best();
  const bool isDownload = found.question.goal == Goal::Download;
  const std::string time = fmt::format("{}{} on {}", isDownload ? "a reader waits " : "",
                                       formatDuration(best.seconds.median), study.route.link.title);
  if (!best.row)
    return fmt::format("{} raw (none): {}.", isDownload ? "Offer it" : "Send", time) +
           projectionOf(study, best);
  std::string text = fmt::format("Use {}: {}, {} times as fast as raw.", nameOf(found, best), time,
                                 formatNumber(study.speedup(best)));
  if (isDownload)
    text += fmt::format(" Compressing takes {}, once.", formatDuration(best.compressSeconds.median));
  return text + projectionOf(study, best);
}

std::string storedCostOf(const Recommendation& found) {
  return costPhrase(found, found.asStored()) + (found.findings.storedDecoding || !found.storedLane
                                                    ? ""
                                                    : " without its decoding, which is not measured");
}

std::string promiseOn(const Recommendation& found) {
  const Dataset& dataset = *found.study.dataset;
  const std::optional<RecipeTarget>& format = found.question.format;
  if (!format || !format->isFileFormat() || &found.best() == &found.asStored()) return "";
  if (const std::optional<uint64_t> bytes = found.promisedBytesOf(found.best())) {
    const Findings::Confirmed* confirmed = found.findings.confirmationOf(found.best());
    const bool isForApply = dataset.rewriting->isForApply();
    const bool isOfAll = confirmed ? confirmed->isOfAll : !dataset.isSample() && !isForApply;
    return fmt::format(" {} writes {} bytes{}, in place of {}.", isForApply ? "'apply'" : "The recipe",
                       formatCount(*bytes), isOfAll ? "" : ", going by a sample",
                       formatCount(dataset.rewriting->bytesNow));
  }
  const char* inputs = format->format == FileFormat::Parquet ? "Parquet files"
                       : format->format == FileFormat::Zarr  ? "Zarr stores, and HDF5, NetCDF and .npy files"
                                                             : "HDF5, NetCDF and .npy files";
  return fmt::format(" No size is promised, since only whole {} are rewritten.", inputs);
}

std::string ruleMissedBy(const Recommendation& found, const Lane& lane) {
  const Result result = resultOf(lane, found.study.dataset);
  const Requirement missed = std::ranges::max(
      found.question.requirements, {}, [&](const Requirement& rule) { return rule.shortfallOf(result); });
  return fmt::format("{} with {}", describe(missed), describeValue(result, missed.metric));
}

std::string whyNoAdvice(const Recommendation& found) {
  if (const auto& format = found.question.format;
      format && found.findings.screened == 0 && found.findings.failed.empty() && found.findings.rows.empty())
    return fmt::format("{} offers none of these configurations for this data, cut as it is.",
                       titleOf(*format));
  if (found.ruledOut.empty()) return "No codec could be measured.";
  const Lane& nearest = *std::ranges::min_element(found.ruledOut, {}, [&](const Lane& lane) {
    return found.question.shortfallOf(resultOf(lane, found.study.dataset));
  });
  return fmt::format("Nothing that was tried meets the rules. The nearest, {}, misses {}.", nearest.label(),
                     ruleMissedBy(found, nearest));
}

std::string rivalsOf(const Recommendation& found) {
  const Lane& best = found.best();
  std::vector<std::string> close;
  for (const size_t lane : std::span(found.ranking).subspan(1)) {
    if (isTooCloseToCall(found.study.lanes[lane], best)) close.push_back(found.study.lanes[lane].label());
  }
  if (!close.empty()) return fmt::format("Too close to call: {}. ", firstFew(close, ", ", 6));
  const Lane* second = found.runnerUp();
  if (!second) return "";
  const std::string margin = shareText(second->seconds.median / best.seconds.median - 1);
  return fmt::format("The runner-up, {}, {}. ", nameOf(found, *second),
                     isStorage(found) ? "costs " + margin + " more" : "takes " + margin + " longer");
}

std::string rangeOf(const Recommendation& found) {
  if (!isStorage(found)) {
    const auto [from, to] = found.bandwidths;
    return fmt::format("This holds from {} {}.", formatBitRate(from),
                       std::isinf(to) ? "up" : "to " + formatBitRate(to));
  }
  const auto [from, to] = found.reads;
  return fmt::format("This holds for {} to {} months, or for {} {}.", formatNumber(found.months.from, 2),
                     formatNumber(found.months.to, 2), formatCount(std::llround(from)),
                     std::isinf(to) ? "reads or more" : "to " + amountOf(to, "read", "reads"));
}

}  // namespace

std::string formatMoney(double amount) {
  const bool hasCents = amount >= 0.1 && amount < 100;
  return '$' + (hasCents ? fmt::format("{:.2f}", amount) : formatNumber(amount, 2));
}

std::string costText(const Recommendation& found, const Lane& lane) {
  return isStorage(found) ? formatMoney(found.costOf(lane)) : formatWait(found.costOf(lane));
}

std::string labelOf(const Recommendation& found, const Lane& lane) {
  return found.storedLane && &lane == &*found.storedLane ? "as stored now" : lane.label();
}

std::string titleOf(const RecipeTarget& format) {
  return std::string(format.isFileFormat() ? titleOf(format.format) : format.title);
}

std::string describe(const Question& question) {
  const StorageTerms& terms = question.storage;
  return question.goal == Goal::Storage
             ? fmt::format(
                   "Keeping {}, written once and read {}, at ${:g} a TB a month and ${:g} a core-hour.",
                   storagePhrase(question), amountOf(terms.reads, "time", "times"), terms.pricePerTBMonth,
                   terms.pricePerCoreHour)
             : fmt::format("Simulated on {}{}.", describe(question.route),
                           question.goal == Goal::Download ? ", with the data compressed beforehand" : "");
}

std::string describeRules(const Question& question) {
  std::string text;
  if (question.format) text = fmt::format(" Only what {} offers.", titleOf(*question.format));
  std::vector<std::string> rules;
  for (const Requirement& requirement : question.requirements) rules.push_back(describe(requirement));
  return rules.empty() ? text : text + fmt::format(" Only with {}.", fmt::join(rules, " and "));
}

std::string describeSearch(const Findings& findings) {
  return fmt::format("{} tried on a sample, and {} in full{}.",
                     counted(findings.screened, "configuration was", "configurations were"),
                     distinct(findings.rows, &Row::name).size(),
                     findings.unreached ? "; the time ran out for " +
                                              counted(findings.unreached, "slower one", "slower ones")
                                        : "");
}

std::string adviceOn(const Recommendation& found) {
  if (!found.hasAnswer()) return whyNoAdvice(found);
  const Lane& best = found.best();
  const auto costOf = [&](const Lane& lane) { return costPhrase(found, lane); };
  const std::string loss = lossOf(found.study, best, costOf);
  const std::string method = found.storedLane ? storedMethodOf(*found.study.dataset) : "raw";
  const double unmeasured = found.unmeasuredShare();
  const std::string rest =
      fmt::format(" {} of the input is in no item, and was not measured; as plain bytes, all of it would be.",
                  shareText(unmeasured));
  if (found.isFineAsStored && unmeasured > 0) {
    return fmt::format("No codec gains enough on the items. As they are stored ({}), that {}.{}{}", method,
                       storedCostOf(found), rest, loss);
  }
  if (found.isFineAsStored && (found.storedLane || best.row)) {
    return fmt::format("Leave it as it is stored ({}): that {}{}. The best found, {}, {}.{}", method,
                       storedCostOf(found), isStorage(found) ? ", " + pricePhrase(found.question) : "",
                       nameOf(found, best), costOf(best), loss);
  }
  std::string text = isStorage(found) ? storageAdviceOn(found) : timeAdviceOn(found);
  if (found.storedLane) {
    text += fmt::format(" As it is stored now ({}) it {}, so this {}.", method, storedCostOf(found),
                        gainPhrase(found));
  } else if (isStorage(found) && best.row) {
    text += " That " + gainPhrase(found) + '.';
  }
  if (unmeasured > 0) text += rest;
  return text + promiseOn(found) + loss + rivalOfOurs(found.study, best, costOf) +
         (isStorage(found) || best.row ? "" : turnaroundOf(found.study));
}

std::string limitsOf(const Recommendation& found) {
  if (!found.hasAnswer()) return "";
  std::string text = rivalsOf(found) + rangeOf(found) + extrapolationOf(found.study);
  if (!found.ruledOut.empty() && !isTooCloseToCall(found.best(), found.ruledOut[0])) {
    const Lane& better = found.ruledOut[0];
    text += fmt::format(" {} {}, but misses {}.", better.label(), costPhrase(found, better),
                        ruleMissedBy(found, better));
  }
  if (const auto& untried = found.findings.untried) {
    text += fmt::format(" On a sample {} was {} better still, but measuring it takes a search of about {}.",
                        untried->spec.label(), shareText(untried->gain), formatWait(untried->budget.count()));
  }
  return text + gapsOf(*found.study.dataset);
}

std::string howToApply(const Recommendation& found, const Catalog& catalog) {
  if (!found.hasAnswer() || found.isFineAsStored || &found.best() == &found.asStored()) return "";
  const Lane& best = found.best();
  if (!best.row && !found.promisedBytesOf(best)) return "";
  const Dataset& dataset = *found.study.dataset;
  const RowKey key =
      best.row ? best.row->key() : RowKey{found.study.dataset, parseSpecs(copyCodec, catalog).at(0)};
  if (found.promisedBytesOf(best) && dataset.rewriting->isForApply()) {
    const std::string output = suggestedOutput(dataset.source, dataset.cutting.writtenAs);
    return fmt::format("To write it:\n  {}\n",
                       printable(applyCommandFor(dataset.source, output, planWith(key))));
  }
  const RecipeRequest request = recipeRequestOf({key});
  const RecipeTarget target = found.question.format ? *found.question.format : bestTargetFor(request);
  const Recipe recipe = makeRecipe(request, target, catalog);
  return fmt::format("To apply it{}, with {}:\n  {}\n", recipe.isExact() ? "" : " as nearly as a recipe can",
                     recipe.needs, commandForRecipe(request, target));
}

}  // namespace packscope
