#include "ui/views/facts.h"

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/recommend/promise.h"
#include "core/results/cutting_chunk.h"
#include "core/results/row_dimensions.h"
#include "core/tables/result_columns.h"
#include "core/transfer/what_if.h"
#include "core/words/advice_words.h"
#include "core/words/result_words.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

QString plusOrMinus(double interval) {
  return interval > 0 ? qt("±" + formatNumber(interval * 100, 2) + '%') : "";
}

Fact speedFact(const Result& result, Metric metric, const QString& name, const Estimate& seconds) {
  return {name, qt(figureOf(result, metric) + " MB/s"),
          "Original bytes a second. A second run should come within the ±.",
          seconds.at(seconds.median / static_cast<double>(result.originalBytes)),
          result.samples > 1 ? plusOrMinus(seconds.interval) : ""};
}

QList<Fact> timeFacts(const Estimate& seconds, double rawSeconds) {
  const double speedup = rawSeconds / seconds.median;
  return {{"Takes", qt(formatWait(seconds.median)), "To compress it, send it and decompress it", seconds},
          {"Raw takes", qt(formatWait(rawSeconds)), "To send it as it is"},
          {"Speed-up", qt(formatNumber(speedup) + (tied(seconds, {rawSeconds}) ? "×, unsure" : "×")),
           "The time of sending it raw, over this one's. Below 1, compressing costs time."}};
}

QString linkHeading(const Route& route, const std::string& what) {
  return qt(what + " on " + route.link.title + ", simulated");
}

}  // namespace

FactList factsOf(const Result& result) {
  if (!result.measured()) return {{}, {{"Status", qt(nameOf(result.status))}}};
  const auto bytes = [](uint64_t count) { return qt(formatBytes(static_cast<double>(count))); };
  QList<Fact> lines{
      {"Ratio", qt(figureOf(result, Metric::Ratio)), "The original size over the compressed size",
       Estimate{1 / result.ratio(), 0, result.sizeInterval}, plusOrMinus(result.sizeInterval)},
      {"Size",
       bytes(result.compressedBytes),
       qt(formatCount(result.originalBytes) + " bytes become " + formatCount(result.compressedBytes)),
       {},
       "of " + bytes(result.originalBytes)},
      speedFact(result, Metric::CompressSpeed, "Compress", result.compressSeconds),
      speedFact(result, Metric::DecompressSpeed, "Decompress", result.decompressSeconds)};
  if (result.peakMemoryBytes)
    lines << Fact{"Memory", bytes(*result.peakMemoryBytes),
                  "The codec's own peak, above its input and output"};
  if (result.isLossy()) {
    lines << Fact{"Max error", qt(fmt::format("{:.3g}", result.distortion.maxError)),
                  qt("The furthest that any value moved: " + resultColumn("max_error").rounded(result).text +
                     ". It is " + boundPhrase(result.bound) + '.')}
          << Fact{"PSNR", qt(resultColumn("psnr_db").rounded(result).text + " dB"),
                  "Each array's range over the root of the mean squared error. More is closer."};
  }
  if (const uint64_t batch = result.dataset->cutting.linesPerMessage)
    lines << Fact{"Batch", qt(counted(batch, "line", "lines")), "What is compressed on its own"};
  const RowKey key = result.inChunksOf(chunkBytesThatCut(result));
  for (const RowDimension& dimension : rowDimensions()) {
    if (dimension.named != RowDimension::Named::WithTheSpec && dimension.isSetIn(key))
      lines << Fact{dimension.heading, qt(dimension.text(key))};
  }
  return {{}, lines};
}

FactList factsOnLink(const Study& study, const Lane& lane) {
  const auto volume = static_cast<double>(study.route.volumeBytes);
  const auto secondsOf = [&](const Lane& one) {
    return volume > 0 ? one.seconds.at(secondsForVolume(study, one, volume)) : one.seconds;
  };
  QList<Fact> lines = timeFacts(secondsOf(lane), secondsOf(study.raw()).median);
  if (!lane.row) lines.resize(1);
  lines << Fact{"Bottleneck", qt(lane.bottleneck), "The stage that the others wait for"};
  if (const double rate = lane.breakEvenBytesPerSecond; lane.row)
    lines << Fact{"Pays below", rate > 0 ? qt(formatBitRate(rate)) : "never",
                  "On a faster link than this, sending it raw is as quick"};
  return {linkHeading(study.route,
                      formatBytes(volume > 0 ? volume : static_cast<double>(study.dataset->measuredBytes))),
          lines};
}

FactList factsOnCost(const Recommendation& found, const Lane& lane) {
  const bool isStorage = found.question.goal == Goal::Storage;
  const std::string volume = formatBytes(static_cast<double>(found.costBytes()));
  QList<Fact> lines{{isStorage ? "Costs" : "Takes", qt(costText(found, lane)), {}, lane.seconds},
                    {"Saves", QString::number(found.savingOf(lane) * 100, 'f', 1) + '%',
                     "Against the data as it is stored now"}};
  if (canPromise(found.question, *found.study.dataset)) {
    lines << Fact{"File size", qt(formatCount(found.fileBytesOf(lane)) + " B"),
                  "The whole file, with the format's headers and indexes. Size, above, is of the compressed "
                  "chunks alone."}
          << Fact{"File ratio", qt(formatNumber(resultOf(lane, found.study.dataset).ratio())),
                  "The original size over that of the whole file"};
  }
  if (!isStorage) {
    if (!lane.bottleneck.empty())
      lines << Fact{"Bottleneck", qt(lane.bottleneck), "The stage that the others wait for"};
    return {linkHeading(found.question.route, volume), lines};
  }
  const auto [keeping, writing, reading] = found.storageCostOf(lane);
  const StorageTerms& terms = found.question.storage;
  lines << Fact{"Keeping", qt(formatMoney(keeping)),
                qt(fmt::format("The bytes on disk, at ${:g} a TB a month", terms.pricePerTBMonth))}
        << Fact{"Writing", qt(formatMoney(writing)),
                qt(fmt::format("CPU time to compress it once, at ${:g} a core-hour", terms.pricePerCoreHour))}
        << Fact{"Reading", qt(formatMoney(reading)), "CPU time to decompress it for each read"};
  return {qt(fmt::format("{} for {:g} months", volume, terms.months)), lines};
}

FactList factsOnLink(const Result& result, const std::vector<Row>& rows, Route route) {
  if (result.dataset->isTotal) {
    if (!result.onLink) return {};
    return {linkHeading(route, "All of it"), timeFacts(result.onLink->seconds, result.onLink->rawSeconds)};
  }
  std::vector<Row> own;
  std::ranges::copy_if(rows, std::back_inserter(own), [key = result.onThreads(0)](const Row& row) {
    return row.spec.text == key.spec.text && row.onThreads(0) == key;
  });
  if (own.empty() || !canSimulate(own[0])) return {};
  if (result.contexts) route.threads = result.contexts;
  route.farEnd = nullptr;
  const Study study(result.dataset, result.chunkBytes, own, route);
  return factsOnLink(study, study.lanes.back());
}

}  // namespace packscope
