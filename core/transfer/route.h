#pragma once

#include "core/base/units.h"
#include "core/results/outcome.h"
#include "core/results/row_key.h"
#include "core/transfer/hardware.h"
#include "core/transfer/pipeline.h"

namespace packscope {

enum class Path : uint8_t { Staged, Direct };

constexpr uint64_t defaultTransferChunk = 256 * KiB;

// Everything between the application and the GPU.
struct Route {
  Link link = findLink(linkPresets(), "1gbe");
  Bus bus = h100Bus();
  bool pageable = false;
  unsigned threads = 1;  // For the codec, at each end.
  Schedule schedule = Schedule::Pipelined;
  Path path = Path::Staged;
  // What the user really has to send, if the dataset only stands for it. Times are then its share of that.
  uint64_t volumeBytes = 0;
  Timing codecWeights{1, 1};  // What a second of the codec's counts for.
  bool isOneWay = false;      // All messages are one upload, also those of a trace.
  // The same messages on the machine at the far end. Without them, that is taken to be like the near one.
  DatasetPtr farEnd{};

  double busBytesPerSecond(bool returning) const;

  // A CPU codec needs the bytes in host memory.
  Route forCodec() const;
  Route withLink(Link other) const;
  Route withBandwidth(double bytesPerSecond) const;

  bool operator==(const Route&) const = default;
};

std::string_view nameOf(Path path);

// These throw UsageError.
Schedule parseSchedule(std::string_view text);
Path parsePath(std::string_view text);
void checkRoute(const Route& route);

}  // namespace packscope
