#include "core/wire/server.h"

#include <future>
#include <list>

#include "core/base/error.h"
#include "core/os/host.h"
#include "core/wire/sessions.h"
#include "core/worker/worker.h"

namespace packscope::wire {
namespace {

// A stranger gets this long for its whole greeting, however it spaces the bytes.
constexpr Seconds greetingTime{5};

// Takes as long for a near miss as for a far one.
bool sameToken(std::string a, std::string b) {
  size_t difference = a.size() ^ b.size();
  a.resize(largestHello);
  b.resize(largestHello);
  for (size_t i = 0; i < largestHello; ++i) difference |= static_cast<uint8_t>(a[i] ^ b[i]);
  return difference == 0;
}

std::optional<CoderSetup> coderNamed(const std::string& text, const Catalog& catalog) {
  if (text == "none") return std::nullopt;
  try {
    const std::vector<Spec> specs = parseSpecs(text, catalog);
    if (specs.size() != 1) throw UsageError("a connection takes one configuration");
    return coderFor(specs[0]);
  } catch (const UsageError& wrong) {
    throw Error("this server lacks the codec {}: {}", text, wrong.what());
  }
}

const Address& permittedAddress(const ServerSettings& settings) {
  if (settings.token.empty() && !isLoopback(settings.address)) {
    throw UsageError(
        "{} is not loopback, so it needs a shared token: set PACKSCOPE_TOKEN at both ends, or give --token",
        settings.address.text());
  }
  return settings.address;
}

}  // namespace

Server::Server(ServerSettings settings, Catalog catalog)
    : settings_(std::move(settings)), catalog_(std::move(catalog)), listener_(permittedAddress(settings_)) {
  if (!settings_.token.empty()) return;
  settings_.token = randomToken();
  tokenFile_.emplace(address(), settings_.token);
}

void Server::run(const std::stop_token& stop) {
  std::list<std::future<void>> served;
  std::list<std::future<void>> turnedAway;
  listener_.acceptUntil(stop, [&](Descriptor socket, const std::string& peer) {
    for (auto* list : {&served, &turnedAway})
      list->remove_if(
          [](const std::future<void>& one) { return one.wait_for(Seconds(0)) == std::future_status::ready; });
    const bool overLimit = served.size() >= settings_.connections;
    if (overLimit && turnedAway.size() >= settings_.connections) return;
    (overLimit ? turnedAway : served)
        .push_back(std::async(std::launch::async, [this, socket = std::move(socket), peer, overLimit, stop] {
          attend(socket, peer, overLimit, stop);
        }));
  });
}

void Server::attend(const Descriptor& socket, const std::string& peer, bool overLimit,
                    const std::stop_token& stop) const {
  FrameStream stream(socket.duplicate(), std::min(greetingTime, settings_.idle), Patience::InAll);
  const std::stop_callback onStop(stop, [&] { socket.shutDown(); });
  std::string outcome;
  try {
    if (overLimit) throw Error("the server is busy with its limit of {} connections", settings_.connections);
    outcome = "served " + serve(socket, stream, stop);
  } catch (const std::exception& failure) {
    stream.refuse(outcome = failure.what());
  }
  if (settings_.log) settings_.log(peer + ": " + outcome);
}

std::string Server::serve(const Descriptor& socket, FrameStream& stream, const std::stop_token& stop) const {
  const Hello hello = Hello::parse(stream.receive(FrameType::Hello, largestHello));
  if (!sameToken(hello.token, settings_.token)) {
    throw Error(
        "the token is {}{}", hello.token.empty() ? "missing" : "wrong",
        tokenFile_ ? ". This server has made its own, which only its user finds, on its machine. For another "
                     "user or a tunnel, set PACKSCOPE_TOKEN at both ends"
                   : "");
  }
  const Session session{hello, coderNamed(hello.spec, catalog_), settings_.idle, settings_.memoryBytes,
                        hello.machine == machineIdentity()};
  stream.send(FrameType::Welcome, Welcome{machineIdentity()}.encode());
  Worker().call({{"op", "serve"}, {"session", session}}, &socket, stop);
  return hello.spec;
}

}  // namespace packscope::wire
