#include "core/request/route_options.h"

#include "core/request/choices.h"
#include "core/transfer/user_links.h"

namespace packscope {
namespace {

constexpr std::string_view oneWay = "give either --link NAME, or --bandwidth and --latency";

// What --link gives for its name. It has none if the link goes by its figures alone.
Link asListed(const Link& link) {
  if (link.isUsers) return link;
  const auto preset = std::ranges::find(linkPresets(), link.name, &Link::name);
  return preset != linkPresets().end() && preset->bytesPerSecond == link.bytesPerSecond ? *preset : Link();
}

OptionOf<Link> figureOption(Option about, double Link::*figure, auto parse, auto print) {
  return {std::move(about),
          [=](Link& link, const std::string& text) {
            link.*figure = static_cast<double>(parse(text));
            link.isUsers = false;  // It is no longer the one that is kept.
          },
          [=](const Link& link) {
            return link.*figure == asListed(link).*figure ? Words() : Words{print(link.*figure)};
          }};
}

OptionOf<Link> timeOption(Option about, double Link::*figure) {
  return figureOption(
      std::move(about), figure, [](const std::string& text) { return parseDuration(text).count(); },
      [](double seconds) { return spellDuration(Seconds(seconds)); });
}

}  // namespace

Options<Link> linkOptions() {
  using Text = const std::string&;
  return {
      {{"--bandwidth", "RATE", "A link with this rate of payload, such as 1Gb/s or 125MB/s"},
       [](Link& link, Text text) { link = customLink(parseRate(text), 0); },
       [](const Link& link) { return Words(asListed(link).name.empty(), spellRate(link.bytesPerSecond)); }},
      OptionOf<Link>{{"--link", "NAME", "A link from 'packscope-cli links'"},
                     [](Link& link, Text name) {
                       if (asListed(link).name.empty()) throw UsageError("{}", oneWay);
                       link = findAnyLink(name);
                     },
                     [](const Link& link) { return Words(!asListed(link).name.empty(), link.name); }}
          .offering(choices::links)
          .always(),
      timeOption({"--latency", "TIME", "One way, such as 50us (0)"}, &Link::latencySeconds),
      timeOption({"--message-cost", "TIME", "The link's time for each chunk, on top of its bytes (0)"},
                 &Link::messageSeconds),
      figureOption({"--burst", "SIZE", "What a shaper on the link lets through at once after a pause (0)"},
                   &Link::burstBytes, parseSize, [](double bytes) { return spellSize(std::llround(bytes)); }),
      timeOption(
          {"--socket-cost", "TIME", "The CPU time that the socket takes for each byte, such as 0.2ns (0)"},
          &Link::coreSecondsPerByte),
  };
}

void listLinkName(JsonFields& fields, Link& link) {
  if (!fields.has("link", std::ranges::count(linkPresets(), link.name, &Link::name) == 0)) return;
  JsonFields named = fields.within("link");
  named("name", link.name);
  named("title", link.title);
  named("basis", link.basis);
  named("own", link.isUsers);
}

bool namesLink(const GivenFlags& given) {
  return linkOptions().only({"--link", "--bandwidth"}).isAnyIn(given);
}

void requireLink(const GivenFlags& given) {
  if (!namesLink(given)) throw UsageError("{}", oneWay);
}

Options<Route> routeOptions() {
  const auto name = [](auto choice) { return nameOf(choice); };
  return linkOptions().within(&Route::link) +
         Options<Route>{
             option({"--bus", "NAME",
                     "A bus from 'packscope-cli links --buses', or none from host to host (h100)"},
                    &Route::bus, findBus, std::mem_fn(&Bus::name))
                 .offering(choices::buses),
             {{"--pageable", "", "Host memory is not pinned", {}, Option::Flag},
              [](Route& route, const std::string& /*text*/) {
                route.pageable = true;
                checkRoute(route);
              },
              [](const Route& route) { return Words(route.pageable); }},
             option({"--threads", "K", "Threads for the codec at each end (1)"}, &Route::threads,
                    countUpTo(mostThreads), spellCount),
             option({"--schedule", "NAME", "pipelined, or serial for no overlap (pipelined)"},
                    &Route::schedule, parseSchedule, name)
                 .offering(oneOf({"pipelined", "serial"})),
             option(
                 {"--path", "NAME", "staged, or direct from link to GPU, which only raw can take (staged)"},
                 &Route::path, parsePath, name)
                 .offering(oneOf({"staged", "direct"})),
             option({"--volume", "SIZE", "Also give the time for this much of such data, such as 2TB"},
                    &Route::volumeBytes, parseSize, spellSize)};
}

}  // namespace packscope
