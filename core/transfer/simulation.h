#pragma once

#include <map>

#include "core/transfer/route.h"
#include "core/transfer/workload.h"

// The transfer model; docs/reference/transfer-model.md explains it. It is deterministic.
namespace packscope {

struct ReplayOptions {
  // Receives what every stage did. The workload is then replayed once, whatever the route's volume.
  std::vector<Span>* spans = nullptr;
  Timing codecFactors{1, 1};  // On the codec's times.
  bool mayTakeExcerpt = false;
};

// Each returns the seconds until the application is done and its uploads have landed.
double simulateLocal(const Workload& workload, const Route& route, const ReplayOptions& options = {});
double simulateRemote(const Workload& workload, const Coding& coding, const Route& route,
                      const ReplayOptions& options = {});

// How long each stage is at work, in the mean of its threads, for the workload's share of the route's volume.
// Without a `coding`, the GPU is local.
std::map<Stage, double> busySeconds(const Workload& workload, const Coding* coding, const Route& route);

// "codec", "link", "latency", "bus", "kernel" or "application": whichever, made a little faster,
// would save the most time.
std::string_view findBottleneck(const Workload& workload, const Coding& coding, const Route& route);

// The bytes a second above which sending raw is at least as fast, by the medians; 0 if it always is.
double breakEvenBandwidth(const Workload& workload, const Coding& coding, const Route& route);

}  // namespace packscope
