#pragma once

#include "codecs/support/number_view.h"

// A block as interleaved audio, which the libraries want with every sample widened to 32 bits. As in a
// WAV file, 8-bit samples are unsigned and wider ones signed.
struct PcmView {
  static constexpr uint32_t sampleRate = 44'100;
  static constexpr size_t mostChannels = 8;
  static constexpr size_t framesAtOnce = 4096;

  explicit PcmView(packscope_shape shape)
      : sampleBytes(bytesPerSample(shape, 2)),
        channels(std::max<size_t>(shape.channels, 1) * bytesPerElement(shape, 2) / sampleBytes) {
    if (channels > mostChannels) channels = 1;
  }

  size_t frameBytes() const { return sampleBytes * channels; }

  void widen(const uint8_t* bytes, size_t count, int32_t* samples) const {
    if (sampleBytes == 1) {
      for (size_t i = 0; i < count; ++i) samples[i] = bytes[i] - 128;
    } else if (sampleBytes == 2) {
      for (size_t i = 0; i < count; ++i)
        samples[i] = static_cast<int16_t>(bytes[2 * i] | bytes[2 * i + 1] << 8);
    } else {
      std::memcpy(samples, bytes, count * 4);
    }
  }

  // Writes a sample every `step` bytes.
  void narrow(const int32_t* samples, size_t count, uint8_t* bytes, size_t step) const {
    if (sampleBytes == 1) {
      for (size_t i = 0; i < count; ++i) bytes[i * step] = static_cast<uint8_t>(samples[i] ^ 128);
    } else if (sampleBytes == 2) {
      for (size_t i = 0; i < count; ++i) std::memcpy(bytes + i * step, samples + i, 2);
    } else {
      for (size_t i = 0; i < count; ++i) std::memcpy(bytes + i * step, samples + i, 4);
    }
  }

  size_t sampleBytes;
  size_t channels;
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
