#pragma once

#include <lz4.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "codecs/support/adapter.h"

// The format and decoder that lz4 and lz4hc share. An `Encoder` wraps the library's state, and has
//   int alone(const char* input, char* output, int size, int room)
//   int next(the same)                        goes on from the block or dictionary before
//   void load(const char* dictionary, int size)
//   int save(char* dictionary, int room)      moves there what it refers to

template <class Encoder>
class Lz4Block {
 public:
  static constexpr int reach = 64 << 10;

  explicit Lz4Block(const Settings& settings)
      : encoder_(settings),
        dictionary_(reinterpret_cast<const char*>(settings.dictionary), settings.dictionary_size),
        sent_(settings.is_stream),
        received_(settings.is_stream) {
    if (dictionary_.empty()) return;
    primed_ = std::make_unique<Encoder>(settings);
    primed_->load(dictionary_.data(), static_cast<int>(dictionary_.size()));
  }
  static size_t bound(size_t size) { return LZ4_compressBound(static_cast<int>(size)); }
  void restart() { sent_.used = received_.used = 0; }

  size_t compress(const Block& block) {
    const auto size = static_cast<int>(block.input_size);
    const auto room = static_cast<int>(block.output_capacity);
    // The shared library has no call that lends a dictionary's tables, so they are copied.
    if (primed_) encoder_ = *primed_;
    const int written = sent_.bytes ? append(inputAs(block), outputAs(block), size, room)
                        : primed_   ? encoder_.next(inputAs(block), outputAs(block), size, room)
                                    : encoder_.alone(inputAs(block), outputAs(block), size, room);
    require(written > 0, "LZ4 could not compress the block");
    return written;
  }

  size_t decompress(const Block& block) {
    const std::string_view before =
        received_.bytes ? std::string_view(received_.bytes.get(), received_.used) : dictionary_;
    const int written = LZ4_decompress_safe_usingDict(
        inputAs(block), outputAs(block), static_cast<int>(block.input_size),
        static_cast<int>(block.output_capacity), before.data(), static_cast<int>(before.size()));
    require(written >= 0, "damaged LZ4 block");
    if (received_.bytes) remember(outputAs(block) + written, std::min(written, reach));
    return written;
  }

 private:
  // A stream's last messages, end to end.
  struct Window {
    static constexpr int room = 3 * reach;
    explicit Window(bool isNeeded) : bytes(isNeeded ? new char[room] : nullptr) {}
    std::unique_ptr<char[]> bytes;
    int used = 0;
  };

  int append(const char* input, char* output, int size, int room) {
    char* window = sent_.bytes.get();
    if (sent_.used == 0) encoder_.load(window, 0);
    if (size > reach) {
      const int written = encoder_.next(input, output, size, room);
      sent_.used = encoder_.save(window, reach);
      return written;
    }
    if (sent_.used + size > Window::room) sent_.used = encoder_.save(window, reach);
    const char* kept = std::copy_n(input, size, window + sent_.used) - size;
    sent_.used += size;
    return encoder_.next(kept, output, size, room);
  }

  void remember(const char* end, int size) {
    char* window = received_.bytes.get();
    if (received_.used + size > Window::room)
      std::memmove(window, window + std::exchange(received_.used, reach) - reach, reach);
    std::copy(end - size, end, window + received_.used);
    received_.used += size;
  }

  Encoder encoder_;
  std::unique_ptr<Encoder> primed_;
  std::string_view dictionary_;
  Window sent_;
  Window received_;
};
