// A codec that misbehaves in the way that its parameter names.
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "codecs/support/number_view.h"

namespace {

enum Fault {
  None,
  Crash,
  Hang,
  WrongBytes,
  WritesNothing,
  Refuses,
  Exits,
  Hungry,
  Insatiable,
  Cheats,
  Overruns,
  Closes,
  FailsLater,
  Overshoots,
  LosesNan,
  Waits,
  Stalls,
  Babbles
};

class Faulty {
 public:
  explicit Faulty(const Settings& settings) : fault_(static_cast<Fault>(settings.values[0])) {}
  static size_t bound(size_t size) { return size; }

  size_t compress(const Block& block) {
    if (fault_ == Crash) raise(SIGABRT);
    if (fault_ == Exits) _exit(3);
    if (fault_ == Refuses) throw Unsupported("not today");
    if (fault_ == Hungry && hoards_.empty()) hoards_.emplace_back(32'000'000, 1);
    while (fault_ == Insatiable) hoards_.emplace_back(1'000'000, 1);
    if (fault_ == Hang) sleep(3600);
    while (fault_ == Waits && std::filesystem::exists(std::filesystem::temp_directory_path() / "wait-now"))
      usleep(10'000);
    if (fault_ == Closes) close(3);
    // Half of a frame's length, or a frame of one byte that means nothing.
    if (fault_ == Stalls && write(3, "\1\0\0\0", 4) > 0) sleep(3600);
    if (fault_ == Babbles && write(3, "\1\0\0\0\0\0\0\0\xFF", 9) > 0) sleep(3600);
    if (fault_ == FailsLater && std::filesystem::exists(std::filesystem::temp_directory_path() / "fail-now"))
      raise(SIGABRT);
    std::memcpy(block.output, block.input, block.input_size);
    if (fault_ == Overruns) std::memset(block.output + block.output_capacity, 0, 16);
    return fault_ == Cheats ? block.input_size / 10 : block.input_size;
  }

  size_t decompress(const Block& block) const {
    if (fault_ != WritesNothing) std::memcpy(block.output, block.input, block.output_capacity);
    if (fault_ == WrongBytes) block.output[block.input_size / 2] ^= 1;
    if (fault_ == Overshoots || fault_ == LosesNan) moveFirstFloat(block);
    return block.output_capacity;
  }

 private:
  void moveFirstFloat(const Block& block) const {
    if (errorBoundOf(block.shape) == 0) return;
    float value = 0;
    std::memcpy(&value, block.output, sizeof value);
    value = fault_ == LosesNan ? 0 : static_cast<float>(value + 1.5 * errorBoundOf(block.shape));
    std::memcpy(block.output, &value, sizeof value);
  }

  Fault fault_;
  std::vector<std::vector<char>> hoards_;
};

}  // namespace

const packscope_codec* packscope_codec_entry() {
  return describe<Faulty>({
      .library = "faulty",
      .version = "1",
      .summary = "For tests",
      .family = "Tests",
      .marker = 0,
      .roughSpeed = {100000},
      .parameters = {{"fault", "What goes wrong", None, Babbles, None,
                      "none|crash|hang|wrong|nothing|refuse|exit|hungry|insatiable|cheat|overrun|close|later|"
                      "overshoot|nan|wait|stall|babble"}},
      .maxInput = 4'000'000,
      .flags = PACKSCOPE_TAKES_ERROR_BOUND,
  });
}
