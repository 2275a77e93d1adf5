#include "core/wire/sessions.h"

#include "core/os/memory.h"
#include "core/os/scheduling.h"
#include "core/wire/endpoint.h"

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
      : stream_(stream),
        script_(std::move(script)),
        dictionaryBytes_(session.coder ? session.coder->steps.dictionaryBytes : 0) {
    uint64_t storedBytes = 0;
    forEachReply(script_, [&](size_t piece) { storedBytes += script_.pieces[piece].bytes; });
    for (const Script::Piece& piece : script_.pieces) storedBytes += session.hello.hasBase ? piece.bytes : 0;
    const uint64_t needed = storedBytes + Endpoint::memoryFor(script_, session.hello);
    if (needed > session.memoryBytes) {
      throw Error(
          "this transfer needs {} of the server's memory, over its limit of {}; send a smaller --sample, or "
          "raise its --memory",
          formatBytes(static_cast<double>(needed)), formatBytes(static_cast<double>(session.memoryBytes)));
    }
    stream.send(FrameType::Pong);
    stored_ = Mapping::touched(storedBytes);
    Sources sources(script_.pieces.size());
    std::span<uint8_t> rest = stored_.bytes();
    const auto store = [&](size_t piece) {
      const auto room =
          std::exchange(rest, rest.subspan(script_.pieces[piece].bytes)).first(script_.pieces[piece].bytes);
      if (stream.receiveInto(FrameType::Store, room) != room.size())
        throw Error("a stored chunk is shorter than its script says");
      return room;
    };
    forEachReply(script_, [&](size_t piece) { sources[piece] = store(piece); });
    SharedInAdvance shared;
    for (size_t piece = 0; session.hello.hasBase && piece < script_.pieces.size(); ++piece)
      shared.bases.push_back(store(piece).data());
    if (dictionaryBytes_) {
      shared.dictionaries = std::make_shared<const Dictionaries>(
          Dictionaries{{stream.receive(FrameType::Store, dictionaryBytes_),
                        stream.receive(FrameType::Store, dictionaryBytes_)}});
    }
    endpoint_.emplace(stream, script_, std::move(sources), session.hello, session.coder, std::move(shared));
  }

  void play() {
    endpoint_->restart();
    stream_.send(FrameType::Pong);
    if (dictionaryBytes_) stream_.receive(FrameType::Store, dictionaryBytes_);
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
  uint64_t dictionaryBytes_;
  Mapping stored_;
  std::optional<Endpoint> endpoint_;
};

Replayed playOnce(FrameStream& stream, const Script& script, Endpoint& endpoint,
                  const Dictionaries* dictionaries) {
  endpoint.restart();
  stream.send(FrameType::Replay);
  stream.receive(FrameType::Pong);
  Replayed replayed;
  const auto start = Clock::now();
  // The far end has set up both, which is not timed. A program would have to send one, so one is sent again.
  if (dictionaries) {
    stream.send(FrameType::Store, dictionaries->larger());
    replayed.wireBytes = dictionaries->larger().size();
  }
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
  SharedInAdvance shared{session.dictionaries};
  for (size_t i = 0; session.hello.hasBase && i < script.pieces.size(); ++i) {
    shared.bases.push_back(data.data());
    stream.send(FrameType::Store,
                std::exchange(data, data.subspan(sources[i].size())).first(sources[i].size()));
  }
  for (size_t half = 0; session.dictionaries && half < 2; ++half)
    stream.send(FrameType::Store, session.dictionaries->forHalf[half]);
  Endpoint endpoint(stream, script, sources, session.hello, session.coder, std::move(shared));
  stream.setPace(static_cast<double>(session.hello.paceBytesPerSecond));

  // As in the engine, a pass so brief that a cold start shows in it is only a warm-up.
  constexpr double longEnough = 0.1;
  Replayed replayed = playOnce(stream, script, endpoint, session.dictionaries.get());
  if (replayed.seconds < longEnough)
    replayed = playOnce(stream, script, endpoint, session.dictionaries.get());
  stream.send(FrameType::Goodbye);
  return replayed;
}

}  // namespace packscope::wire
