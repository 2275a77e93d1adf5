#pragma once

#include "core/datasets/dataset.h"
#include "core/datasets/inputs.h"

namespace packscope {

// A part of a dataset.
struct Part {
  std::vector<std::string> patterns{};  // Its items that match one. All, if there is none.
  Region region{};                      // Of those items, as the dataset has them.
  std::string title{};                  // Follows the input's. By default the patterns and the region do.
};

// A file, a folder or a bundled dataset, on one machine, or a part of one.
struct Input {
  Input() = default;
  Input(std::filesystem::path path, std::string host = {}) : path(std::move(path)), host(std::move(host)) {}
  static Input of(const Dataset& dataset) {
    Input input(dataset.source, dataset.siteName());
    if (const Reading& reading = dataset.asked.reading; !reading.isEachAlone)
      std::tie(input.patterns, input.regions) = std::tie(reading.patterns, reading.regions);
    return input;
  }

  std::filesystem::path path;  // Another machine's is as that would name it, and means nothing here.
  std::string host;            // Empty for this machine.
  // Of a part, as in a Reading.
  std::vector<std::string> patterns;
  std::vector<Region> regions;

  bool isPart() const { return !patterns.empty() || !regions.empty(); }
  Input whole() const { return {path, host}; }
  Reading narrow(Reading reading) const {
    std::tie(reading.patterns, reading.regions) = std::tie(patterns, regions);
    return reading;
  }

  bool isRemote() const { return !host.empty(); }
  // For a command on its machine.
  std::string argument() const { return isRemote() ? path.string() : inputFor(path); }
  // Where another machine would have the same: a bundled dataset by its name, and all else by its path.
  Input on(const std::string& other) const {
    Input there = *this;
    there.path = other.empty() ? locateInput(argument()) : std::filesystem::path(argument());
    there.host = other;
    return there;
  }

  auto operator<=>(const Input&) const = default;
};

using Inputs = std::vector<Input>;

// Datasets of two machines may share a name. These do not.
inline std::string onHost(const std::string& name, const std::string& host) {
  return host.empty() ? name : name + " on " + host;
}
inline std::string fullNameOf(const Dataset& dataset) { return onHost(dataset.name, dataset.siteName()); }

}  // namespace packscope
