#include "core/codecs/codec_json.h"

namespace packscope {
namespace {

template <class Value>
void read(const Json& object, const char* key, Value& into) {
  into = valueAt<Value>(object, key);
}

}  // namespace

Json toJson(const CodecInfo& codec) {
  Json parameters = Json::array();
  for (const Parameter& parameter : codec.parameters) {
    parameters.push_back({{"name", parameter.name},
                          {"description", parameter.description},
                          {"min", parameter.min},
                          {"max", parameter.max},
                          {"default", parameter.byDefault},
                          {"choices", parameter.choices}});
  }
  Json json{{"name", codec.name},
            {"library", codec.library},
            {"version", codec.version},
            {"description", codec.description},
            {"family", codec.family},
            {"flags", codec.flags},
            {"min_level", codec.minLevel},
            {"max_level", codec.maxLevel},
            {"default_level", codec.defaultLevel},
            {"parameters", parameters},
            {"max_input", codec.maxInput},
            {"element_types", codec.elementTypes},
            {"marker", codec.marker},
            {"min_level_mb_s", codec.minLevelMBs},
            {"max_level_mb_s", codec.maxLevelMBs}};
  if (codec.maxDictionary) json["max_dictionary"] = codec.maxDictionary;
  if (codec.takesStreams) json["streams"] = true;
  if (codec.lowestBoundedLevel) json["lowest_bounded_level"] = codec.lowestBoundedLevel;
  if (codec.buildHash) json["xxh3"] = hashText(codec.buildHash);
  return json;
}

CodecInfo codecFromJson(const Json& json) {
  CodecInfo codec;
  read(json, "name", codec.name);
  read(json, "library", codec.library);
  read(json, "version", codec.version);
  read(json, "description", codec.description);
  read(json, "family", codec.family);
  read(json, "flags", codec.flags);
  read(json, "min_level", codec.minLevel);
  read(json, "max_level", codec.maxLevel);
  read(json, "default_level", codec.defaultLevel);
  read(json, "max_input", codec.maxInput);
  read(json, "element_types", codec.elementTypes);
  read(json, "marker", codec.marker);
  read(json, "min_level_mb_s", codec.minLevelMBs);
  read(json, "max_level_mb_s", codec.maxLevelMBs);
  if (json.contains("max_dictionary")) read(json, "max_dictionary", codec.maxDictionary);
  if (json.contains("streams")) read(json, "streams", codec.takesStreams);
  if (json.contains("lowest_bounded_level")) read(json, "lowest_bounded_level", codec.lowestBoundedLevel);
  if (json.contains("xxh3")) codec.buildHash = hashAt(json);
  for (const Json& parameter : arrayAt(json, "parameters")) {
    Parameter& added = codec.parameters.emplace_back();
    read(parameter, "name", added.name);
    read(parameter, "description", added.description);
    read(parameter, "min", added.min);
    read(parameter, "max", added.max);
    read(parameter, "default", added.byDefault);
    read(parameter, "choices", added.choices);
  }
  return codec;
}

}  // namespace packscope
