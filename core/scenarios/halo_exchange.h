#pragma once

#include "core/transfer/route.h"
#include "core/transfer/workload.h"

// A spin glass cut into slabs, one a GPU, which swap boundary planes after each half-sweep.
namespace packscope {

inline constexpr std::array haloSides{64, 128, 256, 512};
inline constexpr std::array haloGpuCounts{1, 2, 4, 8, 16};

// The two planes that a slab sends after each of several half-sweeps, from a real run on the CPU.
DatasetPtr haloDataset(int side);

struct HaloSetup {
  int side;
  int gpus;
  Route route;
  bool overlap = false;               // The boundary is updated first, and travels while the rest is.
  std::optional<CodedChunk> codec{};  // What it makes of one byte.
};

struct HaloTiming {
  double secondsPerSpin;  // For one update, over all GPUs together.
  double efficiency;      // One GPU's time ÷ (the GPUs × their time).
};

HaloTiming simulateHalo(const HaloSetup& setup);

}  // namespace packscope
