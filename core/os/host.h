#pragma once

#include <filesystem>
#include <string>

namespace packscope {

// With the cores and memory that this process may use.
struct Machine {
  std::string cpu;
  unsigned cores = 0;
  uint64_t memoryBytes = 0;
  std::string system;
  std::string cpuModel{};  // Such as "AuthenticAMD 25 1". Virtual machines give many generations one name.

  // Older runs do not tell the model.
  bool hasCpuOf(const Machine& other) const {
    return cpu == other.cpu && (cpuModel == other.cpuModel || cpuModel.empty() || other.cpuModel.empty());
  }
  // Its name, with the model if that is all that tells it from the other's.
  std::string cpuBeside(const Machine& other) const {
    return cpu == other.cpu && !hasCpuOf(other) ? cpu + " (" + cpuModel + ')' : cpu;
  }
  bool operator==(const Machine&) const = default;
};

const Machine& thisMachine();

std::filesystem::path runningProgram();

// Packscope's own parts lie relative to the running program, in a build tree as in an installation.
std::filesystem::path libraryFolder();
std::filesystem::path dataFolder();

// The user's own, as the XDG conventions place them.
std::filesystem::path configFolder();
std::filesystem::path stateFolder();
std::filesystem::path cacheFolder();

// The same for all processes under one running kernel.
uint64_t machineIdentity();

unsigned userId();

bool standardErrorIsTerminal();

}  // namespace packscope
