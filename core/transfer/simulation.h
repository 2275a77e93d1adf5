#pragma once

#include "core/transfer/route.h"
#include "core/transfer/workload.h"

// The transfer model; docs/transfer-model.md explains it. It is deterministic.
namespace packscope {

// Each returns the seconds until the application is done and its uploads have landed. `spans`, if
// given, receives what every stage did.
double simulateLocal(const Workload& workload, const Route& route, std::vector<Span>* spans = nullptr);
double simulateRemote(const Workload& workload, const Coding& coding, const Route& route,
                      std::vector<Span>* spans = nullptr);

// "codec", "link", "latency", "bus", "kernel" or "application": whichever, made a little faster,
// would save the most time.
std::string_view findBottleneck(const Workload& workload, const Coding& coding, const Route& route);

// The bytes a second above which sending raw is at least as fast; 0 if it always is.
double breakEvenBandwidth(const Workload& workload, const Coding& coding, const Route& route);

}  // namespace packscope
