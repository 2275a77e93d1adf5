#include "core/worker/module.h"

#include <cstring>
#include <span>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/shared_library.h"

namespace packscope {
namespace {

constexpr uint32_t oldestInterface = 2;

std::string textOf(const char* text) { return text ? text : ""; }

std::string checkedName(const char* name, const char* what) {
  std::string text = textOf(name);
  if (text.empty() || text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    throw Error("{} name '{}' must be lower-case letters, digits, '-' and '_'", what, text);
  }
  return text;
}

}  // namespace

packscope_codec loadCodec(const std::filesystem::path& module, const std::vector<std::string>& libraries) {
  for (const std::string& library : libraries) loadInPlaceOfNamesakes(library);
  const auto entry =
      reinterpret_cast<decltype(&packscope_codec_entry)>(loadSymbol(module, "packscope_codec_entry"));
  const packscope_codec* codec = entry();
  if (!codec) throw Error("packscope_codec_entry returned no descriptor");
  if (codec->abi < oldestInterface || codec->abi > PACKSCOPE_CODEC_ABI) {
    throw Error(
        "it was built for version {} of the codec interface, but this Packscope has version {}; "
        "build it again with this Packscope's header",
        codec->abi, PACKSCOPE_CODEC_ABI);
  }
  if (!codec->version || !codec->bound || !codec->compress || !codec->decompress) {
    throw Error("its descriptor lacks one of version, bound, compress and decompress");
  }
  packscope_codec whole{};
  std::memcpy(&whole, codec, codec->abi == 2 ? offsetof(packscope_codec, window) : sizeof whole);
  return whole;
}

CodecInfo describeCodec(const packscope_codec& codec) {
  CodecInfo info;
  info.name = checkedName(codec.name, "the codec's");
  info.library = textOf(codec.library);
  info.version = textOf(codec.version());
  info.description = textOf(codec.description);
  info.family = textOf(codec.family);
  info.flags = codec.flags;
  info.minLevel = codec.min_level;
  info.maxLevel = codec.max_level;
  info.defaultLevel = codec.default_level;
  info.maxInput = codec.max_input;
  info.elementTypes = codec.element_types;
  info.marker = codec.marker;
  info.minLevelMBs = codec.min_level_mb_s;
  info.maxLevelMBs = codec.max_level_mb_s;
  info.maxDictionary = codec.max_dictionary;
  info.takesStreams = codec.restart;
  info.lowestBoundedLevel = codec.lowest_bounded_level;
  constexpr int64_t mostLevels = 2000;
  if (info.defaultLevel < info.minLevel || info.defaultLevel > info.maxLevel ||
      int64_t{info.maxLevel} - info.minLevel > mostLevels) {
    throw Error("its levels must be a range of at most {} that holds the default", mostLevels);
  }
  for (const packscope_parameter& parameter : std::span(codec.parameters, codec.parameter_count)) {
    info.parameters.push_back(
        {checkedName(parameter.name, "a parameter's"), textOf(parameter.description), parameter.min_value,
         parameter.max_value, parameter.default_value,
         parameter.choices ? split(parameter.choices, '|') : std::vector<std::string>()});
  }
  return info;
}

}  // namespace packscope
