#pragma once

#include <span>
#include <utility>

#include "codecs/filters/limits.h"
#include "codecs/support/number_view.h"

// The elements that have to come back exactly, such as NaN and markers. Each run of equal ones is
// written as the distance from the run before, its length and, unless they repeat that run's, its bits.
template <class Format>
struct ExactRuns {
  static std::vector<uint8_t> of(const uint8_t* elements, size_t count,
                                 const packscope::filters::RankLimits& limits) {
    std::vector<uint8_t> runs;
    const auto put = [&](size_t number) {
      for (; number >= 128; number >>= 7) runs.push_back(static_cast<uint8_t>(number | 128));
      runs.push_back(static_cast<uint8_t>(number));
    };
    auto last = Format::infinity;
    for (size_t end = 0, start = 0; start < count;) {
      const auto bits = Format::at(elements, start);
      if (limits.allows(bits)) {
        ++start;
        continue;
      }
      put(start - end);
      for (end = start; end < count && Format::at(elements, end) == bits;) ++end;
      put((end - start) * 2 + (bits != last));
      if (std::exchange(last, bits) != bits) put(bits);
      start = end;
    }
    return runs;
  }

  static void restore(std::span<const uint8_t> runs, uint8_t* elements, size_t count) {
    auto bits = Format::infinity;
    const auto take = [&] {
      uint64_t number = 0;
      for (int shift = 0;; shift += 7) {
        require(!runs.empty() && shift < 64, "the list of exact values is damaged");
        const uint8_t byte = std::exchange(runs, runs.subspan(1))[0];
        number |= uint64_t{byte & 127U} << shift;
        if (byte < 128) return number;
      }
    };
    for (size_t next = 0; !runs.empty();) {
      const uint64_t gap = take();
      const uint64_t run = take();
      if (run & 1) bits = static_cast<typename Format::Bits>(take());
      require(gap <= count - next && run / 2 <= count - next - gap, "the list of exact values is damaged");
      next += gap;
      for (const size_t end = next + run / 2; next < end; ++next)
        std::memcpy(elements + next * Format::bytes, &bits, Format::bytes);
    }
  }
};

// Lets a library that keeps finite float32 and float64 within a tolerance take any floats within an error
// bound. It goes inside WithRemainder. `Finite` is a coder that also has
//   void setTolerance(double)                for the next call
template <class Finite>
class WithBound : public Finite {
 public:
  using Finite::Finite;

  static size_t usable(size_t size, packscope_shape shape) {
    const size_t growth = growthOf(shape);
    return Finite::usable(size * growth, widened(shape)) / growth;
  }

  size_t compress(const Block& block) {
    if (errorBoundOf(block.shape) == 0) return Finite::compress(block);
    return packscope::filters::withFormatOf(block.shape.element,
                                            [&](auto format) { return compressAs<decltype(format)>(block); });
  }

  size_t decompress(const Block& block) {
    if (errorBoundOf(block.shape) == 0) return Finite::decompress(block);
    packscope::filters::withFormatOf(block.shape.element,
                                     [&](auto format) { decompressAs<decltype(format)>(block); });
    return block.output_capacity;
  }

 private:
  // The first byte. The runs follow the library's stream, and then their size.
  enum Layout : uint8_t { Plain, WithRuns, Stored };

  template <class Format>
  using Wide = std::conditional_t<Format::bytes == 8, double, float>;

  static size_t growthOf(packscope_shape shape) {
    return errorBoundOf(shape) > 0 && bytesPerElement(shape, 0) == 2 ? 2 : 1;
  }
  static packscope_shape widened(packscope_shape shape) {
    if (growthOf(shape) > 1) shape.element = PACKSCOPE_FLOAT32;
    return shape;
  }
  // Narrowing again can double an error: it moves a value no further than to the original.
  void setToleranceFor(packscope_shape shape) {
    Finite::setTolerance(errorBoundOf(shape) / static_cast<double>(growthOf(shape)));
  }
  static uint8_t* roomIn(std::vector<uint8_t>& buffer, size_t bytes) {
    buffer.resize(std::max(buffer.size(), bytes + PACKSCOPE_INPUT_SLACK));
    return buffer.data();
  }

  template <class Format>
  size_t compressAs(const Block& block) {
    setToleranceFor(block.shape);
    const size_t count = block.input_size / Format::bytes;
    const packscope::filters::RankLimits limits(block.shape.element, block.shape.array->limits);
    const std::vector<uint8_t> runs = ExactRuns<Format>::of(block.input, count, limits);
    block.output[0] = runs.empty() ? Plain : WithRuns;
    if (runs.empty() && Format::bytes > 2)
      return 1 + Finite::compress({block.input, block.input_size, block.output + 1, block.output_capacity - 1,
                                   block.shape});

    // An exact element takes the value before it, or else the first, which costs the library little.
    const size_t wideBytes = count * sizeof(Wide<Format>);
    uint8_t* wide = roomIn(numbers_, wideBytes);
    size_t first = 0;
    while (first < count && !limits.allows(Format::at(block.input, first))) ++first;
    auto value =
        static_cast<Wide<Format>>(first < count ? Format::valueOf(Format::at(block.input, first)) : 0);
    for (size_t i = 0; i < count; ++i) {
      if (const auto bits = Format::at(block.input, i); limits.allows(bits))
        value = static_cast<Wide<Format>>(Format::valueOf(bits));
      std::memcpy(wide + i * sizeof value, &value, sizeof value);
    }
    const size_t room = Finite::bound(wideBytes);
    const size_t stream =
        Finite::compress({wide, wideBytes, roomIn(stream_, room), room, widened(block.shape)});
    const uint64_t runBytes = runs.size();
    const size_t trailer = runs.empty() ? 0 : runBytes + sizeof runBytes;
    if (stream + trailer >= block.input_size) {
      block.output[0] = Stored;
      std::memcpy(block.output + 1, block.input, block.input_size);
      return 1 + block.input_size;
    }
    uint8_t* end = std::ranges::copy(runs, std::copy_n(stream_.data(), stream, block.output + 1)).out;
    if (trailer) std::memcpy(end, &runBytes, sizeof runBytes);
    return 1 + stream + trailer;
  }

  template <class Format>
  void decompressAs(const Block& block) {
    setToleranceFor(block.shape);
    require(block.input_size > 1, "the block is cut short");
    std::span stream(block.input + 1, block.input_size - 1);
    if (block.input[0] == Stored) {
      require(stream.size() == block.output_capacity, "the stored block has the wrong size");
      std::ranges::copy(stream, block.output);
      return;
    }
    std::span<const uint8_t> runs;
    if (uint64_t runBytes = 0; block.input[0] == WithRuns) {
      require(stream.size() > sizeof runBytes, "the block is cut short");
      stream = stream.first(stream.size() - sizeof runBytes);
      std::memcpy(&runBytes, stream.data() + stream.size(), sizeof runBytes);
      require(runBytes < stream.size(), "the block is cut short");
      runs = stream.last(runBytes);
      stream = stream.first(stream.size() - runBytes);
    }
    const size_t count = block.output_capacity / Format::bytes;
    const size_t wideBytes = count * sizeof(Wide<Format>);
    uint8_t* wide = Format::bytes == 2 ? roomIn(numbers_, wideBytes) : block.output;
    Finite::decompress({stream.data(), stream.size(), wide, wideBytes, widened(block.shape)});
    if constexpr (Format::bytes == 2) {
      using packscope::filters::Float32;
      const double largest = Format::valueOf(Format::infinity - 1);
      for (size_t i = 0; i < count; ++i) {
        const auto bits =
            Format::nearestTo(std::clamp(Float32::valueOf(Float32::at(wide, i)), -largest, largest));
        std::memcpy(block.output + 2 * i, &bits, 2);
      }
    }
    keepWithinLimits<Format>(block);
    ExactRuns<Format>::restore(runs, block.output, count);
  }

  // The library knows nothing of a valid range, or of values that mean "no value".
  template <class Format>
  static void keepWithinLimits(const Block& block) {
    using namespace packscope::filters;
    using Bits = typename Format::Bits;
    const RankLimits limits(block.shape.element, block.shape.array->limits);
    for (size_t i = 0; limits.low <= limits.high && i < block.output_capacity / Format::bytes; ++i) {
      Bits bits = Format::at(block.output, i);
      if (limits.allows(bits)) continue;
      const int64_t rank = std::clamp<int64_t>(rankOf(bits), limits.low, limits.high);
      bits = floatOfRank<Bits>(limits.allows(floatOfRank<Bits>(rank)) ? rank : rank + 1);
      std::memcpy(block.output + i * Format::bytes, &bits, Format::bytes);
    }
  }

  std::vector<uint8_t> numbers_;
  std::vector<uint8_t> stream_;
};
