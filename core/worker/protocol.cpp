#include "core/worker/protocol.h"

#include <algorithm>

namespace packscope::protocol {
namespace {

template <class Item>
Json packArray(const std::vector<Item>& items) {
  const auto* start = reinterpret_cast<const uint8_t*>(items.data());
  return Json::binary(std::vector<uint8_t>(start, start + items.size() * sizeof(Item)));
}

template <class Item>
std::vector<Item> unpackArray(const Json& json) {
  const auto& bytes = json.get_binary();
  std::vector<Item> items(bytes.size() / sizeof(Item));
  std::copy_n(bytes.data(), items.size() * sizeof(Item), reinterpret_cast<uint8_t*>(items.data()));
  return items;
}

// Millions of lines share one shape, so each run of equal shapes has it once.
struct ShapeRun {
  Shape shape;
  packscope_array array;  // What the shape points to, in the process that sent it.
  uint32_t messages;
};

Json toJson(const std::vector<Message>& messages) {
  std::vector<uint64_t> sizes;
  std::vector<ShapeRun> runs;
  sizes.reserve(messages.size());
  for (const Message& message : messages) {
    sizes.push_back(message.bytes);
    if (runs.empty() || message.shape != runs.back().shape)
      runs.push_back({message.shape, message.shape.array ? *message.shape.array : packscope_array{}, 0});
    ++runs.back().messages;
  }
  return {{"sizes", packArray(sizes)}, {"shapes", packArray(runs)}};
}

std::shared_ptr<const std::vector<Message>> messagesFromJson(const Json& json) {
  const std::vector<uint64_t> sizes = unpackArray<uint64_t>(json.at("sizes"));
  const auto messages = std::make_shared<std::vector<Message>>();
  messages->reserve(sizes.size());
  for (const ShapeRun& run : unpackArray<ShapeRun>(json.at("shapes"))) {
    const Shape shape = run.shape.array ? run.shape.in(run.array) : run.shape;
    for (uint32_t i = 0; i < run.messages; ++i) messages->push_back({sizes.at(messages->size()), shape});
  }
  return messages;
}

}  // namespace

std::vector<uint8_t> encode(const Json& message) { return Json::to_cbor(message); }

Json decode(const std::vector<uint8_t>& frame) { return Json::from_cbor(frame); }

Json toJson(const CoderSetup& setup) {
  return {{"module", setup.module.string()},
          {"level", setup.level},
          {"values", setup.values},
          {"steps", setup.steps.text()},
          {"libraries", setup.libraries}};
}

CoderSetup coderFromJson(const Json& json) {
  return {json.at("module").get<std::string>(), json.at("level"), json.at("values"),
          Steps::parse(json.at("steps").get<std::string>()), json.at("libraries")};
}

Json toJson(const Dictionaries& dictionaries) {
  return {packArray(dictionaries.forHalf[0]), packArray(dictionaries.forHalf[1]),
          dictionaries.trainingSeconds};
}

std::shared_ptr<const Dictionaries> dictionariesFromJson(const Json& json) {
  if (json.is_null()) return nullptr;
  return std::make_shared<const Dictionaries>(
      Dictionaries{{json.at(0).get_binary(), json.at(1).get_binary()}, json.at(2)});
}

Json toJson(const Job& job) {
  return {{"coder", toJson(job.coder)},
          {"messages", toJson(*job.messages)},
          {"chunk", job.chunkBytes},
          {"survey", job.isSurvey},
          {"alone", job.isAlone},
          {"heap", job.heapBytes},
          {"calm", packArray(std::vector{job.calm})},
          {"contexts", job.contexts},
          {"base", job.hasBase},
          {"back", packArray(job.comesBack)},
          {"dictionaries", job.dictionaries ? toJson(*job.dictionaries) : Json()},
          {"bound", job.bound.text()},
          {"items", packArray(job.leeways)}};
}

Job jobFromJson(const Json& json) {
  return {coderFromJson(json.at("coder")),
          messagesFromJson(json.at("messages")),
          json.at("chunk"),
          json.at("survey"),
          json.at("alone"),
          json.at("heap"),
          unpackArray<Pace>(json.at("calm")).at(0),
          json.at("contexts"),
          json.at("base"),
          json.at("back").get_binary(),
          dictionariesFromJson(json.at("dictionaries")),
          json.at("bound") == "" ? ErrorBound() : ErrorBound::parse(json.at("bound").get<std::string>()),
          unpackArray<Leeway>(json.at("items"))};
}

Json toJson(const Outcome& outcome) {
  return {{"status", outcome.status},
          {"problem", outcome.problem},
          {"compress", outcome.timing.compress},
          {"decompress", outcome.timing.decompress},
          {"alone", outcome.timedAlone},
          {"memory", outcome.peakMemoryBytes},
          {"chunks", packArray(outcome.chunks)},
          {"pace", packArray(std::vector{outcome.pace})},
          {"calm", packArray(std::vector{outcome.calm})},
          {"at_once", outcome.contextsAtOnce},
          {"distortion", packArray(std::vector{outcome.distortion})}};
}

Outcome outcomeFromJson(const Json& json) {
  return {json.at("status"),
          json.at("problem"),
          {json.at("compress"), json.at("decompress")},
          json.at("alone"),
          json.at("memory"),
          unpackArray<ChunkCost>(json.at("chunks")),
          unpackArray<Pace>(json.at("pace")).at(0),
          unpackArray<Pace>(json.at("calm")).at(0),
          json.at("at_once"),
          {},
          unpackArray<Distortion>(json.at("distortion")).at(0)};
}

}  // namespace packscope::protocol
