#include "core/items/extremes.h"

#include "codecs/filters/floats.h"

namespace packscope {

void Extremes::take(const Shape& shape, std::span<const uint8_t> bytes) {
  filters::withFormatOf(shape.element, [&]<class Format>(Format) {
    // As integers in the floats' order, so that the loop vectorises.
    using Rank = std::make_signed_t<typename Format::Bits>;
    constexpr Rank last = Format::sign - 1;
    const auto flipped = [](Rank rank) { return static_cast<Rank>(rank < 0 ? rank ^ last : rank); };
    const auto fill = Format::fillOf(shape.array);
    Rank least = last;
    Rank most = ~last;
    for (size_t i = 0; i < bytes.size() / Format::bytes; ++i) {
      const auto bits = Format::at(bytes.data(), i);
      const Rank rank = flipped(static_cast<Rank>(bits));
      const Rank counts = -(Format::isFinite(bits) & (bits != fill));
      least = std::min<Rank>(least, (rank & counts) | (last & ~counts));
      most = std::max<Rank>(most, (rank & counts) | (~last & ~counts));
    }
    if (least > most) return;
    low = std::min(low, Format::valueOf(flipped(least)));
    high = std::max(high, Format::valueOf(flipped(most)));
  });
}

}  // namespace packscope
