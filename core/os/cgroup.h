#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace packscope {

// What a container or a batch system allows this process: the tightest of its cgroup and those above it.
struct CgroupLimits {
  std::optional<double> cores;
  std::optional<uint64_t> memoryBytes;
};

// Of either version of cgroups, with /proc and /sys under `root`.
CgroupLimits readCgroupLimits(const std::filesystem::path& root = "/");

}  // namespace packscope
