#include "core/codecs/codec_json.h"

namespace packscope {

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
  return {{"name", codec.name},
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
}

CodecInfo codecFromJson(const Json& json) {
  CodecInfo codec;
  json.at("name").get_to(codec.name);
  json.at("library").get_to(codec.library);
  json.at("version").get_to(codec.version);
  json.at("description").get_to(codec.description);
  json.at("family").get_to(codec.family);
  json.at("flags").get_to(codec.flags);
  json.at("min_level").get_to(codec.minLevel);
  json.at("max_level").get_to(codec.maxLevel);
  json.at("default_level").get_to(codec.defaultLevel);
  json.at("max_input").get_to(codec.maxInput);
  json.at("element_types").get_to(codec.elementTypes);
  json.at("marker").get_to(codec.marker);
  json.at("min_level_mb_s").get_to(codec.minLevelMBs);
  json.at("max_level_mb_s").get_to(codec.maxLevelMBs);
  for (const Json& parameter : arrayAt(json, "parameters")) {
    codec.parameters.push_back({parameter.at("name"), parameter.at("description"), parameter.at("min"),
                                parameter.at("max"), parameter.at("default"), parameter.at("choices")});
  }
  return codec;
}

}  // namespace packscope
