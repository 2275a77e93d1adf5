#pragma once

#include "core/transfer/route.h"
#include "core/transfer/workload.h"

// The transfer model; docs/reference/transfer-model.md explains it. It is deterministic.
namespace packscope {

struct ReplayOptions {
  std::vector<Span>* spans = nullptr;  // Receives what every stage did.
  Timing codecFactors{1, 1};           // On the codec's times.
  bool mayTakeExcerpt = false;
};

// Each returns the seconds until the application is done and its uploads have landed.
double simulateLocal(const Workload& workload, const Route& route, const ReplayOptions& options = {});
double simulateRemote(const Workload& workload, const Coding& coding, const Route& route,
                      const ReplayOptions& options = {});

// "codec", "link", "latency", "bus", "kernel" or "application": whichever, made a little faster,
// would save the most time.
std::string_view findBottleneck(const Workload& workload, const Coding& coding, const Route& route);

// The bytes a second above which sending raw is at least as fast, by the medians; 0 if it always is.
double breakEvenBandwidth(const Workload& workload, const Coding& coding, const Route& route);

}  // namespace packscope
