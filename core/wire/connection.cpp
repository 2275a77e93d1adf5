#include "core/wire/connection.h"

#include <asio/connect.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <optional>
#include <thread>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope::wire {
namespace {

using asio::ip::tcp;

tcp::resolver::results_type resolve(asio::io_context& context, const Address& address) {
  std::error_code failure;
  auto found = tcp::resolver(context).resolve(address.host, std::to_string(address.port),
                                              tcp::resolver::numeric_service, failure);
  if (failure) throw Error("cannot find {}: {}", address.host, failure.message());
  return found;
}

Descriptor takeFrom(tcp::socket& socket) {
  socket.set_option(tcp::no_delay(true));
  return Descriptor(socket.release());
}

Address addressOf(const tcp::endpoint& endpoint) { return {endpoint.address().to_string(), endpoint.port()}; }

}  // namespace

std::string Address::text() const {
  return fmt::format(fmt::runtime(host.find(':') == std::string::npos ? "{}:{}" : "[{}]:{}"), host, port);
}

Address parseAddress(std::string_view text) {
  text = trimmed(text);
  const size_t colon = text.rfind(':');
  const auto port =
      colon == std::string_view::npos ? std::nullopt : parseNumber<uint16_t>(text.substr(colon + 1));
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (!port || host.empty()) throw UsageError("'{}' is not HOST:PORT, such as 127.0.0.1:7447", text);
  return {std::string(host), *port};
}

struct Connection::State {
  asio::io_context context{1};
  tcp::socket socket{context};
  Seconds patience{0};
  std::optional<Clock::time_point> waitingSince;  // Set if patience is for all waits together.

  // Repeats `attempt`, which returns how many bytes it moved, until `bytes` have.
  template <class Attempt>
  void transfer(size_t bytes, tcp::socket::wait_type direction, Attempt attempt) {
    for (size_t done = 0; done < bytes;) {
      std::error_code failure;
      done += attempt(done, failure);
      if (failure == asio::error::would_block) {
        await(direction);
      } else if (failure == asio::error::eof) {
        throw Error("the peer closed the connection");
      } else if (failure) {
        throw Error("the connection to the peer was lost: {}", failure.message());
      }
    }
  }

  void await(tcp::socket::wait_type direction) {
    socket.async_wait(direction, [](const std::error_code& /*failure*/) {});
    context.restart();
    if (context.run_one_until(waitingSince.value_or(Clock::now()) +
                              std::chrono::duration_cast<Clock::duration>(patience)) > 0)
      return;
    socket.cancel();
    context.poll();
    throw Stalled("the peer stalled: gave up on it after {}", formatDuration(patience.count()));
  }
};

Connection::Connection(Descriptor socket, Seconds patience, Patience kind)
    : state_(std::make_unique<State>()) {
  state_->patience = patience;
  if (kind == Patience::InAll) state_->waitingSince = Clock::now();
  state_->socket.assign(tcp::v4(), socket.release());  // Reading and writing do not depend on the family.
  state_->socket.non_blocking(true);
}

Connection::~Connection() = default;

void Connection::read(std::span<uint8_t> into) {
  state_->transfer(into.size(), tcp::socket::wait_read, [&](size_t done, std::error_code& failure) {
    return state_->socket.read_some(asio::buffer(into.data(), into.size()) + done, failure);
  });
}

void Connection::write(std::span<const uint8_t> head, std::span<const uint8_t> body) {
  state_->transfer(
      head.size() + body.size(), tcp::socket::wait_write, [&](size_t done, std::error_code& failure) {
        const std::array parts{asio::buffer(head.data(), head.size()) + done,
                               asio::buffer(body.data(), body.size()) + (done - std::min(done, head.size()))};
        return state_->socket.write_some(parts, failure);
      });
}

void Connection::finish() {
  std::error_code ignored;
  state_->socket.shutdown(tcp::socket::shutdown_send, ignored);
  constexpr Seconds linger{0.5};
  state_->patience = linger;
  state_->waitingSince = Clock::now();
  std::array<uint8_t, 4096> unread{};
  try {
    for (const auto start = Clock::now(); Clock::now() - start < linger;) {
      state_->transfer(1, tcp::socket::wait_read, [&](size_t /*done*/, std::error_code& failure) {
        return state_->socket.read_some(asio::buffer(unread), failure);
      });
    }
  } catch (const Error&) {
    return;  // The peer has gone, which is what this waits for.
  }
}

Descriptor connectTo(const Address& address, Seconds patience, const std::stop_token& stop) {
  asio::io_context context;
  tcp::socket socket(context);
  std::error_code failure = asio::error::timed_out;
  asio::async_connect(
      socket, resolve(context, address),
      [&](const std::error_code& result, const tcp::endpoint& /*peer*/) { failure = result; });
  const std::stop_callback onStop(stop, [&] { context.stop(); });
  context.run_for(std::chrono::duration_cast<Clock::duration>(patience));
  if (failure)
    throw Error("cannot connect to {}: {}; is 'packscope-cli serve' running there?", address.text(),
                failure.message());
  return takeFrom(socket);
}

Address peerOf(const Descriptor& socket) {
  tcp::endpoint peer;
  auto size = static_cast<socklen_t>(peer.capacity());
  if (getpeername(socket.number(), peer.data(), &size) != 0)
    throwSystemError("the connection to the peer was lost");
  return addressOf(peer);
}

bool isLoopback(const Address& address) {
  asio::io_context context;
  return resolve(context, address).begin()->endpoint().address().is_loopback();
}

struct Listener::State {
  asio::io_context context;
  tcp::acceptor acceptor{context};
};

Listener::Listener(const Address& address) : state_(std::make_unique<State>()) {
  try {
    state_->acceptor = tcp::acceptor(state_->context, resolve(state_->context, address).begin()->endpoint());
  } catch (const std::system_error& failure) {
    throw Error("cannot listen on {}: {}", address.text(), failure.code().message());
  }
}

Listener::~Listener() = default;

Address Listener::address() const { return addressOf(state_->acceptor.local_endpoint()); }

void Listener::acceptUntil(const std::stop_token& stop,
                           const std::function<void(Descriptor, const std::string&)>& accepted) {
  while (!stop.stop_requested()) {
    state_->context.restart();
    const std::stop_callback onStop(stop, [this] { state_->context.stop(); });
    state_->acceptor.async_accept([&](const std::error_code& /*failure*/, tcp::socket socket) {
      try {
        const std::string peer = addressOf(socket.remote_endpoint()).text();
        accepted(takeFrom(socket), peer);
      } catch (const std::exception&) {
        // The peer left at once, or descriptors ran out. Either way the next may do better.
        std::this_thread::sleep_for(Seconds(0.01));
      }
    });
    state_->context.run();
  }
}

}  // namespace packscope::wire
