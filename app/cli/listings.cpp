// The commands that list what Packscope has.
#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "core/codecs/catalog.h"
#include "core/datasets/loader.h"

namespace packscope {
namespace {

struct Listing {
  Table forScripts;
  Table forPeople;
};

Command listingCommand(const std::string& name, std::string summary, const std::function<Listing()>& list) {
  const auto output = std::make_shared<Output>();
  return {name,
          std::move(summary),
          fmt::format("  packscope-cli {0}\n  packscope-cli {0} --csv -", name),
          {output->csvOption()},
          [output, list] {
            const Listing listing = list();
            return output->write(listing.forScripts, toAligned(listing.forPeople)) ? success
                                                                                   : somethingFailed;
          }};
}

Listing listCodecs() {
  Listing listing{{{"codec", "library", "library_version", "available", "family", "min_level", "max_level",
                    "default_level", "parameters", "description"}},
                  {{"codec", "library", "version", "levels", "parameters", "description"}}};
  const Catalog catalog = Catalog::installed();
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
  return listingCommand("codecs", "List the codecs, with their levels and parameters", listCodecs);
}

Command datasetsCommand() { return listingCommand("datasets", "List the bundled datasets", listDatasets); }

}  // namespace packscope
