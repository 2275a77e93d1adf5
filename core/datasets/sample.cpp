#include "core/datasets/sample.h"

#include <algorithm>

#include "core/base/units.h"

namespace packscope {

Sample::Sample(uint64_t totalBytes, uint64_t mostBytes, uint64_t windows)
    : bytes_(std::min(totalBytes, mostBytes)) {
  constexpr uint64_t alignment = 4 * KiB;  // It keeps the numbers of a plain file whole.
  const uint64_t count = bytes_ == totalBytes ? 1 : std::clamp<uint64_t>(bytes_ / alignment, 1, windows);
  const uint64_t length = bytes_ / count / alignment * alignment;
  const uint64_t gap = count == 1 ? 0 : (totalBytes - bytes_) / (count - 1);
  for (uint64_t i = 0; i < count; ++i) {
    windows_.push_back(
        {i * length + i * gap / alignment * alignment, i + 1 < count ? length : bytes_ - i * length});
  }
}

std::vector<Extent> Sample::within(Extent extent) const {
  std::vector<Extent> parts;
  for (const Extent& window : windows_) {
    const uint64_t start = std::max(window.offset, extent.offset);
    const uint64_t end = std::min(window.end(), extent.end());
    if (start < end) parts.push_back({start, end - start});
  }
  return parts;
}

uint64_t Sample::bytesWithin(Extent extent) const {
  uint64_t bytes = 0;
  for (const Extent& part : within(extent)) bytes += part.bytes;
  return bytes;
}

bool Sample::touches(uint64_t offset) const {
  return std::ranges::any_of(
      windows_, [offset](const Extent& window) { return window.offset <= offset && offset <= window.end(); });
}

}  // namespace packscope
