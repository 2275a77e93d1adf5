#include "core/remote/messages.h"

#include "core/base/text.h"
#include "core/codecs/codec_json.h"
#include "core/os/json_file.h"

namespace packscope::remote {
namespace {

using Texts = std::vector<std::string>;

std::string pathAt(const Json& json, const char* key) { return pathFromJson(memberAt(json, key)); }

const char* titleOf(const Format* format) { return format ? format->title : ""; }

const Format* formatAt(const Json& json, const char* key) {
  const auto found = std::ranges::find(formats(), textAt(json, key), &Format::title);
  return found == formats().end() ? nullptr : &*found;
}

Json toJson(const OpeningOptions& options) {
  return {options.opensAll, options.type, options.newPages.layout, options.newPages.pageBytes,
          options.unasked};
}

OpeningOptions openingFromJson(const Json& json) {
  return {json.at(0), json.at(1), {json.at(2), json.at(3)}, json.at(4)};
}

// JSON has no infinity, so a side without a limit travels as null.
Json toJson(const Meaning& meaning) {
  const auto limit = [](double value) { return std::isfinite(value) ? Json(value) : Json(); };
  return {
      meaning.role, meaning.unit, meaning.missing, limit(meaning.lowestValid), limit(meaning.highestValid),
      meaning.scale};
}

Meaning meaningFromJson(const Json& json) {
  const auto limit = [](const Json& value, double none) {
    return value.is_null() ? none : value.get<double>();
  };
  return {std::min(json.at(0).get<Meaning::Role>(), Meaning::Role::Flags),
          json.at(1),
          json.at(2),
          limit(json.at(3), -HUGE_VAL),
          limit(json.at(4), HUGE_VAL),
          json.at(5)};
}

Json toJson(const Item& item) {
  return {item.name,           item.type,           item.dimensions,
          item.elementBytes,   item.isFortranOrder, item.bytes,
          item.storedBytes,    item.storedAs,       std::vector<uint8_t>(item.fill.begin(), item.fill.end()),
          toJson(item.meaning)};
}

Item itemFromJson(const Json& json) {
  const std::vector<uint8_t> fill = json.at(8);
  Item item{json.at(0), json.at(1),
            json.at(2), json.at(3),
            json.at(4), {fill.begin(), fill.end()},
            json.at(5), json.at(6),
            json.at(7), meaningFromJson(json.at(9))};
  if (item.bytes == 0) throw Error("an item is empty");
  if (fill.size() != bytesOfType(item.type)) item.fill.clear();
  return item;
}

}  // namespace

Json parse(std::string_view line) {
  if (nestsTooDeeply(line)) throw Error("its values are nested too deeply");
  return Json::parse(line);
}

Json toJson(const Reading& reading) {
  const LoadOptions& options = reading.options;
  Texts cuttings;
  for (const Cutting& cutting : options.cuttings)
    cuttings.push_back(cutting.isWhole() ? "whole" : cutting.text());
  return {{"input", pathToJson(reading.input)},  {"name", reading.name},
          {"sample_bytes", options.sampleBytes}, {"silence_s", options.limits.silence.count()},
          {"opening", toJson(options.opening)},  {"select", options.patterns},
          {"each", options.isEachAlone},         {"cuttings", cuttings},
          {"base", pathToJson(options.base)}};
}

Reading readingFromJson(const Json& json) {
  LoadOptions options{countAt(json, "sample_bytes"),
                      {Seconds(amountAt(json, "silence_s"))},
                      openingFromJson(memberAt(json, "opening")),
                      valueAt<Texts>(json, "select"),
                      valueAt<bool>(json, "each"),
                      {}};
  for (const std::string& text : valueAt<Texts>(json, "cuttings"))
    options.cuttings.push_back(parseCutting(text));
  options.base = pathAt(json, "base");
  return {pathAt(json, "input"), textAt(json, "name"), options};
}

Json toJson(const Contents& contents) {
  Json items = Json::array();
  for (const FoundItem& item : contents.items)
    items.push_back({toJson(Item(item)), item.problem, !item.parts.empty()});
  return {{"path", pathToJson(contents.path)},
          {"opening", toJson(contents.options)},
          {"items", items},
          {"format", titleOf(contents.format)},
          {"several_files", contents.hasSeveralFiles},
          {"opened", contents.isOpened},
          {"files", contents.files},
          {"input_bytes", contents.inputBytes},
          {"skipped_links", contents.skippedLinks},
          {"unopened", contents.unopened.count},
          {"unopened_name", contents.unopened.name},
          {"unopened_format", titleOf(contents.unopened.format)},
          {"notes", contents.notes},
          {"problems", contents.problems}};
}

ContentsPtr contentsFromJson(const Json& json) {
  const auto contents = std::make_shared<Contents>();
  contents->path = pathAt(json, "path");
  contents->options = openingFromJson(memberAt(json, "opening"));
  if (arrayAt(json, "items").size() > mostItems)
    throw Error("it lists more than {} items", formatCount(mostItems));
  for (const Json& listed : arrayAt(json, "items")) {
    FoundItem& item = contents->items.emplace_back();
    static_cast<Item&>(item) = itemFromJson(listed.at(0));
    item.problem = listed.at(1);
    if (listed.at(2).get<bool>()) item.parts = {item.bytes};  // Here it only matters that its format cuts it.
  }
  contents->format = formatAt(json, "format");
  contents->hasSeveralFiles = valueAt<bool>(json, "several_files");
  contents->isOpened = valueAt<bool>(json, "opened");
  contents->files = countAt(json, "files");
  contents->inputBytes = countAt(json, "input_bytes");
  contents->skippedLinks = countAt(json, "skipped_links");
  if (const Format* format = formatAt(json, "unopened_format"))
    contents->unopened = {countAt(json, "unopened"), textAt(json, "unopened_name"), format};
  contents->notes = valueAt<Texts>(json, "notes");
  contents->problems = valueAt<Texts>(json, "problems");
  return contents;
}

Json toJson(const Extras& extras) {
  Json json{{"plugins", Json::array()}, {"builds", Json::array()}};
  for (const std::string& plugin : extras.plugins) json["plugins"].push_back(pathToJson(plugin));
  for (const Build& build : extras.builds)
    json["builds"].push_back({{"name", build.name}, {"prefix", pathToJson(build.prefix)}});
  return json;
}

Extras extrasFromJson(const Json& json) {
  Extras extras;
  for (const Json& plugin : arrayAt(json, "plugins")) extras.plugins.push_back(pathFromJson(plugin));
  for (const Json& build : arrayAt(json, "builds"))
    extras.builds.push_back({textAt(build, "name"), pathAt(build, "prefix")});
  return extras;
}

// Without the modules' paths, so that nothing that the other end names is ever loaded here.
Json toJson(const Catalog& catalog) {
  Json list = Json::array();
  for (const CodecPtr& codec : catalog.codecs()) {
    Json& json = list.emplace_back(packscope::toJson(*codec));
    json["plugin"] = codec->isPlugin;
    json["why_unavailable"] = codec->whyUnavailable;
  }
  return list;
}

Catalog catalogFromJson(const Json& json) {
  constexpr size_t mostCodecs = 2000;
  if (!json.is_array() || json.size() > mostCodecs) throw Error("it lists more than {} codecs", mostCodecs);
  Catalog catalog;
  for (const Json& listed : json) {
    CodecInfo codec = codecFromJson(listed);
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
  return catalog;
}

Json toJson(const EngineSettings& settings) {
  return {{"refine_s", settings.refineBudget.count()},
          {"timeout_s", settings.timeout.count()},
          {"jobs", settings.jobs},
          {"memory_bytes", settings.memoryBytes},
          {"baseline", settings.baseline.value_or(Spec()).text}};
}

EngineSettings settingsFromJson(const Json& json, const Catalog& catalog) {
  EngineSettings settings{Seconds(amountAt(json, "refine_s")), Seconds(amountAt(json, "timeout_s")),
                          valueAt<unsigned>(json, "jobs"), false, countAt(json, "memory_bytes")};
  if (const std::string baseline = textAt(json, "baseline"); !baseline.empty())
    settings.baseline = specIn(catalog, baseline);
  return settings;
}

Json toJson(const Progress& progress) {
  return {{"phase", progress.phase},
          {"done", progress.done},
          {"total", progress.total},
          {"elapsed_s", progress.elapsed.count()},
          {"left_s", std::max(progress.left.count(), 0.0)}};
}

Progress progressFromJson(const Json& json) {
  const uint64_t phase = std::min(countAt(json, "phase"), static_cast<uint64_t>(Progress::Phase::Wait));
  return {static_cast<Progress::Phase>(phase), countAt(json, "done"), countAt(json, "total"),
          Seconds(amountAt(json, "elapsed_s")), Seconds(amountAt(json, "left_s"))};
}

Spec specIn(const Catalog& catalog, std::string_view text) {
  const std::vector<Spec> specs = parseSpecs(text, catalog);
  if (specs.size() != 1) throw UsageError("'{}' is not one configuration there", text);
  Spec spec = specs[0];
  spec.text = text;
  return spec;
}

}  // namespace packscope::remote
