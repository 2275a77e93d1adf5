#include "core/analysis/data_profile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/units.h"
#include "core/os/files.h"

namespace packscope {
namespace {

using Histogram = std::array<uint32_t, 256>;

double entropyOf(const Histogram& counts) {
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  double bits = 0;
  for (const uint32_t count : counts) bits += count ? count / total * std::log2(total / count) : 0;
  return bits;
}

DataProfile::Part partOf(const std::vector<Histogram>& planes) {
  DataProfile::Part part;
  Histogram all{};
  for (const Histogram& plane : planes) {
    part.planeEntropies.push_back(entropyOf(plane));
    std::ranges::transform(all, plane, all.begin(), std::plus());
  }
  part.entropy = entropyOf(all);
  part.zeroShare = all[0] / std::accumulate(all.begin(), all.end(), 0.0);
  return part;
}

}  // namespace

DataProfile::DataProfile(const Dataset& dataset, size_t width) {
  // Shorter windows would read low on noise; reading more of a long one would only take longer.
  constexpr uint64_t mostWindows = 300;
  constexpr uint64_t shortestWindow = 16 * KiB;
  constexpr uint64_t mostRead = 512 * KiB;
  const uint64_t total = dataset.measuredBytes;
  const uint64_t count = std::clamp<uint64_t>(total / shortestWindow, 1, mostWindows);
  std::vector<uint8_t> bytes;
  MessageCursor cursor(dataset.messages);
  whole = {.bytes = total, .planeEntropies = std::vector<double>(width)};
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t start = total / count * i;
    const uint64_t end = i + 1 == count ? total : start + total / count;
    bytes.resize(std::min(end - start, mostRead));
    dataset.read(start, bytes);
    std::vector<Histogram> planes(width);
    for (uint64_t at = start; at < start + bytes.size(); ++at) {
      cursor.moveTo(at);
      ++planes[(at - cursor.start()) & (width - 1)][bytes[at - start]];
    }
    Part& window = windows.emplace_back(partOf(planes));
    window.offset = start;
    window.bytes = end - start;
    const double share = static_cast<double>(window.bytes) / static_cast<double>(total);
    whole.entropy += share * window.entropy;
    whole.zeroShare += share * window.zeroShare;
    for (size_t plane = 0; plane < width; ++plane)
      whole.planeEntropies[plane] += share * window.planeEntropies[plane];
  }
}

}  // namespace packscope
