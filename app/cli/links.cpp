#include "app/cli/commands.h"

#include "app/cli/output.h"
#include "app/route_options.h"
#include "core/transfer/user_links.h"

namespace packscope {
namespace {

Table linkTable() {
  Table table{{"link", "title", "bandwidth_mb_s", "latency_us", "message_us", "basis", "source"}};
  for (const Link& link : allLinks()) {
    table.rows.push_back({link.name, link.title, link.bytesPerSecond / bytesPerMB, link.latencySeconds * 1e6,
                          link.messageSeconds * 1e6, link.basis, link.source});
  }
  return table;
}

Table busTable() {
  const auto rate = [](double bytesPerSecond) {
    return bytesPerSecond > 0 && std::isfinite(bytesPerSecond) ? Cell(bytesPerSecond / bytesPerMB) : Cell();
  };
  Table table{{"bus", "title", "pinned_mb_s", "pageable_up_mb_s", "pageable_down_mb_s", "copy_us", "basis",
               "source"}};
  for (const Bus& bus : busPresets()) {
    table.rows.push_back({bus.name, bus.title, rate(bus.pinnedBytesPerSecond),
                          rate(bus.pageableUpBytesPerSecond), rate(bus.pageableDownBytesPerSecond),
                          bus.copySeconds * 1e6, bus.basis, bus.source});
  }
  return table;
}

struct Links {
  Output output;
  RouteOptions figures;
  bool buses = false;
  std::string added;
  std::string removed;

  int run() const {
    if (!added.empty()) {
      Link link = figures.link();
      link.name = added;
      link.basis = "as typed";
      saveLink(link);
    }
    if (!removed.empty()) removeLink(removed);
    const Table table = buses ? busTable() : linkTable();
    return output.write(table, toAligned(table)) ? success : somethingFailed;
  }
};

}  // namespace

Command linksCommand() {
  const auto links = std::make_shared<Links>();
  return {
      "links",
      "List the links and buses, with their sources, or keep a link of your own",
      "  packscope-cli links\n"
      "  packscope-cli links --add lab --bandwidth 2.5Gb/s --latency 80us",
      joined({{{"--buses", "", "List the buses instead", setFlag(links->buses), Option::Flag},
               {"--add", "NAME", "Keep a link with the figures below", storeIn(links->added)}},
              links->figures.figureOptions(),
              {{"--remove", "NAME", "Forget a link of your own", storeIn(links->removed)},
               links->output.csvOption()}}),
      [links] { return links->run(); },
  };
}

}  // namespace packscope
