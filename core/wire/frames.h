#pragma once

#include <optional>
#include <vector>

#include "core/wire/connection.h"

// The framing of docs/reference/real-link.md's protocol.
namespace packscope::wire {

enum class FrameType : uint8_t {
  Hello = 1,
  Welcome,
  Refusal,
  Filler,
  Ping,
  Pong,
  Script,
  Store,
  Replay,
  Chunk,
  Goodbye
};

constexpr size_t largestFrame = 64 * MiB;

struct FrameHeader {
  static constexpr size_t size = 5;

  FrameType type;
  size_t length;

  // Throws an Error for an unknown type or a length past `largestFrame`.
  static FrameHeader parse(std::span<const uint8_t, size> bytes);
};

class FrameStream {
 public:
  FrameStream(Descriptor socket, Seconds patience, Patience kind = Patience::ForEachWait)
      : connection_(std::move(socket), patience, kind) {}

  // From now on, each frame leaves when a link of this rate would have carried it; 0 for at once.
  void setPace(double bytesPerSecond);

  // `ready` is since when the frame has been waiting, so that waking late does not slow the pace.
  void send(FrameType type, std::span<const uint8_t> payload = {},
            std::optional<Clock::time_point> ready = std::nullopt);

  // A Refusal is thrown as an Error with the peer's words.
  FrameHeader receiveHeader();
  void receivePayload(std::span<uint8_t> into) { connection_.read(into); }
  std::vector<uint8_t> receivePayload(const FrameHeader& header, size_t mostBytes);

  // These refuse any other type, and a longer frame, before they read or allocate for it.
  size_t receiveInto(FrameType type, std::span<uint8_t> room);
  std::vector<uint8_t> receive(FrameType type, size_t mostBytes = 0) {
    return receivePayload(expect(type), mostBytes);
  }

  // Tells the peer why this is the end, if it still listens.
  void refuse(std::string_view reason);

 private:
  FrameHeader expect(FrameType type);
  void write(std::span<const uint8_t> head, std::span<const uint8_t> body);

  Connection connection_;
  double pace_ = 0;
  Clock::time_point linkFreeAt_;
};

}  // namespace packscope::wire
