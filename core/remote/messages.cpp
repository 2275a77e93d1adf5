#include "core/remote/messages.h"

#include "core/base/text.h"
#include "core/codecs/codec_json.h"
#include "core/os/json_file.h"

namespace packscope {

static void to_json(Json& json, const Format* format) { json = format ? format->title : ""; }

static void from_json(const Json& json, const Format*& format) {
  const auto found = std::ranges::find(formats(), json.get<std::string>(), &Format::title);
  format = found == formats().end() ? nullptr : &*found;
}

// There may be a million, so they travel without keys.
static auto membersOf(auto& item) {
  return std::tie(item.name, item.type, item.dimensions, item.elementBytes, item.isFortranOrder, item.bytes,
                  item.storedBytes, item.storedAs, item.meaning.role, item.meaning.unit, item.meaning.missing,
                  item.meaning.scale, item.problem);
}

// JSON has no infinity, so a side without a limit travels as null.
static void to_json(Json& json, const FoundItem& item) {
  json = {membersOf(item), std::filesystem::path(item.fill), item.meaning.lowestValid,
          item.meaning.highestValid, !item.parts.empty()};
}

static void from_json(const Json& json, FoundItem& item) {
  std::apply(
      [member = json.at(0).begin(), &json](auto&... members) mutable {
        if (json[0].size() != sizeof...(members)) throw Error("an item is cut short");
        ((member++)->get_to(members), ...);
      },
      membersOf(item));
  if (item.bytes == 0) throw Error("an item is empty");
  item.meaning.role = std::min(item.meaning.role, Meaning::Role::Flags);
  item.fill = json.at(1).get<std::filesystem::path>();
  if (item.fill.size() != bytesOfType(item.type)) item.fill.clear();
  if (!json.at(2).is_null()) item.meaning.lowestValid = json[2];
  if (!json.at(3).is_null()) item.meaning.highestValid = json[3];
  if (json.at(4).get<bool>()) item.parts = {item.bytes};  // Here it only matters that its format cuts it.
}

PACKSCOPE_JSON_MEMBERS(NewPages, layout, pageBytes)
PACKSCOPE_JSON_MEMBERS(OpeningOptions, opensAll, type, newPages, unasked)
PACKSCOPE_JSON_MEMBERS(Contents::Unopened, count, name, format)

namespace unchecked {
PACKSCOPE_JSON_MEMBERS(Contents, path, options, items, format, hasSeveralFiles, isOpened, files, inputBytes,
                       skippedLinks, unopened, notes, problems)
}

void to_json(Json& json, const Contents& contents) { unchecked::to_json(json, contents); }

void from_json(const Json& json, Contents& contents) {
  if (arrayAt(json, "items").size() > mostItems)
    throw Error("it lists more than {} items", formatCount(mostItems));
  unchecked::from_json(json, contents);
  if (!contents.unopened.format) contents.unopened = {};
}

void to_json(Json& json, const Catalog& catalog) {
  for (const CodecPtr& codec : catalog.codecs())
    json.push_back(
        writeFields(*codec, {{"plugin", codec->isPlugin}, {"why_unavailable", codec->whyUnavailable}}));
}

void from_json(const Json& json, Catalog& catalog) {
  constexpr size_t mostCodecs = 2000;
  if (!json.is_array() || json.size() > mostCodecs) throw Error("it lists more than {} codecs", mostCodecs);
  for (const Json& listed : json) {
    auto codec = readFields<CodecInfo>(listed);
    codec.isPlugin = valueAt<bool>(listed, "plugin");
    codec.whyUnavailable = textAt(listed, "why_unavailable");
    const auto isSound = [](const Parameter& one) {
      return one.min <= one.max &&
             (one.choices.empty() || (one.min >= 0 && one.max - one.min < std::ssize(one.choices)));
    };
    if (codec.minLevel > codec.defaultLevel || codec.defaultLevel > codec.maxLevel ||
        int64_t{codec.maxLevel} - codec.minLevel > 1'000'000 ||
        !std::ranges::all_of(codec.parameters, isSound))
      throw Error("the levels or parameters of {} make no sense", codec.name);
    catalog.add(std::move(codec));
  }
}

Json remote::parse(std::string_view line) {
  if (nestsTooDeeply(line)) throw Error("its values are nested too deeply");
  return Json::parse(line);
}

const Options<Request>& remote::measuringOptions() {
  static const Options<Request> options =
      sourceOptions() + benchOptions().only({"--baseline", "--within"}) + limitOptions();
  return options;
}

Spec remote::specIn(const Catalog& catalog, std::string_view text) {
  const std::vector<Spec> specs = parseSpecs(text, catalog);
  if (specs.size() != 1) throw UsageError("'{}' is not one configuration there", text);
  Spec spec = specs[0];
  spec.text = text;
  return spec;
}

}  // namespace packscope
