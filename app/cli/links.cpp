#include "app/cli/commands.h"

#include "app/cli/output.h"
#include "core/request/route_options.h"
#include "core/transfer/user_links.h"

namespace packscope {
namespace {

Table linkTable() {
  return tabulate<Link>(
      allLinks(), {{"link", &Link::name},
                   {"title", &Link::title},
                   {"bandwidth_mb_s", [](const Link& link) { return link.bytesPerSecond / bytesPerMB; }},
                   {"latency_us", [](const Link& link) { return link.latencySeconds * 1e6; }},
                   {"message_us", [](const Link& link) { return link.messageSeconds * 1e6; }},
                   {"basis", &Link::basis},
                   {"source", &Link::source}});
}

Table busTable() {
  const auto rate = [](double Bus::*which) {
    return [which](const Bus& bus) {
      return bus.*which > 0 && bus.hasGpu() ? Cell(bus.*which / bytesPerMB) : Cell();
    };
  };
  return tabulate<Bus>(busPresets(), {{"bus", &Bus::name},
                                      {"title", &Bus::title},
                                      {"pinned_mb_s", rate(&Bus::pinnedBytesPerSecond)},
                                      {"pageable_up_mb_s", rate(&Bus::pageableUpBytesPerSecond)},
                                      {"pageable_down_mb_s", rate(&Bus::pageableDownBytesPerSecond)},
                                      {"copy_us", [](const Bus& bus) { return bus.copySeconds * 1e6; }},
                                      {"basis", &Bus::basis},
                                      {"source", &Bus::source}});
}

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
    const Table table = buses ? busTable() : linkTable();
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
