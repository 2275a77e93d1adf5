#include "core/scenarios/halo_exchange.h"

#include <fmt/format.h>

#include "core/datasets/dataset_builder.h"
#include "core/scenarios/spin_glass.h"
#include "core/transfer/simulation.h"

namespace packscope {
namespace {

uint64_t planeBytes(int side) { return sizeof(SpinGlass::Vector) * side * side / 2; }

// Each GPU sends two planes and receives two, and links and buses carry both directions at once.
double exchangeSeconds(const HaloSetup& setup) {
  Workload planes;
  for (int plane = 0; plane < 2; ++plane) {
    const std::vector<Message> message{{planeBytes(setup.side)}};
    const std::vector<Chunk> chunks = cutIntoChunks(message, defaultTransferChunk);
    planes.steps.push_back(
        {.kind = Step::Kind::Exchange, .firstChunk = planes.chunkBytes.size(), .count = chunks.size()});
    for (const Chunk& chunk : chunks) planes.chunkBytes.push_back(static_cast<double>(chunk.bytes));
  }
  Coding coding = rawCoding(planes);
  if (!setup.codec) return simulateRemote(planes, coding, setup.route);
  for (CodedChunk& chunk : coding.chunks) {
    chunk = {chunk.wireBytes * setup.codec->wireBytes, chunk.wireBytes * setup.codec->compressSeconds,
             chunk.wireBytes * setup.codec->decompressSeconds};
  }
  return simulateRemote(planes, coding, setup.route.forCodec());
}

double halfSweepSeconds(double spins) { return kernelSeconds(Kernel::SpinSweep, spins) / 2; }

}  // namespace

DatasetPtr haloDataset(int side) {
  // A thin lattice has planes of the true size, and takes a moment rather than minutes.
  constexpr int depth = 4;
  constexpr int warmUp = 8;
  SpinGlass glass(side, depth, 1);
  std::vector<uint8_t> bytes;
  std::vector<Message> messages;
  for (int half = 0; half < warmUp || bytes.size() < MiB; ++half) {
    glass.halfSweep(half % 2);
    if (half < warmUp) continue;
    for (const int z : {0, depth / 2}) {
      const std::vector<SpinGlass::Vector> plane = glass.halo(z, half % 2);
      const auto* start = reinterpret_cast<const uint8_t*>(plane.data());
      bytes.insert(bytes.end(), start, start + planeBytes(side));
      messages.push_back({planeBytes(side), {PACKSCOPE_FLOAT32, 3, static_cast<uint32_t>(side / 2)}});
    }
  }
  return std::make_shared<const Dataset>(datasetFromMemory("Spin glass", bytes, messages));
}

HaloTiming simulateHalo(const HaloSetup& setup) {
  const double plane = static_cast<double>(setup.side) * setup.side;
  const double spins = plane * setup.side;
  const double slab = spins / setup.gpus;
  double half = halfSweepSeconds(slab);
  if (setup.gpus > 1 && setup.overlap) {
    half = halfSweepSeconds(2 * plane) + std::max(halfSweepSeconds(slab - 2 * plane), exchangeSeconds(setup));
  } else if (setup.gpus > 1) {
    half += exchangeSeconds(setup);
  }
  return {2 * half / spins, halfSweepSeconds(spins) / (setup.gpus * half)};
}

}  // namespace packscope
