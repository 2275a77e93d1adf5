// The commands that list what Packscope has.
#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/measuring.h"
#include "app/cli/output.h"
#include "core/base/table_markup.h"
#include "core/codecs/catalog.h"
#include "core/datasets/loader.h"
#include "core/tables/codec_table.h"
#include "core/tables/listing_tables.h"

namespace packscope {
namespace {

struct Overview {
  Table forScripts;
  Table forPeople;
  std::string text{};  // In place of that table.
};

Command listingCommand(const std::string& name, std::string summary, const std::function<Overview()>& list) {
  const auto output = std::make_shared<Output>();
  return {name,
          std::move(summary),
          fmt::format("  packscope-cli {0}\n  packscope-cli {0} --csv -", name),
          {output->csvOption()},
          [output, list] {
            const Overview listing = list();
            return output->write(listing.forScripts,
                                 listing.text.empty() ? toAligned(listing.forPeople) : listing.text)
                       ? success
                       : somethingFailed;
          }};
}

Overview listDatasets() {
  std::vector<Dataset> datasets;
  for (const std::string& name : bundledDatasets())
    datasets.emplace_back(loadDataset(bundledPath(name))).name = name;
  return {datasetTable(datasets), tabulate<Dataset>(datasets, {{"dataset", &Dataset::name},
                                                               {"size", &Dataset::sizeText},
                                                               {"description", &Dataset::description}})};
}

}  // namespace

Command codecsCommand() {
  const auto request = std::make_shared<Request>(Request{.inputs = {{}}});
  const auto markdown = std::make_shared<bool>();
  Command command = listingCommand("codecs", "List the codecs, with their levels and parameters", [=] {
    const Catalog catalog = Workplace(request->inputs[0].host).catalog(request->sources);
    Overview listing{codecTable(catalog), readableTable(catalog)};
    if (*markdown) listing.text = toMarkdown(documentationTable(catalog));
    return listing;
  });
  command.options =
      joined({command.options, (sourceOptions() + inputOptions().only({"--on"})).storingIn(*request)});
  command.options.push_back(
      {"--markdown", "", "A table with each parameter's range", setFlag(*markdown), Option::Flag});
  return command;
}

Command datasetsCommand() { return listingCommand("datasets", "List the bundled datasets", listDatasets); }

}  // namespace packscope
