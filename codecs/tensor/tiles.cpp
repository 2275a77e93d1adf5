// Sizes tiles, and moves their bytes. SPDX-License-Identifier: MIT
#include "codecs/tensor/tiles.h"

#include <cmath>

#include "codecs/tensor/numbers/block.h"
#include "codecs/tensor/numbers/floats.h"
#include "codecs/tensor/statistics.h"

namespace packscope::tensor {

void Tiling::gather(const uint8_t* stack, size_t start, uint8_t* tile) const {
  const size_t size = std::min(strip, plane - start);
  for (size_t i = 0; i < planes; ++i) putBytes(tile + i * size, stack + i * plane + start, size);
}

void Tiling::scatter(const uint8_t* tile, size_t start, uint8_t* stack) const {
  const size_t size = std::min(strip, plane - start);
  for (size_t i = 0; i < planes; ++i) putBytes(stack + i * plane + start, tile + i * size, size);
}

Tiling tilingFor(size_t planes, size_t rows, size_t columns, size_t width) {
  const auto evenly = [](size_t all, size_t most) { return (all - 1) / ((all - 1) / most + 1) + 1; };
  // Twice the size would gain a tenth in ratio, and lose a fifth in speed.
  const size_t mostRows = mostNumbers / 2 / columns;
  const size_t depth = evenly(planes, std::max(static_cast<size_t>(std::sqrt(mostRows)), mostRows / rows));
  return {depth, rows * columns * width, evenly(rows, mostRows / depth) * columns * width};
}

bool isSmoothAcross(Elements volume, size_t plane, double bound) {
  constexpr size_t samples = 256;
  return withFloat(volume.type, [&]<class Format>(Format) {
    using Bits = typename Format::Bits;
    size_t smooth = 0, rough = 0;
    for (size_t i = 1; i <= samples; ++i) {
      const uint8_t* const first =
          volume.bytes + tensor::scatter(i, volume.count - 4 * plane - 1) * sizeof(Bits);
      const auto valueAt = [&](size_t planes) {
        return Format::valueOf(load<Bits>(first + planes * plane * sizeof(Bits)));
      };
      const double miss = std::abs(valueAt(2) - (valueAt(0) + valueAt(4)) / 2);
      // Fill values and NaN count for neither.
      smooth += miss > 0 && miss <= bound;
      rough += miss > bound;
    }
    return smooth > rough;
  });
}

}  // namespace packscope::tensor
