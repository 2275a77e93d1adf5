#pragma once

#include <filesystem>
#include <string>

#include "core/os/channel.h"

namespace packscope {

// A child that is reached through a channel. It must call attachToParent(), and then ends with
// this object, with the thread that made it, or with the program, however that ends.
class ChildProcess {
 public:
  explicit ChildProcess(const std::filesystem::path& program);
  ChildProcess(const ChildProcess&) = delete;
  ~ChildProcess();

  Channel& channel() { return channel_; }
  int id() const { return id_; }

  // Ends the child and tells how it went, such as "crashed (Segmentation fault)".
  std::string finish();

 private:
  int id_ = 0;
  Channel channel_;
};

// The child's end of the channel.
Channel attachToParent();

}  // namespace packscope
