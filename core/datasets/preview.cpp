#include "core/datasets/preview.h"

#include <cmath>

#include "core/reading/forecast.h"

namespace packscope {
namespace {

constexpr uint64_t smallestPreviewBytes = 2 * MiB;

// The most that has to be decoded for one byte.
uint64_t largestStoredUnit(const Contents& contents, std::span<const size_t> chosen) {
  uint64_t bytes = 0;
  for (const size_t i : chosen) {
    const FoundItem& item = contents.items[i];
    bytes = std::max(bytes,
                     item.isDecodedWhole() ? item.bytes : arrayBytes(item.storedChunk, item.gridUnitBytes()));
  }
  return bytes;
}

double errorOfWindows(uint64_t windows) { return 0.1 + 0.5 / std::sqrt(static_cast<double>(windows)); }

}  // namespace

double errorOfPart(double share) { return 0.1 + 0.6 * (1 - share); }

Dataset readInTime(const Contents& contents, std::span<const size_t> chosen, uint64_t sampleBytes,
                   const TimeSlot& time, const std::function<Dataset(const SampleSize&)>& read) {
  if (!time.isLimited()) return read({sampleBytes});
  double bytes = 0;
  double storedBytes = 0;
  for (const size_t i : chosen) {
    bytes += static_cast<double>(contents.items[i].bytes);
    storedBytes += static_cast<double>(contents.items[i].storedBytes);
  }
  for (SampleSize size{sampleBytes};;) {
    const double tried = std::min(bytes, static_cast<double>(size.bytes));
    size.time = tried > 1.5 * smallestPreviewBytes ? time.rest() : TimeSlot();
    try {
      Dataset dataset = read(size);
      if (size.bytes < sampleBytes && dataset.isSample()) dataset.previewError = errorOfWindows(size.windows);
      if (!contents.isPartial) return dataset;
      const double share = std::clamp(storedBytes / static_cast<double>(contents.inputBytes), 1e-6, 0.999);
      dataset.totalBytes =
          static_cast<uint64_t>(std::min(std::ceil(static_cast<double>(dataset.totalBytes) / share), 0x1p62));
      dataset.previewError = std::hypot(dataset.previewError, errorOfPart(share));
      return dataset;
    } catch (const TooSlow& slow) {
      const double share = 0.6 * std::min(time.rest().length() / slow.timeWanted, 1.0);
      size.bytes = std::max(static_cast<uint64_t>(tried * share), smallestPreviewBytes) / MiB * MiB;
      // Shorter windows would decode most of their chunks for nothing, so there are fewer.
      const double shortest = std::min(tried / static_cast<double>(size.windows),
                                       static_cast<double>(largestStoredUnit(contents, chosen)));
      size.windows = static_cast<uint64_t>(
          std::clamp(static_cast<double>(size.bytes) / shortest, 1.0, static_cast<double>(size.windows)));
    }
  }
}

}  // namespace packscope
