#include "app/cli/commands.h"
#include "app/cli/input_options.h"
#include "app/cli/output.h"
#include "core/base/text.h"
#include "core/os/signals.h"
#include "core/tables/item_tables.h"
#include "core/words/contents_words.h"

namespace packscope {
namespace {

struct Inspect {
  InputOptions inputs;
  ReaderLimits limits;
  Output output;

  Table table;
  std::string text;
  bool failed = false;

  int run();
  void add(const std::string& input, const std::string& name, LoadOptions options);
};

Table itemTable(const std::string& name, bool isEachAlone,
                const std::vector<std::reference_wrapper<const Item>>& items) {
  Columns<Item> columns = itemColumns();
  columns.emplace(columns.begin(), "dataset",
                  [&](const Item& item) { return isEachAlone ? name + '/' + item.name : name; });
  return tabulate(items, columns);
}

void Inspect::add(const std::string& input, const std::string& name, LoadOptions options) {
  const ContentsPtr contents = options.earlier = inputs.list(input, options);
  const std::vector<size_t> chosen = selectItems(*contents, options.patterns);
  failed |= reportLeftOut(*contents, contents->problems);
  std::vector<std::reference_wrapper<const Item>> items;
  for (const size_t i : chosen) {
    const FoundItem& item = contents->items[i];
    items.emplace_back(item);
    if (!item.problem.empty())
      printError(fmt::format("{}: '{}': {}", contents->path.string(), item.name, item.problem));
    failed |= !item.problem.empty();
  }
  table.append(itemTable(name, options.isEachAlone, items));
  text += fmt::format("{}{}{}: {}\n", text.empty() ? "" : "\n", printable(name),
                      contents->format ? fmt::format(", {}", contents->format->title) : "",
                      summaryOf(*contents, chosen));
  if (!items.empty()) text += toAligned(tabulate(items, readableItemColumns()));
  if (options.cuttings.back().isWhole()) return;
  for (const Dataset& dataset : inputs.load({input, name}, options).datasets)
    text += fmt::format("{}: {}\n", printable(dataset.label()), dataset.sizeText());
}

int Inspect::run() {
  limits.stop = stopOnInterrupt();
  inputs.opensAll = true;
  const LoadOptions options = inputs.loadOptions(limits);
  table = itemTable("", false, {});
  for (const auto& [input, name] : inputs.namedInputs(limits.stop)) {
    try {
      add(input, name, options);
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
  return {
      "inspect",
      "List what is inside files, and how it is stored",
      "  packscope-cli inspect climate.nc\n"
      "  packscope-cli inspect model/ --select '*.weight' --csv -",
      joined({inspect->inputs.options(Option::RequiredList, "Also count the chunks of this shape",
                                      [](uint64_t /*bytes*/) {
                                        throw UsageError("inspect takes only a shape, such as 17x16x16");
                                      }),
              {{"--timeout", "TIME", "How long a reader may show no sign of life (20s)",
                [inspect](const std::string& text) { inspect->limits.silence = parseDuration(text); }},
               inspect->output.csvOption()}}),
      [inspect] { return inspect->run(); },
  };
}

}  // namespace packscope
