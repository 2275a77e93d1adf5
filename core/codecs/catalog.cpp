#include "core/codecs/catalog.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"

namespace packscope {

CodecPtr Catalog::addPlugin(CodecInfo codec, bool mayReplacePlugin) {
  codec.isPlugin = true;
  if (const CodecPtr other = find(codec.name)) {
    if (other->available() && other->module != codec.module && !(mayReplacePlugin && other->isPlugin))
      throw Error("{}: there is a codec named {} already", codec.module.string(), codec.name);
  }
  return add(std::move(codec));
}

CodecPtr Catalog::add(CodecInfo codec) {
  std::erase(codecs_, find(codec.name));
  const auto order = [](const CodecPtr& other) { return std::pair(other->name == copyCodec, other->name); };
  auto added = std::make_shared<const CodecInfo>(std::move(codec));
  codecs_.insert(std::ranges::upper_bound(codecs_, order(added), {}, order), added);
  return added;
}

CodecPtr Catalog::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(codecs_, [name](const CodecPtr& codec) { return codec->name == name; });
  return found == codecs_.end() ? nullptr : *found;
}

CodecPtr Catalog::require(std::string_view name) const {
  CodecPtr codec = find(name);
  if (const size_t at = name.find('@'); !codec && at != name.npos) {
    require(name.substr(0, at));
    throw UsageError("there is no build '{0}' of {1}; --library {0}=PREFIX adds one", name.substr(at + 1),
                     name.substr(0, at));
  }
  if (!codec) {
    std::vector<std::string> names(codecs_.size());
    std::ranges::transform(codecs_, names.begin(), [](const CodecPtr& other) { return other->name; });
    throw UsageError("unknown codec '{}'; did you mean '{}'?", name, nearestWord(name, names));
  }
  if (!codec->available()) throw UsageError("{} is not available: {}", name, codec->whyUnavailable);
  return codec;
}

}  // namespace packscope
