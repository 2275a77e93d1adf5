#pragma once

#include <span>

#include "core/base/error.h"
#include "core/codecs/codec_info.h"
#include "core/codecs/earlier_messages.h"
#include "core/codecs/filter.h"
#include "core/worker/job.h"
#include "core/worker/module.h"
#include "core/worker/narrow_step.h"

// This runs a module's code, so only workers, tests and benchmarks use it.
namespace packscope {

struct UnsupportedInput : Error {
  using Error::Error;
};

// Throws UnsupportedInput if the codec cannot take the steps.
packscope_codec loadCodecFor(const CoderSetup& setup);

// A codec's context, behind its steps. Failures are thrown, as UnsupportedInput or Error.
class Coder {
 public:
  // The dictionary has to outlive it.
  Coder(const CoderSetup& setup, size_t largestBlock, std::span<const uint8_t> dictionary = {});
  Coder(const Coder&) = delete;
  ~Coder();

  size_t bound(size_t size) const {
    return codec_.bound(context_, size) + steps_.usesEarlier + (narrowing_ ? NarrowStep::mostHeaderBytes : 0);
  }
  // Forgets all messages, in both directions. A stream needs it before its first.
  void restart();
  // Returns the bytes written. With a `base` of the same size, prev+ goes by that and keeps no messages.
  size_t compress(std::span<const uint8_t> input, std::span<uint8_t> output, Shape shape = {},
                  const uint8_t* base = nullptr);
  // Fills `output`, which has the original's size.
  void decompress(std::span<const uint8_t> input, std::span<uint8_t> output, Shape shape = {},
                  const uint8_t* base = nullptr);
  std::string remark() const;
  uint64_t windowBytes() const { return codec_.window ? codec_.window(context_) : 0; }

  // While it is on, a codec that writes past its output fails. Outputs then need this much more room.
  static constexpr size_t guardBytes = PACKSCOPE_INPUT_SLACK;
  void setGuarded(bool guarded) { isGuarded_ = guarded; }

 private:
  // The bytes, rounded in `room` if that is a step and the shape has a bound.
  const uint8_t* rounded(const uint8_t* bytes, size_t size, const Shape& shape,
                         std::vector<uint8_t>& room) const;
  Shape shapeForCodec(const Shape& shape);
  size_t filterAndCompress(std::span<const uint8_t> input, std::span<uint8_t> output, const Shape& shape,
                           const uint8_t* base = nullptr);
  void decompressAndUnfilter(std::span<const uint8_t> input, std::span<uint8_t> output, const Shape& shape,
                             const uint8_t* base = nullptr);
  bool passesBase() const { return codec_.flags & PACKSCOPE_TAKES_BASE && !filter_; }
  size_t call(decltype(packscope_codec::compress) function, const packscope_block& block, const char* action);
  void check(packscope_status status, const char* action);

  const packscope_codec codec_;
  Steps steps_;
  std::optional<Filter> filter_;
  std::optional<NarrowStep> narrowing_;
  bool passesBound_;
  packscope_array withoutBound_{};
  std::vector<uint8_t> rounded_;
  std::vector<uint8_t> roundedBase_;
  std::vector<uint8_t> filtered_;
  std::vector<uint8_t> difference_;
  EarlierMessages sent_;
  EarlierMessages received_;
  void* context_ = nullptr;
  packscope_error error_{};
  bool isGuarded_ = false;
};

}  // namespace packscope
