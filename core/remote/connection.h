#pragma once

#include <functional>
#include <map>

#include "core/base/json.h"
#include "core/os/line_channel.h"
#include "core/remote/ssh.h"

namespace packscope {

// One ssh to a far end of this version, with any number of requests under way.
class Connection {
 public:
  // Throws an Error with the cause and the remedy. It gives up on a host that is `silence` long without a
  // word.
  Connection(const Host& host, Seconds silence, const std::stop_token& stop);

  const Json& greeting() const { return greeting_; }
  bool isLost() const;

  // Waits for the answer. `onNews` is called on another thread, and may throw. A stop cancels the request and
  // throws, as do the far end's failure and a lost connection.
  Json ask(Json request, const std::stop_token& stop, const std::function<void(const Json&)>& onNews = {});
  void tell(const Json& message) { channel_.send(toText(message)); }

 private:
  struct Call {
    const std::function<void(const Json&)>& onNews;
    std::optional<Json> last{};
  };

  Json greet(const std::stop_token& stop);
  void keepReading(const std::stop_token& stop);
  void take(Json message);

  Host host_;
  Seconds silence_;
  PipedProcess ssh_;
  LineChannel channel_;
  Json greeting_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<uint64_t, Call*> calls_;
  uint64_t lastId_ = 0;
  std::string whyLost_;
  std::jthread reader_;
};

}  // namespace packscope
