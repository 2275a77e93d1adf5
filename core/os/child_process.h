#pragma once

#include <filesystem>
#include <string>

#include "core/os/channel.h"
#include "core/os/process.h"

namespace packscope {

// A child that is reached through a channel. It must call attachToParent(), and then ends with
// this object, with the thread that made it, or with the program, however that ends.
class ChildProcess {
 public:
  explicit ChildProcess(const std::filesystem::path& program) : ChildProcess(program, SocketPair()) {}

  Channel& channel() { return channel_; }

  // The child's next frame, unless the time is up first or it comes to hold more than `memoryBytes`.
  Channel::Received await(std::optional<Seconds> time, uint64_t memoryBytes, const std::stop_token& stop);

  // For when the channel has closed: ends the child and tells how it went, such as "crashed (Segmentation
  // fault)".
  std::string finish();

 private:
  ChildProcess(const std::filesystem::path& program, SocketPair ends);

  Channel channel_;
  Process process_;
};

// What a child exits with when its end of the channel no longer works.
constexpr int statusWithoutChannel = 113;

// The child's end of the channel.
Channel attachToParent();

}  // namespace packscope
