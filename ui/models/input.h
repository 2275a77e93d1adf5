#pragma once

#include "core/datasets/dataset.h"
#include "core/datasets/inputs.h"

namespace packscope {

// A file, a folder or a bundled dataset, on one machine.
struct Input {
  Input() = default;
  Input(std::filesystem::path path, std::string host = {}) : path(std::move(path)), host(std::move(host)) {}
  static Input of(const Dataset& dataset) { return {dataset.source, dataset.siteName()}; }

  std::filesystem::path path;  // Another machine's is as that would name it, and means nothing here.
  std::string host;            // Empty for this machine.

  bool isRemote() const { return !host.empty(); }
  // For a command on its machine.
  std::string argument() const { return isRemote() ? path.string() : inputFor(path); }
  // Where another machine would have the same: a bundled dataset by its name, and all else by its path.
  Input on(const std::string& other) const {
    return {other.empty() ? locateInput(argument()) : std::filesystem::path(argument()), other};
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
