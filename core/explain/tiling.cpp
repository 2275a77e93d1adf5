#include "core/explain/tiling.h"

#include <algorithm>
#include <cstring>

#include "core/explain/item_findings.h"

namespace packscope {
namespace {

// The last may be a product of large primes.
std::vector<uint64_t> factorsOf(uint64_t number) {
  std::vector<uint64_t> factors;
  for (uint64_t factor = 2; factor < 1000 && factor < number; ++factor) {
    for (; number % factor == 0; number /= factor) factors.push_back(factor);
  }
  if (number > 1) factors.push_back(number);
  return factors;
}

}  // namespace

std::optional<Tiling> Tiling::find(const ListedItem& item, const ItemSample& sample,
                                   const ItemSample::Read& read) {
  const Dimensions grid = item.grid();
  const auto longer = std::ranges::find_if(grid, [](uint64_t side) { return side > 1; });
  if (item.bytes < 16 * KiB || !item.written.empty() || item.isDecodedWhole() || longer == grid.end())
    return std::nullopt;
  Tiling found;
  found.dimension_ = longer - grid.begin();
  found.period_ = *longer;
  for (uint64_t refuted = 0; const uint64_t factor : factorsOf(*longer)) {
    if (factor == refuted) continue;
    Tiling shorter = found;
    shorter.period_ /= factor;
    shorter.times_ *= factor;
    const auto holds = [&](const ItemSample::Window& window) {
      return shorter.holdsIn(window.box, window.bytes, read);
    };
    if (std::ranges::all_of(sample.windows, holds)) {
      found = shorter;
    } else {
      refuted = factor;
    }
  }
  if (found.times_ == 1) return std::nullopt;
  const std::span part =
      sample.windows[0].bytes.first(std::min(sample.windows[0].bytes.size(), item.bytes / found.times_));
  found.packedShare_ =
      static_cast<double>(packedBytesOf(part, bytesOfType(item.type))) / static_cast<double>(part.size());
  return found;
}

bool Tiling::holdsIn(const Box& box, std::span<const uint8_t> bytes, const ItemSample::Read& read) const {
  Box other = box;
  uint64_t& start = other.start[dimension_];
  uint64_t& size = other.size[dimension_];
  if (start + size <= period_) {
    start += period_;
  } else {
    const uint64_t inFirstPart = period_ - std::min(start, period_);
    bytes = bytes.subspan(bytes.size() / size * inFirstPart);
    start = start + inFirstPart - period_;
    size -= inFirstPart;
  }
  std::vector<uint8_t> others(bytes.size());
  read(other, others);
  return std::memcmp(bytes.data(), others.data(), bytes.size()) == 0;
}

void Tiling::addTo(std::vector<Finding>& findings, const Item& item, uint64_t checkedBytes) const {
  const uint64_t partBytes = item.bytes / times_;
  Finding copies = findingOn(item, checkedBytes);
  copies.what = Finding::Duplicate{{}, times_};
  // The file's own compression may have found the repeats.
  copies.isSavingEstimated = item.storedBytes < item.bytes;
  const uint64_t kept =
      std::clamp(static_cast<uint64_t>(std::min(packedShare_, 1.0) * static_cast<double>(partBytes)),
                 item.storedBytes / times_, item.storedBytes);
  copies.savingBytes = item.storedBytes - kept;
  // The repeats have misled whatever goes by the statistics of the sample.
  std::erase_if(findings, [](const Finding& finding) {
    const auto* packed = finding.as<Finding::AlreadyCompressed>();
    return finding.isLossy() || finding.as<Finding::Records>() || (packed && packed->method.empty());
  });
  for (Finding& finding : findings) finding.savingBytes /= times_;
  findings.push_back(std::move(copies));
}

}  // namespace packscope
