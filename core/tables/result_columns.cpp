#include "core/tables/result_columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/units.h"
#include "core/words/result_words.h"

namespace packscope {
namespace {

ResultColumn figureColumn(const MetricInfo& info) {
  const std::array units{": original bytes divided by compressed bytes", " in MB/s of original bytes",
                         " of the codec in bytes, without the input and output buffers", " in seconds"};
  return {std::string(info.column),
          std::string(info.heading),
          fmt::format("{}{}", info.title, units.at(info.kind)),
          [&info](const Result& result) {
            const auto value = exactValueOf(result, info.metric);
            if (!value) return Cell();
            return info.kind == MetricInfo::Bytes ? Cell(static_cast<uint64_t>(value->median))
                                                  : Cell(value->median);
          },
          [&info](const Result& result) { return Cell::number(figureOf(result, info.metric)); },
          info.metric};
}

// One sample has neither a spread nor an interval, which is not the same as one of 0.
ResultColumn percentColumn(const MetricInfo& info, std::string_view what, double Estimate::*part,
                           const char* meaning) {
  const auto withDecimals = [&info, part](int decimals) {
    return [&info, part, decimals](const Result& result) {
      const auto value = exactValueOf(result, info.metric);
      return Cell::number(value && result.samples > 1 ? fmt::format("{:.{}f}", *value.*part * 100, decimals)
                                                      : "");
    };
  };
  return {fmt::format("{}_{}_pct", info.name, what), "± %", meaning, withDecimals(2), withDecimals(1)};
}

// The exact figure has all its digits: rounded up, it could seem to pass the bound.
template <class Exact, class Rounded>
ResultColumn errorColumn(const char* name, const char* heading, const char* meaning, Exact exact,
                         Rounded rounded) {
  const auto ifLossy = [](auto cellOf) {
    return [cellOf](const Result& result) {
      return result.bound && result.measured() ? Cell(cellOf(result)) : Cell();
    };
  };
  return {name, heading, meaning, ifLossy(exact), ifLossy(rounded)};
}

auto ratioIntervalCell(int decimals) {
  return [decimals](const Result& result) {
    return Cell::number(result.status == Status::Estimated
                            ? fmt::format("{:.{}f}", result.sizeInterval * 100, decimals)
                            : "");
  };
}

auto psnrCell(const char* format) {
  return [format](const Result& result) {
    const std::optional<double> psnr = result.distortion.psnrDb();
    return Cell::number(psnr ? fmt::format(fmt::runtime(format), *psnr) : "");
  };
}

std::vector<ResultColumn> allColumns() {
  using Of = const Result&;
  std::vector<ResultColumn> columns{
      {"dataset", "Dataset", "The input's name, with a folder in front where two inputs share a name",
       [](Of result) { return result.dataset->name; }, [](Of result) { return result.dataset->label(); }},
      {"spec", "Spec", "The configuration, as `-c` takes it", [](Of result) { return result.spec.text; },
       [](Of result) { return result.name(); }},
      {"label", "Codec", "The configuration in words, with any status other than `ok`",
       [](Of result) {
         return result.label() +
                (result.status == Status::Ok ? "" : fmt::format(" ({})", nameOf(result.status)));
       }},
      {"codec", "Codec", "The codec's name alone", [](Of result) { return result.spec.codec->plainName(); }},
      {"level", "Level", "Empty for a codec without levels, and for plain `tensor`, which is level 1",
       [](Of result) { return result.spec.showsLevel() ? Cell(result.spec.level) : Cell(); }},
      {"library_version", "Version",
       "It ends in `(build)` where it is the package's version, because the library does not tell",
       [](Of result) { return result.spec.codec->versionText(); }},
      {"cutting", "Cutting",
       "How the input was split into messages, such as `17x16x16`, `lines`, `100 lines` or `default pages`. "
       "It is empty for one message an item.",
       [](Of result) { return result.dataset->cutting.text(); }},
      {"machine", "Machine", "The host of `--on` or, in a merge of several kinds of CPU, the CPU",
       [](Of result) { return result.dataset->siteName(); }},
      {"stored_bytes", "Stored", "What the measured items take in the files now. It is empty for a trace.",
       [](Of result) { return result.storedBytes ? Cell(*result.storedBytes) : Cell(); }},
      {"container_bytes", "Container",
       "What the files take besides, such as headers. It is 0 if only some of their items are measured.",
       [](Of result) { return result.storedBytes ? Cell(result.containerBytes) : Cell(); }},
      {"threads", "Threads", "The codec's own `threads` parameter",
       [](Of result) { return result.spec.threads(); }},
      errorColumn(
          "max_error", "Max error", "The furthest that a value moved",
          [](Of result) { return Cell::number(fmt::format("{}", result.distortion.maxError)); },
          [](Of result) {
            return Cell::number(errorText(result.distortion.maxError, result.worst, *result.dataset));
          }),
      errorColumn("psnr_db", "PSNR dB",
                  "−10 log₁₀ of the mean of (error ÷ its item's range)², over the values that may move. It "
                  "is `inf` if nothing moved.",
                  psnrCell("{}"), psnrCell("{:.1f}")),
      {"error_item", "Item", "The item in which `max_error` occurred",
       [](Of result) { return result.worst.item; }},
      {"error_unit", "Unit", "That item's unit", [](Of result) { return result.worst.unit; }},
      {"absolute_bound", "Its bound", "That item's bound, in its unit",
       [](Of result) {
         return Cell::number(result.worst.bound > 0 ? fmt::format("{}", result.worst.bound) : "");
       },
       [](Of result) {
         return Cell::number(result.worst.bound > 0 ? amountText(result.worst.bound, result.worst.unit) : "");
       }},
      {"ratio_interval_pct", "± %",
       "For an `estimated` row, how far the exact ratio may lie from this one, in percent and as a factor "
       "either way. It is empty for an exact size.",
       ratioIntervalCell(2), ratioIntervalCell(1)},
      {"setup_bytes", "Set-up", "The size of the dictionary, or the bytes that were matched in `--base`",
       [](Of result) { return result.measured() ? Cell(result.setup.bytes) : Cell(); }},
      {"training_seconds", "Training", "The CPU time to train one dictionary",
       [](Of result) {
         return result.setup.trainingSeconds > 0 ? Cell(result.setup.trainingSeconds) : Cell();
       }},
      {"original_bytes", "Bytes", "The bytes that were measured, which for a sample is less than the input",
       [](Of result) { return result.originalBytes; }},
      {"compressed_bytes", "Compressed", "Their size after compression, without any dictionary",
       [](Of result) { return result.measured() ? Cell(result.compressedBytes) : Cell(); }},
      {"samples", "Samples", "The number of timings that count towards the speeds",
       [](Of result) { return result.measured() ? result.samples : 0; },
       [](Of result) { return result.measured() ? Cell(result.samples) : Cell(); }},
      {"pareto", "Frontier", "Whether the row is on the frontier of ratio and compression speed",
       [](Of result) { return result.isOnCompressFrontier; },
       [](Of result) { return result.isOnCompressFrontier ? "yes" : ""; }},
      {"pareto_decompress", "Frontier", "Whether the row is on the frontier of ratio and decompression speed",
       [](Of result) { return result.isOnDecompressFrontier; }},
      {"status", "Status",
       "`ok`, `provisional`, `unsupported`, `failed`, `timeout` or `cancelled`. Only the first two have "
       "figures.",
       [](Of result) {
         return std::string(nameOf(result.status == Status::Pending ? Status::Cancelled : result.status));
       },
       [](Of result) { return std::string(nameOf(result.status)); }},
      {"note", "Note", "Why the row has no figures, or what limits them", noteOn, briefNoteOn},
  };
  for (const auto& [name, heading, part] : {std::tuple{"compress", "Compress ×", &Result::Paired::compress},
                                            {"decompress", "Decompress ×", &Result::Paired::decompress}}) {
    const auto factor = [part = part](Of result) {
      return result.paired && result.measured() ? std::optional(*result.paired.*part) : std::nullopt;
    };
    const auto interval = [factor](int decimals) {
      return [=](Of result) {
        return Cell::number(factor(result) && !factor(result)->isSingle
                                ? fmt::format("{:.{}f}", factor(result)->interval * 100, decimals)
                                : "");
      };
    };
    columns.push_back({fmt::format("{}_vs_baseline", name), heading,
                       "The speed divided by the baseline's, from paired samples. The four baseline columns "
                       "are there only with `--baseline` or another build.",
                       [=](Of result) { return factor(result) ? Cell(factor(result)->median) : Cell(); },
                       [=](Of result) {
                         return Cell::number(factor(result) ? formatNumber(factor(result)->median) : "");
                       }});
    columns.push_back({fmt::format("{}_vs_baseline_interval_pct", name), "± %",
                       "The interval of that factor, in percent", interval(2), interval(1)});
  }
  for (const RowDimension& dimension : rowDimensions())
    columns.push_back({dimension.column, dimension.heading, dimension.meaning, dimension.exact,
                       [&](Of result) { return Cell::number(dimension.text(result)); }});
  for (const MetricInfo& info : metrics()) {
    columns.push_back(figureColumn(info));
    if (info.kind != MetricInfo::Speed) continue;
    columns.push_back(
        percentColumn(info, "spread", &Estimate::spread,
                      "Half the interquartile range of the samples, in percent of their median"));
    columns.push_back(percentColumn(info, "interval", &Estimate::interval,
                                    "A second run should find the speed within this many percent"));
  }
  return columns;
}

}  // namespace

const ResultColumn& resultColumn(std::string_view name) {
  static const std::vector<ResultColumn> columns = allColumns();
  return columns.at(std::ranges::find(columns, name, &ResultColumn::name) - columns.begin());
}

std::vector<std::string_view> baselineColumnsFor(const std::vector<Result>& results) {
  if (std::ranges::none_of(results, [](const Result& result) { return result.paired.has_value(); }))
    return {};
  return {"compress_vs_baseline", "compress_vs_baseline_interval_pct", "decompress_vs_baseline",
          "decompress_vs_baseline_interval_pct"};
}

}  // namespace packscope
