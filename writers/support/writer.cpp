#include "writers/support/writer.h"

#include "core/os/signals.h"

namespace packscope {

std::string Writer::write(const std::string& request, std::span<const uint8_t> data) {
  const Json asked = Json::from_cbor(request);
  const std::string operation = asked.at("op");
  Json answer;
  if (operation == "outline") answer = outline();
  if (operation == "weigh") answer = weigh(asked.at("layouts"), asked.at("withFilters"));
  if (operation == "begin") {
    surviveFailedWrites();
    begin(asked.at("path").get<std::filesystem::path>(), asked.at("layouts"), asked.at("withFilters"));
  }
  if (operation == "put") {
    for (const PutChunk& chunk : asked.at("chunks").get<std::vector<PutChunk>>()) {
      put(chunk.layout, chunk.position, data.first(chunk.bytes));
      data = data.subspan(chunk.bytes);
      source.keepAlive();
    }
  }
  if (operation == "end") end();
  std::string packed;
  Json::to_cbor(answer, packed);
  return packed;
}

}  // namespace packscope
