#include "core/words/result_words.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/results/row_dimensions.h"

namespace packscope {
namespace {

std::string nameLeaders(const std::vector<Result>& best) {
  std::string first = best[0].label();
  if (best.size() == 1) return first;
  if (best.size() == 2) return fmt::format("{} and {} (a tie)", first, best[1].label());
  return fmt::format("{} (tied with {} more)", first, best.size() - 1);
}

std::string percent(double fraction) {
  if (fraction < 0.001) return "under 0.1%";
  if (fraction > 0.999 && fraction < 1) return "over 99.9%";
  return fmt::format("{:.{}f}%", fraction * 100,
                     fraction < 0.0995 || (fraction > 0.99 && fraction < 1) ? 1 : 0);
}

// What the steps cost, beside the figures.
std::string noteOnSteps(const Result& result) {
  const Steps& steps = result.spec.steps;
  const std::string setup = formatBytes(static_cast<double>(result.setup.bytes));
  if (steps.dictionaryBytes)
    return fmt::format("a dictionary of {}, trained in {}", setup,
                       formatDuration(result.setup.trainingSeconds));
  if (result.usesBase()) return fmt::format("against {} of {}", setup, result.dataset->base->name);
  if (!result.isSequential() || !result.peakMemoryBytes || result.setup.bytes) return "";
  return fmt::format("a connection holds {} at its two ends",
                     formatBytes(static_cast<double>(*result.peakMemoryBytes) / result.contextCount()));
}

std::string compareSizes(const Result& a, const Result& b) {
  const double relative = b.ratio() / a.ratio();
  if (relative == 1) return "is the same size as";
  return fmt::format("is {} {} than", percent(std::abs(relative - 1)), relative < 1 ? "smaller" : "larger");
}

std::string compareSpeeds(const Result& a, const Result& b, Metric metric, std::string_view verb) {
  Estimate speedA = valueOf(a, metric).value();
  Estimate speedB = valueOf(b, metric).value();
  // Pairs know better than two figures that were timed apart, once there are enough of them.
  if (a.paired && a.paired->baseline == b.name() && a.within({}).conditions() == b.conditions()) {
    const Estimate& paired = metric == Metric::CompressSpeed ? a.paired->compress : a.paired->decompress;
    if (!paired.isSingle && (!tied(paired, {1}) || paired.interval < speedA.interval + speedB.interval))
      std::tie(speedA, speedB) = std::pair(paired, Estimate{1});
  }
  if (!isSurelyBetter(speedA, speedB, metric) && !isSurelyBetter(speedB, speedA, metric))
    return fmt::format("is too close to call in {}ion speed", verb);
  const double longer = speedB.median / speedA.median;
  constexpr double readsBetterAsFactor = 1.5;
  if (longer >= readsBetterAsFactor)
    return fmt::format("takes {} times as long to {}", formatNumber(longer, 2), verb);
  if (longer > 1) return fmt::format("takes {} longer to {}", percent(longer - 1), verb);
  if (1 / longer >= readsBetterAsFactor)
    return fmt::format("{}es {} times as fast", verb, formatNumber(1 / longer, 2));
  return fmt::format("{}es {} faster", verb, percent(1 / longer - 1));
}

std::string headlineValueOf(const Result& result, Metric metric) {
  if (metric == Metric::Ratio)
    return (hasExactSize(result.status) ? "ratio " : "ratio ≈") + formatNumber(result.ratio());
  if (metric != Metric::LinkTime) return figureOf(result, metric) + " MB/s";
  return formatNumber(result.onLink->rawSeconds / result.onLink->seconds.median) + "× raw";
}

}  // namespace

std::string withoutOurCode(const std::string& name, const std::string& does) {
  return fmt::format(" The winner is Packscope's own codec; the best other, {}, {}.", name, does);
}

std::string suffixOf(const RowKey& conditions, bool namesChunks) {
  std::string suffix;
  for (const RowDimension& dimension : rowDimensions()) {
    if (dimension.named == RowDimension::Named::WhereItVaries
            ? namesChunks
            : dimension.needsColumnFor(std::span(&conditions, 1)))
      suffix += ", " + dimension.phrase(conditions);
  }
  return conditions.bound ? suffix + ", " + boundPhrase(conditions.bound, *conditions.dataset) : suffix;
}

std::string titleOf(const RowKey& conditions, bool namesChunks) {
  return conditions.dataset->title + suffixOf(conditions, namesChunks);
}

std::string labelOf(const RowKey& conditions, bool namesChunks) {
  return conditions.dataset->label() + suffixOf(conditions, namesChunks);
}

std::string titleOfInput(const Dataset& dataset) {
  std::string title = dataset.title;
  const std::string cutting = ", " + dataset.cutting.title();
  const size_t at = dataset.cutting.isWhole() ? title.npos : title.rfind(cutting);
  return at == title.npos ? title : title.erase(at, cutting.size());
}

std::string describeBriefly(const Dataset& dataset) {
  return fmt::format("{} ({}{})", dataset.label(), dataset.sizeText(),
                     dataset.base ? "; prev+ against " + dataset.base->name : "");
}

std::string gapsOf(const Dataset& dataset) {
  if (dataset.notRecorded.empty()) return "";
  return fmt::format(" Not recorded in {}, and so in no figure: {}.", dataset.title, dataset.notRecorded);
}

std::string noteOnGaps(const Dataset& dataset) { return "not recorded: " + dataset.notRecorded; }

std::string placeOf(const Dataset& dataset) { return dataset.site ? dataset.site->name : "this machine"; }

std::string baselineOf(const Result::Paired& paired) {
  return paired.isWithTwin ? "the same configuration with the system's library" : paired.baseline;
}

std::string chunkPhrase(uint64_t chunkBytes) {
  return chunkBytes ? "in " + chunkText(chunkBytes) + " chunks" : "in whole messages";
}

std::string chunkPhrase(const RowKey& conditions) {
  const Cutting& cutting = conditions.dataset->cutting;
  if (conditions.chunkBytes || cutting.isWhole()) return chunkPhrase(conditions.chunkBytes);
  if (cutting.writtenAs != FileFormat::None)
    return cutting.text().starts_with("as") ? cutting.title() : "cut into " + cutting.title();
  if (cutting.rewritesPages) return "in default pages";
  if (cutting.linesPerMessage == 1) return "line by line";
  return cutting.linesPerMessage ? "in batches of " + cutting.text() : "in " + cutting.text() + " chunks";
}

std::string figureOf(const Result& result, Metric metric) {
  const auto value = exactValueOf(result, metric);
  if (!value) return "";
  switch (infoOf(metric).kind) {
    case MetricInfo::Factor:
      return value->interval > 0 ? "≈" + formatNumber(value->median) : formatNumber(value->median, 4);
    case MetricInfo::Bytes: return formatBytes(value->median);
    case MetricInfo::Time: return formatDuration(value->median);
    default: return formatNumber(value->median);
  }
}

std::string describeValue(const Result& result, Metric metric) {
  const auto value = valueOf(result, metric);
  const std::string figure = figureOf(result, metric);
  if (value && metric == Metric::LinkTime) return figure + ", simulated";
  if (value && metric == Metric::Ratio && value->interval > 0)
    return fmt::format("{} ± {:.1f}%", figure, value->interval * 100);
  if (!value || infoOf(metric).kind != MetricInfo::Speed) return figure;
  return figure + " MB/s" + (result.samples > 1 ? fmt::format(" ± {:.1f}%", value->interval * 100) : "");
}

std::string noteOn(const Result& result) {
  const Result::Caveats& caveats = result.caveats;
  if (caveats.lacksDatasets) return "not measured on every dataset";
  std::string ofSteps = result.measured() ? noteOnSteps(result) : "";
  if (caveats.withoutFloats) {
    ofSteps += fmt::format("{}leaves out {} without floats", ofSteps.empty() ? "" : "; ",
                           counted(caveats.withoutFloats, "dataset", "datasets"));
  }
  if (!caveats.any()) return ofSteps;
  std::vector<std::string> notes;
  if (caveats.excerptBytes)
    notes.push_back("estimated from " + formatBytes(static_cast<double>(caveats.excerptBytes)));
  if (!caveats.problem.empty()) notes.push_back(caveats.problem);
  if (caveats.onlyAtOnce)
    notes.push_back(fmt::format("only {} at work at once, for want of chunks or cores",
                                counted(caveats.onlyAtOnce, "thread was", "threads were")));
  if (caveats.dataset->isSample()) notes.push_back("measured on " + caveats.dataset->sampleText());
  if (!caveats.dataset->notRecorded.empty()) notes.push_back(noteOnGaps(*caveats.dataset));
  if (caveats.isImported) notes.emplace_back("measured by lzbench");
  if (caveats.isSmall)
    notes.emplace_back("small dataset: it stays in the CPU's caches, so speeds may read too high");
  if (caveats.isSurveyOnly) notes.emplace_back("speeds from the first pass only");
  return fmt::format("{}{}{}{}", ofSteps, ofSteps.empty() ? "" : "; ",
                     caveats.dataset == result.dataset ? "" : caveats.dataset->name + ": ",
                     fmt::join(notes, "; "));
}

std::string briefNoteOn(const Result& result) {
  const DatasetPtr& dataset = result.caveats.dataset;
  if (!dataset || dataset->notRecorded.empty()) return noteOn(result);
  return replaced(noteOn(result), {{noteOnGaps(*dataset), "not all was recorded"}});
}

std::vector<Headline> headlines(const std::vector<Leaders>& leaders, const std::string& linkTitle) {
  constexpr const char* sendRaw = "send raw";
  std::vector<Headline> lines;
  for (const Leaders& best : leaders) {
    const Result& first = best.all[0];
    Headline line{best.metric == Metric::CompressSpeed ? "Fastest to compress" : "Fastest to decompress",
                  nameLeaders(best.all), headlineValueOf(first, best.metric), first.label(),
                  best.all.size() - 1};
    if (const auto& other = best.withoutOurs)
      line.withoutOurs = other->label() + ", " + headlineValueOf(*other, best.metric);
    if (best.metric == Metric::Ratio) {
      line.title = "Smallest";
      if (first.ratio() <= 1) line.value += ", so nothing shrinks it";
    } else if (best.metric == Metric::LinkTime) {
      // The Transfer view has a chunk size of its own, which changes the answer.
      const bool isWhole = !first.chunkBytes && first.dataset->cutting.isWhole();
      line.title = fmt::format("Best on {}, {}", linkTitle, isWhole ? "sent whole" : chunkPhrase(first));
      line.value += ", simulated";
      const bool mayYetWin = !best.isSettled && first.onLink->seconds.median < first.onLink->rawSeconds;
      if (!first.onLink->beatsRaw())
        line = mayYetWin ? Headline{line.title, "too early to call", first.label() + " leads"}
                         : Headline{line.title, sendRaw, "simulated"};
    } else if (best.isEarly) {
      line = {line.title, "too early to call", first.label() + " leads"};
    }
    line.isEarly = !best.isSettled;
    if (line.winner != sendRaw) line.row = first.key();
    lines.push_back(line);
  }
  return lines;
}

std::string describeLeftOut(const std::vector<Result>& results) {
  if (std::ranges::none_of(results, &Result::shrinks)) return "";
  std::vector<std::string> names;
  for (const Result& result : results) {
    if (result.measured() && !result.shrinks() && !result.spec.isPlainCopy()) names.push_back(result.label());
  }
  return names.empty()
             ? "memcpy only copies, so it does not count as fastest."
             : "memcpy only copies, so it does not count as fastest, nor does what saves under 1%: " +
                   firstFew(names, ", ", 4) + '.';
}

std::string toText(const std::vector<Headline>& headlines) {
  std::string text;
  for (const Headline& line : headlines) {
    text += fmt::format("{}{}: {}, {}", text.empty() ? "" : " · ", line.title, line.winner, line.value);
    if (!line.withoutOurs.empty()) text += " (Packscope's own codec; best other: " + line.withoutOurs + ')';
  }
  return text;
}

std::string savingPhrase(const Result& result) {
  const double share = Saving{result}.share();
  return share > 0 ? "would save " + percent(share) : "saves nothing";
}

std::string describe(const Saving& saving, size_t datasets) {
  const Result& best = saving.smallest;
  const Dataset& data = *best.dataset;
  const std::string subject =
      !data.isTotal ? (best.chunkBytes ? data.title : titleOfInput(data))
                    : fmt::format("the {}datasets{}", datasets ? formatCount(datasets) + ' ' : "",
                                  data.site ? " on " + data.site->name : "");
  const char* asStored = data.isTotal ? "as they are stored" : "as it is stored";
  const std::string codec = best.label() + (best.usesBase() ? ", with " + data.base->name + " kept," : "") +
                            (data.cutting.isWhole() && !best.chunkBytes ? "" : ' ' + chunkPhrase(best));
  const std::string sizes = fmt::format(
      "{}{} against {}{}", hasExactSize(best.status) ? "" : "about ", formatBytes(saving.bytesThen()),
      formatBytes(saving.bytesNow()),
      data.isSample() ? " for the sample"
      : formatBytes(saving.bytesThen()) != formatBytes(static_cast<double>(best.compressedBytes)) &&
              best.containerBytes
          ? ", headers included"
          : "");
  if (saving.isWorthIt()) {
    const bool isRaw = saving.bytesNow() >= static_cast<double>(best.originalBytes);
    const auto& other = saving.withoutOurs;
    return fmt::format("{} {} of {}{}: {}.{}", codec, savingPhrase(best), subject,
                       isRaw ? "" : fmt::format(" {} now", asStored), sizes,
                       other ? withoutOurCode(other->label(), savingPhrase(*other)) : "");
  }
  if (const auto rest = static_cast<double>(best.containerBytes); isMuchInNoItem(rest, saving.bytesNow())) {
    return fmt::format("{} of {} is in no item, and was not measured. With the rest, {} gives {}.",
                       percent(rest / saving.bytesNow()), subject, codec, sizes);
  }
  return fmt::format("{}. The smallest here, {}, gives {}.",
                     !best.storedBytes ? "Compressing gains little on " + subject
                     : data.isTotal    ? fmt::format("Leave {} {}", subject, asStored)
                                       : fmt::format("{} is fine {}", subject, asStored),
                     codec, sizes);
}

std::string compareInWords(const Result& a, const Result& b) {
  const auto name = [&](const Result& result) {
    return a.dataset == b.dataset ? result.label()
                                  : fmt::format("{} on {}", result.label(), result.dataset->label());
  };
  if (!a.measured() || !b.measured())
    return fmt::format("{} has no figures to compare.", name(a.measured() ? b : a));
  const bool provisional = a.status != Status::Ok || b.status != Status::Ok;
  return fmt::format("{} {} {}, {} and {}.{}", name(a), compareSizes(a, b), name(b),
                     compareSpeeds(a, b, Metric::CompressSpeed, "compress"),
                     compareSpeeds(a, b, Metric::DecompressSpeed, "decompress"),
                     provisional ? " Speeds are provisional." : "");
}

std::string describe(const Requirement& requirement) {
  const MetricInfo& info = infoOf(requirement.metric);
  return std::string(trimmed(fmt::format("{} {} {:g} {}", lowercase(info.title),
                                         info.higherIsBetter() ? "≥" : "≤", requirement.value, info.unit())));
}

std::string describe(const Shortlist& shortlist) {
  std::vector<std::string> parts;
  for (const Requirement& requirement : shortlist.requirements) parts.push_back(describe(requirement));
  if (!shortlist.frontiers.empty()) parts.emplace_back("the frontier");
  if (shortlist.top)
    parts.push_back(fmt::format("the top {} by {}", shortlist.top, lowercase(infoOf(shortlist.by).title)));
  return parts.empty() ? "" : fmt::format("Shown: {}.", fmt::join(parts, ", "));
}

}  // namespace packscope
