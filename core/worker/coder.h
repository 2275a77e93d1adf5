#pragma once

#include <span>

#include "core/base/error.h"
#include "core/codecs/codec_info.h"
#include "core/codecs/filter.h"
#include "core/worker/job.h"

// This runs a module's code, so only workers, tests and benchmarks use it.
namespace packscope {

struct UnsupportedInput : Error {
  using Error::Error;
};

// Throws an Error if the module is not a codec of a known interface version.
const packscope_codec& loadCodec(const std::filesystem::path& module);
CodecInfo describeCodec(const packscope_codec& codec);

// A codec's context, behind its filter if it has one. Failures are thrown, as UnsupportedInput or Error.
class Coder {
 public:
  Coder(const CoderSetup& setup, size_t largestBlock);
  Coder(const Coder&) = delete;
  ~Coder();

  size_t bound(size_t size) const { return codec_.bound(context_, size); }

  // Returns the bytes written.
  size_t compress(std::span<const uint8_t> input, std::span<uint8_t> output, packscope_shape shape = {});

  // Fills `output`, which has the original's size.
  void decompress(std::span<const uint8_t> input, std::span<uint8_t> output, packscope_shape shape = {});

  // While it is on, a codec that writes past its output fails. Outputs then need this much more room.
  static constexpr size_t guardBytes = PACKSCOPE_INPUT_SLACK;
  void setGuarded(bool guarded) { isGuarded_ = guarded; }

 private:
  size_t call(decltype(packscope_codec::compress) function, const packscope_block& block, const char* action);
  void check(packscope_status status, const char* action);

  const packscope_codec& codec_;
  const Filter* filter_;
  std::vector<uint8_t> filtered_;
  void* context_ = nullptr;
  packscope_error error_{};
  bool isGuarded_ = false;
};

}  // namespace packscope
