#include "core/codecs/codec_json.h"

namespace packscope {

static void listFields(JsonFields& fields, Parameter& parameter) {
  fields("name", parameter.name);
  fields("description", parameter.description);
  fields("min", parameter.min);
  fields("max", parameter.max);
  fields("default", parameter.byDefault);
  fields("choices", parameter.choices);
}

void listFields(JsonFields& fields, CodecInfo& codec) {
  fields("name", codec.name);
  fields("library", codec.library);
  fields("version", codec.version);
  fields("description", codec.description);
  fields("family", codec.family);
  fields("flags", codec.flags);
  fields("min_level", codec.minLevel);
  fields("max_level", codec.maxLevel);
  fields("default_level", codec.defaultLevel);
  fields("parameters", codec.parameters);
  fields("max_input", codec.maxInput);
  fields("element_types", codec.elementTypes);
  fields("marker", codec.marker);
  fields.anySign("min_level_mb_s", codec.minLevelMBs);
  fields.anySign("max_level_mb_s", codec.maxLevelMBs);
  fields.optional("max_dictionary", codec.maxDictionary);
  fields.optional("streams", codec.takesStreams);
  fields.optional("lowest_bounded_level", codec.lowestBoundedLevel);
  if (fields.has("xxh3", codec.buildHash)) fields.hash("xxh3", codec.buildHash);
}

}  // namespace packscope
