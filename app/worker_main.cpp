// The process in which all codecs run. It answers the requests of core/worker/protocol.h.
#include <cstdio>

#include "core/codecs/codec_json.h"
#include "core/os/process.h"
#include "core/worker/coder.h"
#include "core/worker/protocol.h"
#include "core/worker/round_trip.h"

namespace {

using namespace packscope;

Json answer(const Json& request, const Descriptor& file, RoundTrip& roundTrip) {
  try {
    if (request.at("op") == "describe")
      return toJson(describeCodec(loadCodec(request.at("module").get<std::string>())));
    return protocol::toJson(roundTrip.measure(protocol::jobFromJson(request.at("job")), file));
  } catch (const UnsupportedInput& unsupported) {
    return protocol::toJson(Outcome{Status::Unsupported, unsupported.what()});
  } catch (const std::bad_alloc&) {
    return {{"error", "out of memory"}};
  } catch (const std::exception& failure) {
    return {{"error", failure.what()}};
  }
}

}  // namespace

int main() try {
  Channel channel = attachToParent();
  keepFreedPages();
  RoundTrip roundTrip;
  while (true) {
    const Channel::Received request = channel.receive();
    if (request.event != Channel::Event::Frame) return 0;
    channel.send(protocol::encode(answer(protocol::decode(request.frame), request.file, roundTrip)));
  }
} catch (const std::exception& failure) {
  std::fprintf(stderr, "packscope-worker: %s\n", failure.what());
  return 1;
}
