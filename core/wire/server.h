#pragma once

#include "core/codecs/catalog.h"
#include "core/wire/frames.h"
#include "core/wire/token.h"

namespace packscope::wire {

constexpr uint16_t defaultPort = 7447;

struct ServerSettings {
  Address address{"127.0.0.1", defaultPort};
  std::string token{};
  uint64_t memoryBytes = 512 * MiB;  // For each connection.
  unsigned connections = 8;
  Seconds idle{30};
  std::function<void(const std::string&)> log{};
};

// Receives what `send` sends. It keeps none of it, uses only the codecs of `catalog`, and gives each
// connection a worker of its own.
class Server {
 public:
  // Without a token it makes one, which only its user finds, or throws a UsageError if it is not on loopback.
  Server(ServerSettings settings, Catalog catalog);

  Address address() const { return listener_.address(); }
  void run(const std::stop_token& stop);

 private:
  void attend(const Descriptor& socket, const std::string& peer, bool overLimit,
              const std::stop_token& stop) const;
  std::string serve(const Descriptor& socket, FrameStream& stream, const std::stop_token& stop) const;

  ServerSettings settings_;
  Catalog catalog_;
  Listener listener_;
  std::optional<TokenFile> tokenFile_;
};

}  // namespace packscope::wire
