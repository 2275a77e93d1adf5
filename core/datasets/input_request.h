#pragma once

#include "core/datasets/cutting.h"
#include "core/items/region.h"
#include "core/reading/opening_options.h"

namespace packscope {

constexpr uint64_t defaultSampleBytes = 128 * MiB;
constexpr uint64_t wholeInput = UINT64_MAX;

// How an input is read: every choice that decides its datasets' bytes. A trace heeds only the sample and
// regions.
struct Reading {
  uint64_t sampleBytes = defaultSampleBytes;
  OpeningOptions opening{};
  std::vector<std::string> patterns{};  // Only the items that match one.
  bool isEachAlone = false;             // A dataset for each item.
  std::vector<Cutting> cuttings{{}};    // A dataset for each.
  std::string base{};                   // An earlier version on the same machine, for prev+.
  std::vector<Region> regions{};        // Only that part of the items, each within the one before.

  static Reading ofContents() { return {.opening = {true}}; }
  static Reading ofBytes() { return {.opening = {false, untyped}}; }
  bool operator==(const Reading&) const = default;
};

struct Host {
  std::string name{};                     // As ssh takes it. Empty for this machine.
  std::string program = "packscope-cli";  // There.

  // "node7", "me@node7" or "node7=/opt/bin/packscope-cli". Throws a UsageError if ssh, or a command in its
  // configuration, could take it for anything but a host.
  static Host parse(std::string_view text);
  std::string text() const;

  bool operator==(const Host&) const = default;
};

// An input as it was asked for.
struct InputRequest {
  std::string path{};  // As inputs.h has it, on its host.
  Host host{};
  Reading reading{};

  bool operator==(const InputRequest&) const = default;
};

}  // namespace packscope
