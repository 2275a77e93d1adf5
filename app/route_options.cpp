#include "app/route_options.h"

#include "core/base/error.h"
#include "core/request/choices.h"
#include "core/transfer/user_links.h"

namespace packscope {

std::vector<Option> RouteOptions::figureOptions() {
  return {
      {"--bandwidth", "RATE", "Of payload, such as 1Gb/s or 125MB/s",
       [this](const std::string& text) { bandwidth_ = parseRate(text); }},
      {"--latency", "TIME", "One way, such as 50us (0)",
       [this](const std::string& text) { latency_ = parseDuration(text).count(); }},
      {"--message-cost", "TIME", "The link's time for each chunk, on top of its bytes (0)",
       [this](const std::string& text) { messageCost_ = parseDuration(text).count(); }},
  };
}

Option RouteOptions::threadsOption() {
  return {"--threads", "K", "Threads for the codec at each end (1)",
          [this](const std::string& text) { route_.threads = parseCount(text, mostThreads); }};
}

Option RouteOptions::scheduleOption() {
  return {"--schedule",
          "NAME",
          "pipelined, or serial for no overlap (pipelined)",
          [this](const std::string& text) { route_.schedule = parseSchedule(text); },
          Option::Value,
          oneOf({"pipelined", "serial"})};
}

std::vector<Option> RouteOptions::options() {
  return joined({
      {{"--link", "NAME", "A link from 'packscope-cli links'", storeIn(linkName_), Option::Value,
        choices::links}},
      figureOptions(),
      {{"--bus", "NAME", "A bus from 'packscope-cli links --buses', or none from host to host (h100)",
        [this](const std::string& text) {
          route_.bus = findBus(text);
          namesBus_ = true;
        },
        Option::Value, choices::buses},
       {"--pageable", "", "Host memory is not pinned", setFlag(route_.pageable), Option::Flag},
       threadsOption(),
       scheduleOption(),
       {"--path", "NAME", "staged, or direct from link to GPU, which only raw can take (staged)",
        [this](const std::string& text) { route_.path = parsePath(text); }, Option::Value,
        oneOf({"staged", "direct"})},
       {"--volume", "SIZE", "Also give the time for this much of such data, such as 2TB",
        [this](const std::string& text) { route_.volumeBytes = parseSize(text); }}},
  });
}

Link RouteOptions::link() const {
  if (linkName_.empty() != bandwidth_.has_value())
    throw UsageError("give either --link NAME, or --bandwidth and --latency");
  Link link = bandwidth_ ? customLink(*bandwidth_, 0) : findAnyLink(linkName_);
  link.latencySeconds = latency_.value_or(link.latencySeconds);
  link.messageSeconds = messageCost_.value_or(link.messageSeconds);
  return link;
}

Route RouteOptions::routeOrDefault() const {
  RouteOptions named = *this;
  if (!namesLink()) named.linkName_ = Route().link.name;
  return named.route();
}

Route RouteOptions::route() const {
  Route route = route_;
  route.link = link();
  checkRoute(route);
  return route;
}

}  // namespace packscope
