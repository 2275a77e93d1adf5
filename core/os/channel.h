#pragma once

#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "core/base/units.h"
#include "core/os/descriptor.h"

namespace packscope {

// Whole frames between two local processes, each with an optional open file.
class Channel {
 public:
  enum class Event { Frame, Closed, TimedOut, Stopped, PastMemory };

  struct Received {
    Event event;
    std::vector<uint8_t> frame{};
    Descriptor file{};
  };

  explicit Channel(Descriptor socket = Descriptor()) : socket_(std::move(socket)) {}

  // False if the other end has gone.
  bool send(std::span<const uint8_t> frame, const Descriptor* file = nullptr);
  // Leaves the sending to receive(), whose timeout then holds for a peer that has stopped reading too.
  void startSending(std::vector<uint8_t> frame, const Descriptor* file);
  // After a timeout inside a frame, the next call goes on with it.
  Received receive(std::optional<Seconds> timeout = std::nullopt, const std::stop_token& stop = {});

 private:
  bool sendLength(uint64_t length, const Descriptor* file);
  void sendMore();
  bool receiveMore();  // False if the other end has gone, or makes no sense.

  Descriptor socket_;
  std::vector<uint8_t> outgoing_;
  size_t sentBytes_ = 0;
  uint64_t incomingLength_ = 0;
  Received incoming_{Event::Frame};
  size_t receivedBytes_ = 0;  // With those of the length.
};

}  // namespace packscope
