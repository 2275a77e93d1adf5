#include "app/cli/commands.h"

#include "app/cli/output.h"
#include "core/request/route_options.h"
#include "core/tables/listing_tables.h"
#include "core/transfer/user_links.h"

namespace packscope {
namespace {

struct Links {
  Output output;
  Link figures;
  GivenFlags given;
  bool buses = false;
  std::string added;
  std::string removed;

  int run() const {
    if (!added.empty()) {
      requireLink(given);
      Link link = figures;
      link.name = added;
      link.basis = "as typed";
      saveLink(link);
    }
    if (!removed.empty()) removeLink(removed);
    const Table table = buses ? busTable(busPresets()) : linkTable(allLinks());
    return output.write(table, toAligned(table)) ? success : somethingFailed;
  }
};

}  // namespace

Command linksCommand() {
  const auto links = std::make_shared<Links>();
  Options<Link> figures = linkOptions();
  std::erase_if(figures, [](const Option& option) { return option.flag() == "--link"; });
  return {
      "links",
      "List the links and buses, with their sources, or keep a link of your own",
      "  packscope-cli links\n"
      "  packscope-cli links --add lab --bandwidth 2.5Gb/s --latency 80us",
      joined({{{"--buses", "", "List the buses instead", setFlag(links->buses), Option::Flag},
               {"--add", "NAME", "Keep a link with the figures below", storeIn(links->added)}},
              figures.storingIn(links->figures, &links->given),
              {{"--remove", "NAME", "Forget a link of your own", storeIn(links->removed)},
               links->output.csvOption()}}),
      [links] { return links->run(); },
  };
}

}  // namespace packscope
