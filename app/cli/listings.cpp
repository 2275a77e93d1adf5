// The commands that list what Packscope has.
#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/measuring_options.h"
#include "app/cli/output.h"
#include "core/base/table_markup.h"
#include "core/codecs/catalog.h"
#include "core/datasets/loader.h"
#include "core/tables/codec_table.h"
#include "core/worker/installed_codecs.h"

namespace packscope {
namespace {

struct Listing {
  Table forScripts;
  Table forPeople;
  std::string text{};  // In place of that table.
};

Command listingCommand(const std::string& name, std::string summary, const std::function<Listing()>& list) {
  const auto output = std::make_shared<Output>();
  return {name,
          std::move(summary),
          fmt::format("  packscope-cli {0}\n  packscope-cli {0} --csv -", name),
          {output->csvOption()},
          [output, list] {
            const Listing listing = list();
            return output->write(listing.forScripts,
                                 listing.text.empty() ? toAligned(listing.forPeople) : listing.text)
                       ? success
                       : somethingFailed;
          }};
}

Listing listCodecs(const Catalog& catalog) {
  Listing listing{{{"codec", "library", "library_version", "available", "family", "min_level", "max_level",
                    "default_level", "parameters", "description"}},
                  {{"codec", "library", "version", "levels", "parameters", "description"}}};

  for (const CodecPtr& codec : catalog.codecs()) {
    std::string parameters;
    for (const Parameter& parameter : codec->parameters)
      parameters += (parameters.empty() ? "" : " ") + parameter.name;
    const auto level = [&](int value) { return codec->hasLevels() ? Cell(value) : Cell(); };
    const std::string description =
        codec->available() ? codec->description : "Not available: " + codec->whyUnavailable;
    listing.forScripts.rows.push_back({codec->name, codec->library, codec->versionText(), codec->available(),
                                       codec->family, level(codec->minLevel), level(codec->maxLevel),
                                       level(codec->defaultLevel), parameters, description});
    listing.forPeople.rows.push_back(
        {codec->name, codec->library, codec->versionText(), codec->levelsText(), parameters, description});
  }
  return listing;
}

Listing listDatasets() {
  Listing listing{{{"dataset", "title", "bytes", "messages", "calls", "description"}},
                  {{"dataset", "size", "description"}}};
  for (const std::string& name : bundledDatasets()) {
    const Dataset dataset = loadDataset(bundledPath(name));
    listing.forScripts.rows.push_back({name, dataset.title, dataset.totalBytes, dataset.messages.size(),
                                       dataset.calls.size(), dataset.description});
    listing.forPeople.rows.push_back({name, dataset.sizeText(), dataset.description});
  }
  return listing;
}

}  // namespace

Command codecsCommand() {
  const auto plugins = std::make_shared<std::vector<std::string>>();
  const auto markdown = std::make_shared<bool>();
  Command command = listingCommand("codecs", "List the codecs, with their levels and parameters", [=] {
    const Catalog catalog = installedCodecs(*plugins);
    Listing listing = listCodecs(catalog);
    if (*markdown) listing.text = toMarkdown(documentationTable(catalog));
    return listing;
  });
  command.options.push_back(pluginOption(*plugins));
  command.options.push_back(
      {"--markdown", "", "A table with each parameter's range", setFlag(*markdown), Option::Flag});
  return command;
}

Command datasetsCommand() { return listingCommand("datasets", "List the bundled datasets", listDatasets); }

}  // namespace packscope
