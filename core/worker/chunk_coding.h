#pragma once

#include "core/os/memory.h"
#include "core/worker/coder.h"
#include "core/worker/worker.h"

// Compressing chunks for a file, whose bytes are kept. They pass through memory that both ends have mapped.
namespace packscope {

struct CodedChunks {
  std::vector<uint64_t> sizes{};
  std::span<const uint8_t> bytes{};  // End to end. Valid until the next call.
  double encodeSeconds = 0;          // Of the processor's time.
  double decodeSeconds = 0;
  std::span<const uint8_t> restored{};  // With a decoder. Valid as long.
};

// The end that drives a worker. It throws Error.
class ChunkEncoder {
 public:
  // Where the chunks go, end to end.
  std::span<uint8_t> roomFor(std::vector<Message> chunks);
  CodedChunks encode(const CoderSetup& encoder, const std::optional<CoderSetup>& decoder,
                     const std::stop_token& stop);

 private:
  Worker worker_;
  Descriptor file_;
  Mapping shared_;
  std::shared_ptr<const std::vector<Message>> chunks_;
  uint64_t chunksBytes_ = 0;
};

// The end in the worker.
class ChunkServer {
 public:
  nlohmann::ordered_json encode(const nlohmann::ordered_json& request, const Descriptor& file);

 private:
  struct KeptCoder {
    Coder& of(const nlohmann::ordered_json& setup, uint64_t largestBlock);

    std::string key;
    std::optional<Coder> coder;
  };

  Mapping shared_;
  KeptCoder encoder_;
  KeptCoder decoder_;
};

}  // namespace packscope
