#include "core/tables/result_columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/units.h"
#include "core/words/result_words.h"

namespace packscope {
namespace {

ResultColumn figureColumn(const MetricInfo& info) {
  return {std::string(info.column), std::string(info.heading),
          [&info](const Result& result) {
            const auto value = exactValueOf(result, info.metric);
            if (!value) return Cell();
            return info.kind == MetricInfo::Bytes ? Cell(static_cast<uint64_t>(value->median))
                                                  : Cell(value->median);
          },
          [&info](const Result& result) { return Cell::number(figureOf(result, info.metric)); }, info.metric};
}

// One sample has neither a spread nor an interval, which is not the same as one of 0.
ResultColumn percentColumn(const MetricInfo& info, std::string_view what, double Estimate::*part) {
  const auto withDecimals = [&info, part](int decimals) {
    return [&info, part, decimals](const Result& result) {
      const auto value = exactValueOf(result, info.metric);
      return Cell::number(value && result.samples > 1 ? fmt::format("{:.{}f}", *value.*part * 100, decimals)
                                                      : "");
    };
  };
  return {fmt::format("{}_{}_pct", info.name, what), "± %", withDecimals(2), withDecimals(1)};
}

// The exact figure has all its digits: rounded up, it could seem to pass the bound.
template <class Exact, class Rounded>
ResultColumn errorColumn(const char* name, const char* heading, Exact exact, Rounded rounded) {
  const auto ifLossy = [](auto cellOf) {
    return [cellOf](const Result& result) {
      return result.bound && result.measured() ? Cell(cellOf(result)) : Cell();
    };
  };
  return {name, heading, ifLossy(exact), ifLossy(rounded)};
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
      {"dataset", "Dataset", [](Of result) { return result.dataset->name; },
       [](Of result) { return result.dataset->label(); }},
      {"spec", "Spec", [](Of result) { return result.spec.text; }, [](Of result) { return result.name(); }},
      {"label", "Codec",
       [](Of result) {
         return result.label() +
                (result.status == Status::Ok ? "" : fmt::format(" ({})", nameOf(result.status)));
       }},
      {"codec", "Codec", [](Of result) { return result.spec.codec->plainName(); }},
      {"level", "Level",
       [](Of result) { return result.spec.showsLevel() ? Cell(result.spec.level) : Cell(); }},
      {"library_version", "Version", [](Of result) { return result.spec.codec->versionText(); }},
      {"chunk_bytes", "Chunk", [](Of result) { return result.chunkBytes; },
       [](Of result) { return chunkText(result.chunkBytes); }},
      {"cutting", "Cutting", [](Of result) { return result.dataset->cutting.text(); }},
      {"machine", "Machine", [](Of result) { return result.dataset->siteName(); }},
      {"stored_bytes", "Stored",
       [](Of result) { return result.storedBytes ? Cell(*result.storedBytes) : Cell(); }},
      {"container_bytes", "Container",
       [](Of result) { return result.storedBytes ? Cell(result.containerBytes) : Cell(); }},
      {"threads", "Threads", [](Of result) { return result.spec.threads(); }},
      {"contexts", "Threads", [](Of result) { return result.contexts ? Cell(result.contexts) : Cell(); }},
      {"error_bound", "Error bound", [](Of result) { return result.bound.text(); }},
      errorColumn(
          "max_error", "Max error",
          [](Of result) { return Cell::number(fmt::format("{}", result.distortion.maxError)); },
          [](Of result) {
            return Cell::number(errorText(result.distortion.maxError, result.worst, *result.dataset));
          }),
      errorColumn("psnr_db", "PSNR dB", psnrCell("{}"), psnrCell("{:.1f}")),
      {"error_item", "Item", [](Of result) { return result.worst.item; }},
      {"error_unit", "Unit", [](Of result) { return result.worst.unit; }},
      {"absolute_bound", "Its bound",
       [](Of result) {
         return Cell::number(result.worst.bound > 0 ? fmt::format("{}", result.worst.bound) : "");
       },
       [](Of result) {
         return Cell::number(result.worst.bound > 0 ? amountText(result.worst.bound, result.worst.unit) : "");
       }},
      {"setup_bytes", "Set-up",
       [](Of result) { return result.measured() ? Cell(result.setup.bytes) : Cell(); }},
      {"training_seconds", "Training",
       [](Of result) {
         return result.setup.trainingSeconds > 0 ? Cell(result.setup.trainingSeconds) : Cell();
       }},
      {"original_bytes", "Bytes", [](Of result) { return result.originalBytes; }},
      {"compressed_bytes", "Compressed",
       [](Of result) { return result.measured() ? Cell(result.compressedBytes) : Cell(); }},
      {"samples", "Samples", [](Of result) { return result.measured() ? result.samples : 0; },
       [](Of result) { return result.measured() ? Cell(result.samples) : Cell(); }},
      {"pareto", "Frontier", [](Of result) { return result.isOnCompressFrontier; },
       [](Of result) { return result.isOnCompressFrontier ? "yes" : ""; }},
      {"pareto_decompress", "Frontier", [](Of result) { return result.isOnDecompressFrontier; }},
      {"status", "Status",
       [](Of result) {
         return std::string(nameOf(result.status == Status::Pending ? Status::Cancelled : result.status));
       },
       [](Of result) { return std::string(nameOf(result.status)); }},
      {"note", "Note", noteOn, briefNoteOn},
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
                       [=](Of result) { return factor(result) ? Cell(factor(result)->median) : Cell(); },
                       [=](Of result) {
                         return Cell::number(factor(result) ? formatNumber(factor(result)->median) : "");
                       }});
    columns.push_back({fmt::format("{}_vs_baseline_interval_pct", name), "± %", interval(2), interval(1)});
  }
  for (const MetricInfo& info : metrics()) {
    columns.push_back(figureColumn(info));
    if (info.kind != MetricInfo::Speed) continue;
    columns.push_back(percentColumn(info, "spread", &Estimate::spread));
    columns.push_back(percentColumn(info, "interval", &Estimate::interval));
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
