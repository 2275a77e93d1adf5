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
  Received receive(std::optional<Seconds> timeout = std::nullopt, const std::stop_token& stop = {});

 private:
  Descriptor socket_;
};

}  // namespace packscope
