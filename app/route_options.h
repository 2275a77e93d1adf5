#pragma once

#include <optional>

#include "app/arguments.h"
#include "core/transfer/route.h"

namespace packscope {

class RouteOptions {
 public:
  // --bandwidth, --latency and --message-cost.
  std::vector<Option> figureOptions();
  Option threadsOption();
  Option scheduleOption();

  // All of the above, with --link, --bus, --pageable, --path and --volume.
  std::vector<Option> options();

  // These throw a UsageError if the options name no link, or contradict each other.
  Link link() const;
  Route route() const;

  bool namesLink() const { return !linkName_.empty() || bandwidth_; }
  bool namesBus() const { return namesBus_; }

  // The same, with the default link if the options name none.
  Route routeOrDefault() const;
  const Route& withoutLink() const { return route_; }

 private:
  Route route_;
  std::string linkName_;
  bool namesBus_ = false;
  std::optional<double> bandwidth_;
  std::optional<double> latency_;
  std::optional<double> messageCost_;
};

}  // namespace packscope
