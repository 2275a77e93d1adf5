#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stop_token>

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/os/descriptor.h"

// TCP, through Asio. Every failure is an Error.
namespace packscope::wire {

struct Address {
  std::string host;
  uint16_t port = 0;

  std::string text() const;
};

// "host:port" or "[::1]:port". Throws UsageError.
Address parseAddress(std::string_view text);

struct Stalled : Error {
  using Error::Error;
};

enum class Patience { ForEachWait, InAll };

// A connected socket that throws Stalled once the peer has used up its `patience`.
class Connection {
 public:
  Connection(Descriptor socket, Seconds patience, Patience kind);
  ~Connection();

  void read(std::span<uint8_t> into);
  void write(std::span<const uint8_t> head, std::span<const uint8_t> body);

  // Lets the peer read what was written, which closing with unread input would not.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

Descriptor connectTo(const Address& address, Seconds patience, const std::stop_token& stop);

// The numeric address that a socket is connected to.
Address peerOf(const Descriptor& socket);

bool isLoopback(const Address& address);

class Listener {
 public:
  explicit Listener(const Address& address);
  ~Listener();

  Address address() const;

  // Hands over each connection with its peer's address, until the stop.
  void acceptUntil(const std::stop_token& stop,
                   const std::function<void(Descriptor, const std::string&)>& accepted);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace packscope::wire
