#include "app/cli/commands.h"
#include "app/cli/measuring.h"
#include "app/cli/output.h"
#include "core/base/text.h"
#include "core/datasets/spreads.h"
#include "core/os/signals.h"
#include "core/tables/item_tables.h"
#include "core/words/bound_words.h"
#include "core/words/contents_words.h"

namespace packscope {
namespace {

struct Inspect {
  Request request;
  Workplace workplace;
  ReaderLimits limits;
  ErrorBound bound;
  Output output;

  Table table;
  std::string text;
  bool failed = false;

  int run();
  Table itemTable(const std::string& name, const Reading& reading,
                  const std::vector<DatasetItem>& items) const;
  void add(const std::string& input, const std::string& name, const Reading& reading);
};

Columns<DatasetItem> joinedColumns(const Columns<Item>& ofItem, const Columns<DatasetItem>& ofBound) {
  Columns<DatasetItem> columns(ofItem.begin(), ofItem.end());
  columns.insert(columns.end(), ofBound.begin(), ofBound.end());
  return columns;
}

Table Inspect::itemTable(const std::string& name, const Reading& reading,
                         const std::vector<DatasetItem>& items) const {
  Columns<DatasetItem> columns =
      joinedColumns(itemColumns(), bound ? boundColumns(bound) : Columns<DatasetItem>());
  columns.emplace(columns.begin(), "dataset",
                  [&](const Item& item) { return name + partInName(reading, item.name); });
  return tabulate(items, columns);
}

void Inspect::add(const std::string& input, const std::string& name, const Reading& reading) {
  const ContentsPtr contents = workplace.list(input, reading, {limits});
  const std::vector<size_t> chosen = selectItems(*contents, reading.patterns);
  failed |= reportLeftOut(*contents, contents->problems);
  ItemReader reader(*contents, limits);
  std::vector<DatasetItem> items;
  for (const size_t i : chosen) {
    const FoundItem& item = contents->items[i];
    items.push_back(bound && item.problem.empty() ? withSpread(item, reader) : DatasetItem{item});
    if (!item.problem.empty())
      printError(fmt::format("{}: '{}': {}", contents->path.string(), item.name, item.problem));
    failed |= !item.problem.empty();
  }
  bound.checkRules(items);
  if (const std::string outliers = describeOutliers(items); !outliers.empty())
    printError(name + ": " + outliers);
  table.append(itemTable(name, reading, items));
  text += fmt::format("{}{}{}: {}\n", text.empty() ? "" : "\n",
                      printable(name + partInName({.regions = reading.regions}, {})),
                      contents->format ? fmt::format(", {}", contents->format->title) : "",
                      summaryOf(*contents, chosen));
  if (!items.empty())
    text += toAligned(tabulate(items, joinedColumns(readableItemColumns(), bound ? readableBoundColumns(bound)
                                                                                 : Columns<DatasetItem>())));
  if (reading.cuttings.back().isWhole()) return;
  for (const Dataset& dataset : workplace.load({input, name}, reading, {limits, contents}).datasets)
    text += fmt::format("{}: {}\n", printable(dataset.label()), dataset.sizeText());
}

int Inspect::run() {
  if (request.chunkBytes()) throw UsageError("--chunk: inspect takes only a shape, such as 17x16x16");
  if (bound && !request.inputs[0].host.name.empty())
    throw UsageError("inspect --error reads the values, so run it on their machine");
  limits.stop = stopOnInterrupt();
  workplace = Workplace(request.inputs[0].host);
  Reading reading = impliedReading(request);
  reading.opening.opensAll = true;
  table = itemTable("", {}, {});
  for (const auto& [input, name] : workplace.name(request.inputs, limits.stop)) {
    try {
      add(input, name, reading);
    } catch (const Error& failure) {
      printError(failure.what());
      failed = true;
    }
  }
  return !text.empty() && output.write(table, text) && !failed ? success : somethingFailed;
}

}  // namespace

Command inspectCommand() {
  const auto inspect = std::make_shared<Inspect>();
  Options<Request> inputs = inputOptions();
  std::erase_if(inputs, [](const Option& option) { return option.flag() == "--base"; });
  inputs.at("INPUT").kind = Option::RequiredList;
  inputs.at("--chunk").help = "Also count the chunks of this shape";
  return {
      "inspect",
      "List what is inside files, and how it is stored",
      "  packscope-cli inspect climate.nc\n"
      "  packscope-cli inspect model/ --select '*.weight' --csv -",
      joined({inputs.storingIn(inspect->request),
              {{"--error", "BOUND", "Read all floats, and say how far this bound lets each item move",
                [inspect](const std::string& text) { inspect->bound = ErrorBound::parse(text); }},
               {"--timeout", "TIME", "How long a reader may show no sign of life (20s)",
                [inspect](const std::string& text) { inspect->limits.silence = parseDuration(text); }},
               inspect->output.csvOption()}}),
      [inspect] { return inspect->run(); },
  };
}

}  // namespace packscope
