#include "core/scenarios/halo_study.h"

#include <algorithm>

#include "core/analysis/result.h"

namespace packscope {
namespace {

CodedChunk codingOfAByte(const Row& row) {
  const auto bytes = static_cast<double>(row.dataset->measuredBytes);
  return {static_cast<double>(row.compressedBytes) / bytes, row.compressSeconds().median / bytes,
          row.decompressSeconds().median / bytes};
}

}  // namespace

HaloStudy::HaloStudy(Route given, const std::vector<Row>& rows, int side) : route(std::move(given)) {
  const auto time = [&](const Row& row) {
    return simulateHalo({side, 2, route, false, codingOfAByte(row)}).secondsPerSpin;
  };
  for (const Row& row : rows) {
    // A codec that shrinks nothing is only the cost of its attempt, and would win by giving up soonest.
    if (!resultOf(row).shrinks()) continue;
    if (!codec || time(row) < time(*codec)) codec = row;
    if (!row.spec.needsOurCode() && (!withoutOurs || time(row) < time(*withoutOurs))) withoutOurs = row;
  }
  if (codec && !codec->spec.needsOurCode()) withoutOurs.reset();

  for (const Link& link : {route.link, findLink(linkPresets(), "apenet")}) {
    for (const Path path : {Path::Staged, Path::Direct}) {
      for (const bool overlap : {false, true}) series.push_back({link, path, overlap});
    }
    if (codec) series.push_back({link, Path::Staged, true, codec->spec});
  }
  for (Series& one : series) {
    HaloSetup setup{
        0, 0, {one.link, route.bus, route.pageable, route.threads, route.schedule, one.path}, one.overlap};
    if (one.codec) setup.codec = codingOfAByte(*codec);
    for (const int anySide : haloSides) {
      for (const int gpus : haloGpuCounts) {
        setup.side = anySide;
        setup.gpus = gpus;
        one.timings[{anySide, gpus}] = simulateHalo(setup);
      }
    }
  }
}

const HaloStudy::Series& HaloStudy::best(int side, int gpus) const {
  return *std::ranges::max_element(onNetwork(), {}, [&](const Series& one) {
    return one.timings.at({side, gpus}).efficiency;
  });
}

}  // namespace packscope
