#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace packscope {

// Decodes one stream a piece at a time, and verifies its checksum. Throws an Error with the cause.
class StreamDecoder {
 public:
  StreamDecoder() = default;
  StreamDecoder(const StreamDecoder&) = delete;
  virtual ~StreamDecoder() = default;

  // Drops from the front of both what it used, and says whether the stream has ended. Each is under 4 GiB.
  virtual bool step(std::span<const uint8_t>& packed, std::span<uint8_t>& room) = 0;
};

// For "gzip", which takes zlib's streams too, "zstd", "xz" or "bzip2".
std::unique_ptr<StreamDecoder> makeStreamDecoder(std::string_view method);

}  // namespace packscope
