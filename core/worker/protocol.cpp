#include "core/worker/protocol.h"

namespace packscope {
namespace {

// Millions of lines share one shape, so each run of equal shapes has it once.
struct ShapeRun {
  Shape shape;
  packscope_array array;  // What the shape points to, in the process that sent it.
  uint32_t messages;
};

}  // namespace

void to_json(Json& json, const std::shared_ptr<const std::vector<Message>>& messages) {
  std::vector<uint64_t> sizes;
  std::vector<ShapeRun> runs;
  sizes.reserve(messages->size());
  for (const Message& message : *messages) {
    sizes.push_back(message.bytes);
    if (runs.empty() || message.shape != runs.back().shape)
      runs.push_back({message.shape, message.shape.array ? *message.shape.array : packscope_array{}, 0});
    ++runs.back().messages;
  }
  json = {packed(sizes), packed(runs)};
}

void from_json(const Json& json, std::shared_ptr<const std::vector<Message>>& messages) {
  const std::vector<uint64_t> sizes = unpacked<uint64_t>(json.at(0));
  std::vector<Message> all;
  all.reserve(sizes.size());
  for (const ShapeRun& run : unpacked<ShapeRun>(json.at(1))) {
    const Shape shape = run.shape.array ? run.shape.in(run.array) : run.shape;
    for (uint32_t i = 0; i < run.messages; ++i) all.push_back({sizes.at(all.size()), shape});
  }
  messages = std::make_shared<const std::vector<Message>>(std::move(all));
}

void to_json(Json& json, const std::shared_ptr<const Dictionaries>& dictionaries) {
  if (dictionaries)
    json = {packed(dictionaries->forHalf[0]), packed(dictionaries->forHalf[1]),
            dictionaries->trainingSeconds};
}

void from_json(const Json& json, std::shared_ptr<const Dictionaries>& dictionaries) {
  if (!json.is_null())
    dictionaries = std::make_shared<const Dictionaries>(
        Dictionaries{{json.at(0).get_binary(), json.at(1).get_binary()}, json.at(2)});
}

}  // namespace packscope
