#include "core/wire/sessions.h"

#include "core/os/memory.h"
#include "core/os/scheduling.h"
#include "core/wire/endpoint.h"
#include "core/worker/protocol.h"

namespace packscope::wire {
namespace {

using Sources = std::vector<std::span<const uint8_t>>;

template <class Visit>
void forEachReply(const Script& script, Visit visit) {
  script.forEachBurst([&](const Script::Burst& burst, size_t first) {
    for (size_t i = 0; burst.kind == Step::Kind::Download && i < burst.count; ++i) visit(first + i);
  });
}

// A script and the replies that go with it, as the server holds them.
class StagedReplay {
 public:
  StagedReplay(FrameStream& stream, const Session& session, Script script)
      : stream_(stream), script_(std::move(script)) {
    uint64_t replyBytes = 0;
    forEachReply(script_, [&](size_t piece) { replyBytes += script_.pieces[piece].bytes; });
    const uint64_t needed = replyBytes + Endpoint::memoryFor(script_, session.hello);
    if (needed > session.memoryBytes) {
      throw Error(
          "this transfer needs {} of the server's memory, over its limit of {}; send a smaller --sample, or "
          "raise its --memory",
          formatBytes(static_cast<double>(needed)), formatBytes(static_cast<double>(session.memoryBytes)));
    }
    stream.send(FrameType::Pong);
    replies_ = Mapping::touched(replyBytes);
    Sources sources(script_.pieces.size());
    std::span<uint8_t> rest = replies_.bytes();
    forEachReply(script_, [&](size_t piece) {
      const auto room = rest.first(script_.pieces[piece].bytes);
      if (stream.receiveInto(FrameType::Store, room) != room.size())
        throw Error("a reply is shorter than its script says");
      sources[piece] = room;
      rest = rest.subspan(room.size());
    });
    endpoint_.emplace(stream, script_, std::move(sources), session.hello, session.coder);
  }

  void play() {
    stream_.send(FrameType::Pong);
    script_.forEachBurst([this](const Script::Burst& burst, size_t first) {
      if (burst.kind == Step::Kind::Upload) {
        endpoint_->receive(first, burst.count);
        return;
      }
      stream_.receive(FrameType::Ping);
      if (burst.kind == Step::Kind::Sync) return stream_.send(FrameType::Pong);
      endpoint_->send(first, burst.count);
    });
  }

 private:
  FrameStream& stream_;
  Script script_;
  Mapping replies_;
  std::optional<Endpoint> endpoint_;
};

Replayed playOnce(FrameStream& stream, const Script& script, Endpoint& endpoint) {
  stream.send(FrameType::Replay);
  stream.receive(FrameType::Pong);
  Replayed replayed;
  const auto start = Clock::now();
  script.forEachBurst([&](const Script::Burst& burst, size_t first) {
    if (burst.kind == Step::Kind::Upload) {
      replayed.wireBytes += endpoint.send(first, burst.count);
      return;
    }
    stream.send(FrameType::Ping);
    if (burst.kind == Step::Kind::Sync) stream.receive(FrameType::Pong);
    replayed.wireBytes += endpoint.receive(first, burst.count);
  });
  replayed.seconds = Seconds(Clock::now() - start).count();
  return replayed;
}

}  // namespace

Json Session::toJson() const {
  return {{"hello", Json::binary(hello.encode())},
          {"coder", coder ? protocol::toJson(*coder) : Json()},
          {"patience", patience.count()},
          {"memory", memoryBytes},
          {"shares", sharesCores}};
}

Session Session::fromJson(const Json& json) {
  Session session{Hello::parse(json.at("hello").get_binary()),
                  {},
                  Seconds(json.at("patience").get<double>()),
                  json.at("memory"),
                  json.at("shares")};
  if (!json.at("coder").is_null()) session.coder = protocol::coderFromJson(json["coder"]);
  return session;
}

void serveSession(const Session& session, Descriptor socket) {
  if (session.sharesCores) keepToHalfTheCores(true);
  // The limit also holds a codec's own memory, and whatever a damaged stream makes it ask for.
  constexpr uint64_t stackBytes = 8 * MiB;
  limitPrivateMemory(session.memoryBytes + (session.hello.threads + 8) * stackBytes);
  FrameStream stream(std::move(socket), session.patience);
  stream.setPace(static_cast<double>(session.hello.paceBytesPerSecond));
  std::vector<uint8_t> filler(256 * KiB);
  std::optional<StagedReplay> stage;
  while (true) {
    const FrameHeader header = stream.receiveHeader();
    if (header.type == FrameType::Filler && header.length <= filler.size()) {
      stream.receivePayload(std::span(filler).first(header.length));
    } else if (header.type == FrameType::Script) {
      stage.emplace(stream, session,
                    Script::parse(stream.receivePayload(
                        header, std::min<uint64_t>(largestFrame, session.memoryBytes / 8))));
    } else if (header.length == 0 && header.type == FrameType::Ping) {
      stream.send(FrameType::Pong);
    } else if (header.length == 0 && header.type == FrameType::Replay && stage) {
      stage->play();
    } else if (header.length == 0 && header.type == FrameType::Goodbye) {
      return;
    } else {
      throw Error("the client broke the protocol: frame type {} of {} bytes does not belong here",
                  static_cast<int>(header.type), header.length);
    }
  }
}

Replayed replaySession(const Session& session, Descriptor socket, const Script& script,
                       std::span<const uint8_t> data) {
  FrameStream stream(std::move(socket), session.patience);
  if (session.sharesCores) keepToHalfTheCores(false);
  Sources sources;
  for (const Script::Piece& piece : script.pieces)
    sources.push_back(std::exchange(data, data.subspan(piece.bytes)).first(piece.bytes));
  stream.send(FrameType::Script, script.encode());
  stream.receive(FrameType::Pong);
  forEachReply(script, [&](size_t piece) { stream.send(FrameType::Store, sources[piece]); });
  Endpoint endpoint(stream, script, sources, session.hello, session.coder);
  stream.setPace(static_cast<double>(session.hello.paceBytesPerSecond));

  // As in the engine, a pass so brief that a cold start shows in it is only a warm-up.
  constexpr double longEnough = 0.1;
  Replayed replayed = playOnce(stream, script, endpoint);
  if (replayed.seconds < longEnough) replayed = playOnce(stream, script, endpoint);
  stream.send(FrameType::Goodbye);
  return replayed;
}

}  // namespace packscope::wire
