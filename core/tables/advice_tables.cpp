#include "core/tables/advice_tables.h"

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/recommend/as_stored.h"
#include "core/recommend/promise.h"
#include "core/tables/transfer_tables.h"
#include "core/words/advice_words.h"

namespace packscope {
namespace {

using LaneList = std::vector<std::reference_wrapper<const Lane>>;

LaneList rankedLanes(const Recommendation& found) {
  LaneList lanes;
  for (const size_t lane : found.ranking) lanes.emplace_back(found.study.lanes[lane]);
  return lanes;
}

double ratioOf(const Recommendation& found, const Lane& lane) {
  return resultOf(lane, found.study.dataset).ratio();
}

auto ofBest(const Recommendation& found, double value) {
  return [&found, value](const Lane& lane) {
    return &lane == &found.best() && std::isfinite(value) ? Cell(value) : Cell();
  };
}

Columns<Lane> goalColumns(const Recommendation& found) {
  using Of = const Lane&;
  const Question& question = found.question;
  return {{"goal", always(std::string(nameOf(question.goal))), "`transfer`, `download` or `storage`"},
          {"format", always(question.format ? lowercase(titleOf(*question.format)) : ""),
           "The value of `--format`"},
          {"ratio", [&](Of lane) { return ratioOf(found, lane); },
           "The compression ratio. With a file format it is that of whole files."},
          {"cost", [&](Of lane) { return found.costOf(lane); }, "Seconds, or money for storage"},
          {"cost_for_bytes", always(found.costBytes()), "The amount of such data that the costs are for"},
          {"stored_as", always(found.storedLane ? storedMethodOf(*found.study.dataset) : "raw"),
           "How the files hold the data now, or `raw`"},
          {"stored_cost", always(found.costOf(found.asStored())), "The cost of the files as they are"},
          {"saving_pct", [&](Of lane) { return found.savingOf(lane) * 100; },
           "The saving against `stored_cost`, in percent"},
          {"leave_as_stored", always(found.isFineAsStored && found.unmeasuredShare() == 0),
           "Whether the advice is to leave the files as they are"}};
}

Columns<Lane> storageColumns(const Recommendation& found) {
  using Of = const Lane&;
  const StorageTerms& terms = found.question.storage;
  return {{"keeping_cost", [&](Of lane) { return found.storageCostOf(lane).keeping; },
           "The part of the cost that pays for the bytes"},
          {"writing_cost", [&](Of lane) { return found.storageCostOf(lane).writing; },
           "The part that pays for compressing once"},
          {"reading_cost", [&](Of lane) { return found.storageCostOf(lane).reading; },
           "The part that pays for decompressing"},
          {"months", always(terms.months), "The value of `--months`"},
          {"reads", always(terms.reads), "The value of `--reads`"},
          {"storage_price", always(terms.pricePerTBMonth), "The price of a TB for a month"},
          {"cpu_price", always(terms.pricePerCoreHour), "The price of a core for an hour"},
          {"holds_from_months", ofBest(found, found.months.from),
           "In the best row, the fewest months for which it stays the best"},
          {"holds_to_months", ofBest(found, found.months.to), "The most such months"},
          {"holds_from_reads", ofBest(found, found.reads.from),
           "In the best row, the fewest reads for which it stays the best"},
          {"holds_to_reads", ofBest(found, found.reads.to), "The most such reads"}};
}

}  // namespace

Table recommendationTable(const Recommendation& found) {
  using Of = const Lane&;
  Columns<Lane> columns = laneColumns(found.study);
  columns.insert(
      columns.end(),
      {{"margin_pct", [&](Of lane) { return (lane.seconds.median / found.best().seconds.median - 1) * 100; },
        "How much more this row costs than the best, in percent"},
       {"holds_from_mb_s", ofBest(found, found.bandwidths.from / bytesPerMB),
        "In the best row, the lowest bandwidth at which it stays the best"},
       {"holds_to_mb_s", ofBest(found, found.bandwidths.to / bytesPerMB),
        "The highest such bandwidth. It is empty if there is no limit."},
       {"too_close_to_call", [&](Of lane) { return isTooCloseToCall(lane, found.best()); },
        "True for the best row, and for each that could be as good"}});
  columns = withLastColumns(columns, found.study);
  const bool isStorage = found.question.goal == Goal::Storage;
  const std::set<std::string> withoutLink{
      "dataset",    "spec",      "chunk_bytes", "original_bytes",    "note",
      "margin_pct", "max_error", "psnr_db",     "too_close_to_call", "error_bound"};
  if (isStorage)
    std::erase_if(columns, [&](const auto& column) { return !withoutLink.contains(column.name); });
  std::ranges::move(goalColumns(found), std::back_inserter(columns));
  if (isStorage) std::ranges::move(storageColumns(found), std::back_inserter(columns));
  columns.emplace_back("machine", always(found.study.dataset->siteName()), "The host of `--on`");
  const bool isPromised = canPromise(found.question, *found.study.dataset);
  columns.emplace_back(
      "promised_bytes",
      [&](Of lane) {
        const std::optional<uint64_t> bytes = found.promisedBytesOf(lane);
        return bytes ? Cell(*bytes) : Cell();
      },
      "The size of the file that the recipe will write. It is empty without a file format, or if the recipe "
      "does not take the input.");
  columns.emplace_back("input_bytes",
                       always(isPromised ? Cell(found.study.dataset->rewriting->bytesNow) : Cell()),
                       "The size of the input that this file replaces");
  return tabulate(rankedLanes(found), columns);
}

Table readableTable(const Recommendation& found) {
  using Of = const Lane&;
  const auto number = &Cell::number;
  const auto speed = [&](Estimate Lane::*seconds) {
    return [&, seconds](Of lane) {
      const double megabytes = static_cast<double>(found.study.dataset->measuredBytes) / bytesPerMB;
      return number((lane.*seconds).median > 0 ? formatNumber(megabytes / (lane.*seconds).median) : "");
    };
  };
  const auto part = [&](double Recommendation::StorageCost::*cost) {
    return [&, cost](Of lane) { return number(formatMoney(found.storageCostOf(lane).*cost)); };
  };
  const bool isStorage = found.question.goal == Goal::Storage;
  Columns<Lane> columns{{"spec",
                         [&](Of lane) {
                           return &lane == &found.asStored() && found.storedLane ? labelOf(found, lane)
                                                                                 : lane.name();
                         }},
                        {"ratio", [&](Of lane) { return number(formatNumber(ratioOf(found, lane))); }},
                        {"compress MB/s", speed(&Lane::compressSeconds)},
                        {"decompress MB/s", speed(&Lane::decompressSeconds)}};
  if (canPromise(found.question, *found.study.dataset)) {
    columns.insert(columns.begin() + 1,
                   {"bytes", [&](Of lane) { return number(formatCount(found.fileBytesOf(lane))); }});
  }
  if (isStorage) {
    columns.insert(columns.end(), {{"keeping", part(&Recommendation::StorageCost::keeping)},
                                   {"writing", part(&Recommendation::StorageCost::writing)},
                                   {"reading", part(&Recommendation::StorageCost::reading)}});
  } else {
    columns.insert(columns.begin() + 1,
                   {"chunk", [&](Of lane) { return number(lane.row ? chunkText(lane.chunkBytes) : ""); }});
  }
  columns.insert(
      columns.end(),
      {{isStorage ? "cost" : "time", [&](Of lane) { return number(costText(found, lane)); }},
       {"± %",
        [&](Of lane) { return number(lane.row ? fmt::format("{:.1f}", lane.seconds.interval * 100) : ""); }},
       {"saves", [&](Of lane) { return number(fmt::format("{:.1f}%", found.savingOf(lane) * 100)); }}});
  LaneList lanes = rankedLanes(found);
  if (found.storedLane) {
    lanes.insert(std::ranges::find_if(lanes, [&](Of lane) { return found.savingOf(lane) < 0; }),
                 *found.storedLane);
  }
  return tabulate(lanes, columns);
}

}  // namespace packscope
