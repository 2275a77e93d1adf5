#pragma once

#include <condition_variable>
#include <stop_token>
#include <thread>

#include "core/base/units.h"
#include "core/os/descriptor.h"

namespace packscope {

// Lines of text to and from a process whose connection may drop without a word. Each end sends an empty line
// when it has had nothing to say for a while, so that silence means that it has gone.
class LineChannel {
 public:
  LineChannel(Descriptor in, Descriptor out);

  // Any thread may send, and none waits.
  void send(std::string line);

  enum class Event { Line, Closed, Silent, TooLong, Stopped };
  // The next line, for one thread at a time.
  Event receive(std::string& line, size_t mostBytes, Seconds silence, const std::stop_token& stop = {});

 private:
  void keepWriting(const std::stop_token& stop);

  Descriptor in_;
  Descriptor out_;
  std::string unread_;
  size_t start_ = 0;  // Of the next line in `unread_`.
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::string unsent_;
  std::jthread writer_;
};

}  // namespace packscope
