#include "core/os/host.h"

#include <fmt/format.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/os/cgroup.h"

namespace packscope {
namespace {

Machine describeMachine() {
  utsname system{};
  uname(&system);
  cpu_set_t usable;
  Machine machine{
      .cpu = system.machine,
      .cores =
          sched_getaffinity(0, sizeof usable, &usable) == 0 ? static_cast<unsigned>(CPU_COUNT(&usable)) : 1,
      .memoryBytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE),
      .system = fmt::format("{} {} {}", system.sysname, system.release, system.machine),
  };
  const CgroupLimits limits = readCgroupLimits();
  if (limits.cores)
    machine.cores = static_cast<unsigned>(std::clamp<double>(*limits.cores, 1, machine.cores));
  machine.memoryBytes = std::min(machine.memoryBytes, limits.memoryBytes.value_or(UINT64_MAX));
  std::ifstream cpuInfo("/proc/cpuinfo");
  const std::set<std::string> partsOfModel{"vendor_id", "cpu family", "model", "CPU implementer", "CPU part"};
  for (std::string line; std::getline(cpuInfo, line) && !line.empty();) {
    const std::vector<std::string> parts = split(line, ':');
    if (parts[0] == "model name") machine.cpu = parts.back();
    if (partsOfModel.contains(parts[0]))
      machine.cpuModel += (machine.cpuModel.empty() ? "" : " ") + parts.back();
  }
  return machine;
}

std::filesystem::path prefix() {
  static const auto folder = runningProgram().parent_path().parent_path();
  return folder;
}

std::filesystem::path userFolder(const char* variable, const char* belowHome) {
  const char* given = std::getenv(variable);
  const char* home = std::getenv("HOME");
  // The specification has a relative path ignored.
  return (given && *given == '/' ? std::filesystem::path(given)
                                 : std::filesystem::path(home ? home : "/") / belowHome) /
         "packscope";
}

}  // namespace

const Machine& thisMachine() {
  static const Machine machine = describeMachine();
  return machine;
}

std::filesystem::path runningProgram() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::filesystem::path libraryFolder() { return prefix() / "lib/packscope"; }

std::filesystem::path dataFolder() { return prefix() / "share/packscope"; }

std::filesystem::path configFolder() { return userFolder("XDG_CONFIG_HOME", ".config"); }

std::filesystem::path stateFolder() { return userFolder("XDG_STATE_HOME", ".local/state"); }
std::filesystem::path cacheFolder() { return userFolder("XDG_CACHE_HOME", ".cache"); }

uint64_t machineIdentity() {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  return xxh3(boot);
}

unsigned userId() { return getuid(); }

bool standardErrorIsTerminal() { return isatty(STDERR_FILENO) == 1; }

}  // namespace packscope
