// The process in which all codecs run. It answers the requests of core/worker/protocol.h.
#include <cstdio>

#include "core/base/hash.h"
#include "core/codecs/codec_json.h"
#include "core/os/child_process.h"
#include "core/os/shared_library.h"
#include "core/wire/sessions.h"
#include "core/worker/chunk_coding.h"
#include "core/worker/coder.h"
#include "core/worker/protocol.h"
#include "core/worker/round_trip.h"
#include "core/worker/training.h"

namespace {

using namespace packscope;

struct State {
  Channel channel = attachToParent();
  RoundTrip roundTrip{[this](uint64_t bytes) { announceBuffers(bytes); }};
  ChunkServer chunks;
  Mapping data;      // For a replay, whose request brings the socket.
  FilePlace output;  // For the next stretch to restore, whose request brings the data.

  void announceBuffers(uint64_t bytes) { channel.send(Json::to_cbor({{"buffers", bytes}})); }
};

Json perform(const Json& request, Descriptor file, State& state) {
  const std::string operation = request.at("op");
  if (operation == "describe")
    return writeFields(
        describeCodec(loadCodec(request.at("module").get<std::string>(), request.at("libraries"))));
  if (operation == "libraries") {
    Json needed = Json::array();
    for (const NeededLibrary& library : librariesNeededBy(request.at("module").get<std::string>()))
      needed.push_back({library.file.string(), library.isDirect});
    return {{"needed", needed}};
  }
  if (request.contains("job")) {
    const Job job = request["job"];
    const FilePlace data{std::move(file), request.at("offset")};
    const std::string zstd = request.at("zstd");
    if (operation == "train")
      return {{"halves", std::make_shared<const Dictionaries>(trainOnHalves(job, data, zstd))}};
    if (operation == "train on all") return {{"dictionary", Json::binary(trainOnAll(job, data, zstd))}};
    if (const Json& extent = request.at("extent"); operation == "restore")
      return {{"sizes", packed(state.roundTrip.restore(job, data, {extent.at(0), extent.at(1)},
                                                       std::exchange(state.output, FilePlace())))}};
    return state.roundTrip.measure(job, data);
  }
  if (operation == "encode") return state.chunks.encode(request, file);
  if (operation == "output") {
    state.output = {std::move(file), request.at("offset")};
    return Json::object();
  }
  if (operation == "map") {
    state.data = Mapping::readOnly({std::move(file), request.at("offset")}, request.at("bytes"));
    state.announceBuffers(state.data.bytes().size());
    xxh3(state.data.bytes());  // Touches its pages.
    return Json::object();
  }
  wire::Session session = request.at("session");
  if (session.coder && session.coder->steps.areSequential(session.hello.hasBase)) session.hello.threads = 1;
  if (operation == "serve") {
    wire::serveSession(session, std::move(file));
    return Json::object();
  }
  const wire::Replayed replayed = wire::replaySession(
      session, std::move(file), wire::Script::parse(request.at("script").get_binary()), state.data.bytes());
  return {{"seconds", replayed.seconds}, {"wire", replayed.wireBytes}};
}

Json answer(const Json& request, Descriptor file, State& state) {
  try {
    return perform(request, std::move(file), state);
  } catch (const UnsupportedInput& unsupported) {
    return {{"error", unsupported.what()}, {"unsupported", true}};
  } catch (const std::bad_alloc&) {
    return {{"error", "out of memory"}};
  } catch (const std::exception& failure) {
    return {{"error", failure.what()}};
  }
}

}  // namespace

int main() try {
  State state;
  keepFreedPages();
  while (true) {
    Channel::Received request = state.channel.receive();
    if (request.event != Channel::Event::Frame) return statusWithoutChannel;
    if (!state.channel.send(
            Json::to_cbor(answer(Json::from_cbor(request.frame), std::move(request.file), state))))
      return statusWithoutChannel;
  }
} catch (const std::exception& failure) {
  std::fprintf(stderr, "packscope-worker: %s\n", failure.what());
  return 1;
}
