#include "core/os/cgroup.h"

#include <algorithm>
#include <fstream>

#include "core/base/text.h"

namespace packscope {
namespace {

// None for "max", -1, or a file that is not there.
std::optional<uint64_t> limitIn(const std::filesystem::path& file, int position = 0) {
  std::ifstream words(file);
  std::string word;
  for (int i = 0; i <= position; ++i) words >> word;
  return parseNumber<uint64_t>(word);
}

void tightenBy(const std::filesystem::path& group, CgroupLimits& limits) {
  for (const auto& [quota, period] :
       {std::pair{limitIn(group / "cpu.max"), limitIn(group / "cpu.max", 1)},
        {limitIn(group / "cpu.cfs_quota_us"), limitIn(group / "cpu.cfs_period_us")}}) {
    if (!quota || !period) continue;
    const double cores = static_cast<double>(*quota) / static_cast<double>(*period);
    limits.cores = std::min(cores, limits.cores.value_or(cores));
  }
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    if (const auto bytes = limitIn(group / name))
      limits.memoryBytes = std::min(*bytes, limits.memoryBytes.value_or(*bytes));
  }
}

}  // namespace

CgroupLimits readCgroupLimits(const std::filesystem::path& root) {
  CgroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    for (std::filesystem::path group = path;; group = group.parent_path()) {
      tightenBy(root / "sys/fs/cgroup" / controllers / group.relative_path(), limits);
      if (!group.has_relative_path()) break;
    }
  }
  return limits;
}

}  // namespace packscope
