#pragma once

#include <optional>

#include "core/base/units.h"
#include "core/os/descriptor.h"
#include "core/wire/messages.h"
#include "core/worker/protocol.h"

// What the workers at the two ends do once the greeting is over. Both throw Error.
namespace packscope::wire {

struct Session {
  Hello hello;
  std::optional<CoderSetup> coder;
  Seconds patience;
  uint64_t memoryBytes = 0;  // The server's limit.

  // Each end then keeps to half the cores. Left alone, the kernel often runs both on one.
  bool sharesCores = false;
  std::shared_ptr<const Dictionaries> dictionaries{};  // The client's.
};

inline void to_json(Json& json, const Hello& hello) { json = Json::binary(hello.encode()); }
inline void from_json(const Json& json, Hello& hello) { hello = Hello::parse(json.get_binary()); }
PACKSCOPE_JSON_MEMBERS(Session, hello, coder, patience, memoryBytes, sharesCores, dictionaries)

// Answers the client until it says goodbye.
void serveSession(const Session& session, Descriptor socket);

struct Replayed {
  double seconds = 0;
  uint64_t wireBytes = 0;
};

// Uploads the script and the replies, then replays it.
Replayed replaySession(const Session& session, Descriptor socket, const Script& script,
                       std::span<const uint8_t> data);

}  // namespace packscope::wire
