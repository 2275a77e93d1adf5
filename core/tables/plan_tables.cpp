#include "core/tables/plan_tables.h"

#include "core/words/plan_words.h"

namespace packscope {
namespace {

constexpr const char* restOfFile = "(the rest)";

Cell sizeCell(uint64_t bytes, uint64_t intervalBytes = 0) {
  return Cell::number(promiseText(bytes, intervalBytes));
}

// What is no array of the plan is copied, and counts as one more.
WrittenItem restOf(const WrittenFile& file) {
  WrittenItem rest{{restOfFile, std::string(keptSpec), {}, ErrorBound()}, file.bytes};
  rest.plan.stored.bytes = file.total.storedBytes;
  rest.plan.promise.bytes = file.total.otherBytes;
  for (const WrittenItem& item : file.items) {
    rest.plan.stored.bytes -= std::min(rest.plan.stored.bytes, item.plan.stored.bytes);
    rest.bytes -= std::min(rest.bytes, item.bytes);
  }
  return rest;
}

WrittenFile unwritten(const FilePlan& plan) {
  WrittenFile file{.total = plan.total};
  for (const ItemPlan& item : plan.items) file.items.push_back({item});
  return file;
}

std::vector<WrittenItem> withRest(const WrittenFile& file) {
  std::vector<WrittenItem> items = file.items;
  items.push_back(restOf(file));
  return items;
}

// In their order, and the others as one.
std::vector<WrittenItem> largestFew(std::vector<WrittenItem> items) {
  constexpr size_t mostRows = 24;
  if (items.size() <= mostRows) return items;
  std::vector<const WrittenItem*> bySize;
  for (const WrittenItem& item : items) bySize.push_back(&item);
  std::ranges::stable_sort(bySize, std::greater(),
                           [](const WrittenItem* item) { return item->plan.stored.bytes; });
  const auto smaller = std::span(bySize).subspan(mostRows - 1);
  WrittenItem others{{fmt::format("({} more)", formatCount(smaller.size()))}};
  for (const WrittenItem* item : smaller) {
    others.bytes += item->bytes;
    others.plan.stored.bytes += item->plan.stored.bytes;
    others.plan.promise.bytes += item->plan.promise.bytes;
    others.plan.promise.intervalBytes += item->plan.promise.intervalBytes;
  }
  bySize.resize(mostRows - 1);
  std::ranges::sort(bySize);
  std::vector<WrittenItem> few;
  for (const WrittenItem* item : bySize) few.push_back(*item);
  few.push_back(others);
  return few;
}

}  // namespace

Table readableTable(const FilePlan& plan) {
  using Of = const ItemPlan&;
  Columns<ItemPlan> columns{
      {"item", &ItemPlan::name},
      {"shape", [](Of item) { return shapeText(item.item.dimensions); }},
      {"stored as", [](Of item) { return item.stored.spec; }},
      {"now", [](Of item) { return sizeCell(item.stored.bytes); }},
      {"spec", &ItemPlan::spec},
      {"chunk", [](Of item) { return shapeText(item.chunk); }},
      {"error", boundText},
      {"then", [](Of item) { return sizeCell(item.promise.bytes, item.promise.intervalBytes); }}};
  for (size_t i = 0; i < plan.readShapes.size(); ++i) {
    columns.emplace_back(titleOfRead(plan.readShapes[i]), [i](Of item) {
      return i < item.promise.readSeconds.size() ? Cell::number(formatDuration(item.promise.readSeconds[i]))
                                                 : Cell();
    });
  }
  std::vector<ItemPlan> rows;
  for (const WrittenItem& item : largestFew(unwritten(plan).items)) rows.push_back(item.plan);
  if (plan.total.files == 1) rows.push_back(restOf(unwritten(plan)).plan);
  return tabulate(rows, columns);
}

Table tradeTable(const FilePlan& plan, const ItemPlan& item) {
  std::vector<Prospect> rows = item.trade;
  rows.push_back(item.stored);
  using Of = const Prospect&;
  Columns<Prospect> columns{
      {"chunk", [](Of one) { return one.chunk.empty() ? "none" : shapeText(one.chunk); }},
      {"size", [](Of one) { return sizeCell(one.bytes, one.intervalBytes); }}};
  for (size_t i = 0; i < item.stored.readSeconds.size(); ++i)
    columns.emplace_back(titleOfRead(plan.readShapes[i]),
                         [i](Of one) { return Cell::number(formatDuration(one.readSeconds[i])); });
  columns.emplace_back("", [&](Of one) {
    return &one == &rows.back() ? "now" : one.chunk == item.chunk ? "chosen" : "";
  });
  return tabulate(rows, columns);
}

Table readableTable(const WrittenFile& file) {
  using Of = const WrittenItem&;
  std::vector<WrittenItem> rows = largestFew(file.items);
  rows.push_back(restOf(file));
  return tabulate<WrittenItem>(
      rows, {{"item", [](Of item) { return item.plan.name; }},
             {"spec", [](Of item) { return item.plan.spec; }},
             {"chunk", [](Of item) { return shapeText(item.plan.chunk); }},
             {"error", [](Of item) { return boundText(item.plan); }},
             {"max error",
              [](Of item) {
                return item.plan.bound ? Cell::number(fmt::format("{:.3g}", item.maxError)) : Cell();
              }},
             {"before", [](Of item) { return sizeCell(item.plan.stored.bytes); }},
             {"written", [](Of item) { return sizeCell(item.bytes); }}});
}

Table writtenTable(const std::vector<WrittenFile>& files) {
  std::vector<WrittenItem> rows;
  for (const WrittenFile& file : files) {
    for (WrittenItem& item : file.problem.empty() ? withRest(file) : std::vector<WrittenItem>()) {
      if (!file.name.empty()) item.plan.name.insert(0, file.name + '/');
      rows.push_back(std::move(item));
    }
  }
  using Of = const WrittenItem&;
  const bool isWritten = !files.empty() && !files[0].output.empty();
  // Rounding either of them for print could make an error seem to pass its bound.
  const auto exactly = [](double number) { return Cell::number(fmt::format("{}", number)); };
  return tabulate<WrittenItem>(
      rows,
      {{"item", [](Of item) { return item.plan.name; },
        "The array, behind its file's name if the input is a folder. `(the rest)` is all else in the file."},
       {"spec", [](Of item) { return item.plan.spec; },
        "Its configuration, or `stored` if it was copied as it is"},
       {"chunk", [](Of item) { return shapeText(item.plan.chunk); }, "The shape of its chunks"},
       {"error_bound", [&](Of item) { return exactly(item.plan.errorBound); },
        "How far a stored number may have moved. 0 if it is exact."},
       {"stored_bytes", [](Of item) { return item.plan.stored.bytes; },
        "In the input, with the index of its chunks"},
       {"promised_bytes", [](Of item) { return item.plan.promise.bytes; }, "What the plan promised"},
       {"written_bytes", [&](Of item) { return isWritten ? Cell(item.bytes) : Cell(); },
        "In the output. Empty for a plan."},
       {"max_error", [&](Of item) { return isWritten ? exactly(item.maxError) : Cell(); },
        "How far the furthest moved"},
       {"promised_interval_pct",
        [](Of item) {
          const Prospect& promise = item.plan.promise;
          return promise.intervalBytes ? Cell(100 * static_cast<double>(promise.intervalBytes) /
                                              static_cast<double>(promise.bytes))
                                       : Cell();
        },
        "How far the promise could be off, either way. Empty where all of the array was measured."}});
}

Table planTable(const FilePlan& plan) { return writtenTable({unwritten(plan)}); }

}  // namespace packscope
