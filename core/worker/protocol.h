#pragma once

#include <algorithm>

#include "core/base/json.h"
#include "core/worker/job.h"

// What crosses the channel to a worker, as CBOR: a request with an "op", then one answer. Before that, the
// worker may tell the size of its "buffers".
namespace packscope {

// Both ends come from one build, so long lists travel as they lie in memory.
template <class Item>
Json packed(const std::vector<Item>& items) {
  const auto* start = reinterpret_cast<const uint8_t*>(items.data());
  return Json::binary(std::vector<uint8_t>(start, start + items.size() * sizeof(Item)));
}

template <class Item>
std::vector<Item> unpacked(const Json& json) {
  std::vector<Item> items(json.get_binary().size() / sizeof(Item));
  std::copy_n(json.get_binary().data(), items.size() * sizeof(Item),
              reinterpret_cast<uint8_t*>(items.data()));
  return items;
}

inline void to_json(Json& json, const std::vector<ChunkCost>& chunks) { json = packed(chunks); }
inline void from_json(const Json& json, std::vector<ChunkCost>& chunks) {
  chunks = unpacked<ChunkCost>(json);
}
inline void to_json(Json& json, const std::vector<ItemBound>& bounds) { json = packed(bounds); }
inline void from_json(const Json& json, std::vector<ItemBound>& bounds) {
  bounds = unpacked<ItemBound>(json);
}
void to_json(Json& json, const std::shared_ptr<const std::vector<Message>>& messages);
void from_json(const Json& json, std::shared_ptr<const std::vector<Message>>& messages);
void to_json(Json& json, const std::shared_ptr<const Dictionaries>& dictionaries);
void from_json(const Json& json, std::shared_ptr<const Dictionaries>& dictionaries);

PACKSCOPE_JSON_MEMBERS(Steps, rounds, narrows, usesEarlier, filter, dictionaryBytes, isStream)
PACKSCOPE_JSON_MEMBERS(ErrorBound::Rule, pattern, isPercent, amount)
PACKSCOPE_JSON_MEMBERS(ErrorBound, isPercent, amount, rules)
PACKSCOPE_JSON_MEMBERS(Pace, clockSeconds, crowding, lostShare, copySeconds)
PACKSCOPE_JSON_MEMBERS(CoderSetup, module, level, values, steps, libraries)
inline void to_json(Json& json, const std::optional<CoderSetup>& setup) {
  json = setup ? Json(*setup) : Json();
}
inline void from_json(const Json& json, std::optional<CoderSetup>& setup) {
  if (!json.is_null()) setup = json.get<CoderSetup>();
}
PACKSCOPE_JSON_MEMBERS(Job, coder, messages, chunkBytes, isSurvey, isAlone, heapBytes, calm, contexts,
                       hasBase, comesBack, dictionaries, bound, itemBounds)
PACKSCOPE_JSON_MEMBERS(Timing, compress, decompress)
PACKSCOPE_JSON_MEMBERS(Distortion, maxError, maxShare, squaredShares, values, item)
PACKSCOPE_JSON_MEMBERS(Outcome, status, problem, timing, timedAlone, peakMemoryBytes, chunks, pace, calm,
                       contextsAtOnce, distortion, windowBytes)

}  // namespace packscope
