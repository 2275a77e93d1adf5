#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace packscope {

struct Link {
  std::string name;
  std::string title;
  double bytesPerSecond = 0;  // Of payload.
  double latencySeconds = 0;  // One way.
  double messageSeconds = 0;  // What each chunk occupies the link for, on top of its bytes.
  std::string basis{};        // Whether each figure was measured, stated, derived or assumed.
  std::string source{};
  bool isUsers = false;
  double burstBytes = 0;          // What a shaper lets through at once after a pause.
  double coreSecondsPerByte = 0;  // What the socket takes from a codec that has no core to itself.

  bool operator==(const Link&) const = default;
};

// Between host memory and the GPU.
struct Bus {
  std::string name;
  std::string title;
  double pinnedBytesPerSecond = 0;
  double pageableUpBytesPerSecond = 0;  // 0 where no figure is known.
  double pageableDownBytesPerSecond = 0;
  double copySeconds = 0;  // What a copy costs on top of its bytes, its wait included.
  double launchSeconds = 0;
  std::string basis{};
  std::string source{};

  // Without one, data goes from host to host.
  bool hasGpu() const { return std::isfinite(pinnedBytesPerSecond); }
  bool operator==(const Bus&) const = default;
};

// From the slowest kind to the fastest.
std::span<const Link> linkPresets();
std::span<const Bus> busPresets();

// The bus on which the bundled traces were recorded, and the default.
const Bus& h100Bus();

// These throw a UsageError that suggests the nearest name.
Link findLink(std::span<const Link> links, std::string_view name);
Bus findBus(std::string_view name);

// A link known only by its figures.
Link customLink(double bytesPerSecond, double latencySeconds);

enum class Kernel { Grayscale, Blur, SpinSweep };

// On the H100, for that many pixels or spins, from datasets/h100/figures.csv.
double kernelSeconds(Kernel kernel, double items);

}  // namespace packscope
