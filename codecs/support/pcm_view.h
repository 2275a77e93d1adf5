#pragma once

#include "codecs/support/number_view.h"

// A block as interleaved audio, which the libraries want with every sample signed and widened to 32 bits.
// Unless the array tells, 8-bit samples are unsigned and wider ones signed, as in a WAV file.
struct PcmView {
  static constexpr uint32_t sampleRate = 44'100;
  static constexpr size_t mostChannels = 8;
  static constexpr size_t framesAtOnce = 4096;

  explicit PcmView(packscope_shape shape)
      : sampleBytes(bytesPerSample(shape, 2)),
        channels(std::max<size_t>(shape.channels, 1) * bytesPerElement(shape, 2) / sampleBytes) {
    if (channels > mostChannels) channels = 1;
    if (sampleBytes == 1 ? !hasSign(shape, PACKSCOPE_SIGNED) : hasSign(shape, PACKSCOPE_UNSIGNED))
      flipped = 1U << (8 * sampleBytes - 1);
  }

  size_t frameBytes() const { return sampleBytes * channels; }

  void widen(const uint8_t* bytes, size_t count, int32_t* samples) const {
    withSampleType([=, flipped = flipped](auto sample) {
      for (size_t i = 0; i < count; ++i) {
        std::memcpy(&sample, bytes + i * sizeof sample, sizeof sample);
        samples[i] = static_cast<decltype(sample)>(sample ^ flipped);
      }
    });
  }

  // Writes a sample every `step` bytes.
  void narrow(const int32_t* samples, size_t count, uint8_t* bytes, size_t step) const {
    withSampleType([=, flipped = flipped](auto sample) {
      for (size_t i = 0; i < count; ++i) {
        sample = static_cast<decltype(sample)>(samples[i] ^ flipped);
        std::memcpy(bytes + i * step, &sample, sizeof sample);
      }
    });
  }

  template <class Work>
  void withSampleType(Work work) const {
    sampleBytes == 1 ? work(int8_t{}) : sampleBytes == 2 ? work(int16_t{}) : work(int32_t{});
  }

  size_t sampleBytes;
  size_t channels;
  uint32_t flipped = 0;  // The top bit of an unsigned sample, which centres its range on zero.
};

// The base of an audio coder inside WithRemainder and WithChoice.
struct PcmCoder {
  static size_t usable(size_t size, packscope_shape shape) {
    return size - size % PcmView(shape).frameBytes();
  }

  // Unsigned samples that all fit as signed ones stay as they are: a steady offset misleads the predictors.
  static bool hasChoice(size_t, packscope_shape shape) {
    return hasSign(shape, PACKSCOPE_UNSIGNED) && shape.element != PACKSCOPE_INT8;
  }
  static bool arrayPays(const Block& block) {
    const size_t step = PcmView(block.shape).sampleBytes;
    for (size_t top = step - 1; top < block.input_size; top += step) {
      if (block.input[top] & 0x80) return true;
    }
    return false;
  }
};

// A block's buffers, for libraries that read and write through callbacks.
struct BlockCursor {
  size_t read(void* bytes, size_t most) {
    const size_t count = std::min(most, block.input_size - readAt);
    std::memcpy(bytes, block.input + readAt, count);
    readAt += count;
    return count;
  }

  bool write(const void* bytes, size_t count) {
    if (count > block.output_capacity - writeAt) return false;
    std::memcpy(block.output + writeAt, bytes, count);
    writeAt += count;
    written = std::max(written, writeAt);
    return true;
  }

  static BlockCursor& of(void* client) { return *static_cast<BlockCursor*>(client); }

  const Block& block;
  size_t readAt = 0;
  size_t writeAt = 0;
  size_t written = 0;
};
