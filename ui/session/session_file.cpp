#include "ui/session/session_file.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/os/json_file.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

Json toJson(const Paths& paths) {
  Json json = Json::array();
  for (const std::filesystem::path& path : paths) json.push_back(pathToJson(path));
  return json;
}

Paths pathsAt(const Json& object, const char* key) {
  Paths paths;
  for (const Json& path : arrayAt(object, key)) paths.push_back(pathFromJson(path));
  return paths;
}

Json toJson(const DatasetChoice& choice) {
  Json json{{"input", pathToJson(choice.source.argument())}, {"ticked", choice.ticked}};
  const auto& [opening, cutting, base] = choice.reading;
  if (!base.empty()) json["base"] = pathToJson(base);
  if (!opening.type.empty()) json["type"] = opening.type;
  if (opening.opensAll || opening == OpeningOptions()) json["contents"] = opening.opensAll;
  if (!cutting.isWhole()) json["cutting"] = cutting.text();
  if (!choice.title.empty()) json["title"] = choice.title;
  if (!choice.tickedItems.empty()) json["items"] = choice.tickedItems;
  return json;
}

DatasetChoice datasetChoiceFrom(const Json& json, const std::string& host) {
  const std::filesystem::path path = pathFromJson(json.at("input"));
  DatasetChoice choice{{host.empty() ? bundledPath(path) : path, host},
                       valueAt<bool>(json, "ticked"),
                       {{json.contains("contents") && valueAt<bool>(json, "contents")}}};
  if (!json.contains("contents") && !json.contains("type"))
    choice.reading.opening.unasked = OpeningOptions::Unasked::FiveEndings;
  if (json.contains("type")) choice.reading.opening.type = parsePlainType(textAt(json, "type"));
  if (json.contains("cutting")) choice.reading.cutting = parseCutting(textAt(json, "cutting"));
  if (json.contains("base")) choice.reading.base = pathFromJson(json["base"]);
  if (json.contains("title")) choice.title = textAt(json, "title");
  if (json.contains("items")) choice.tickedItems = valueAt<std::set<std::string>>(json, "items");
  return choice;
}

Json datasetsOn(const std::string& host, const Selection& selection) {
  Json json = Json::array();
  for (const DatasetChoice& choice : selection.datasets) {
    if (choice.source.host == host) json.push_back(toJson(choice));
  }
  return json;
}

Json toJson(const Route& route) {
  const Link& link = route.link;
  return {{"link",
           {{"name", link.name},
            {"title", link.title},
            {"bytes_per_s", link.bytesPerSecond},
            {"latency_s", link.latencySeconds},
            {"message_s", link.messageSeconds},
            {"basis", link.basis},
            {"own", link.isUsers}}},
          {"bus", route.bus.name},
          {"pageable", route.pageable},
          {"threads", route.threads},
          {"schedule", nameOf(route.schedule)},
          {"path", nameOf(route.path)}};
}

unsigned countUpTo(const Json& object, const char* key, unsigned least, unsigned most) {
  return static_cast<unsigned>(std::clamp<uint64_t>(countAt(object, key), least, most));
}

Link linkFrom(const Json& json) {
  const auto preset = std::ranges::find(linkPresets(), textAt(json, "name"), &Link::name);
  if (preset != linkPresets().end()) return *preset;
  if (amountAt(json, "bytes_per_s") < 1) throw Error("it is damaged: the link has no rate");
  return {textAt(json, "name"),
          textAt(json, "title"),
          amountAt(json, "bytes_per_s"),
          amountAt(json, "latency_s"),
          amountAt(json, "message_s"),
          textAt(json, "basis"),
          {},
          valueAt<bool>(json, "own"),
          amountOrZeroAt(json, "burst_bytes"),
          amountOrZeroAt(json, "core_s_per_byte")};
}

Route routeFrom(const Json& json) {
  return {linkFrom(json.at("link")),
          findBus(textAt(json, "bus")),
          valueAt<bool>(json, "pageable"),
          countUpTo(json, "threads", 1, mostThreads),
          parseSchedule(textAt(json, "schedule")),
          parsePath(textAt(json, "path")),
          json.contains("volume_bytes") ? countAt(json, "volume_bytes") : 0};
}

Json toJson(const QVariantMap& layout) {
  Json json = Json::object();
  for (auto item = layout.begin(); item != layout.end(); ++item) {
    json[item.key().toStdString()] = item->typeId() == QMetaType::Bool ? Json(item->toBool())
                                     : item->typeId() == QMetaType::QString
                                         ? Json(item->toString().toStdString())
                                         : Json(item->toDouble());
  }
  return json;
}

QVariantMap layoutFrom(const Json& json) {
  QVariantMap layout;
  for (const auto& [key, value] : json.items()) {
    layout[qt(key)] = value.is_boolean()  ? QVariant(value.get<bool>())
                      : value.is_string() ? QVariant(qt(value.get<std::string>()))
                                          : QVariant(value.get<double>());
  }
  return layout;
}

Selection selectionFrom(const Json& json) {
  Selection selection{.plugins = pathsAt(json, "plugins"),
                      .variants = json.at("filters"),
                      .chunkBytes = countAt(json, "chunk_bytes"),
                      .route = routeFrom(json.at("route")),
                      .runs = pathsAt(json, "runs"),
                      .shownRun = pathFromJson(json.at("shown_run")),
                      .recent = pathsAt(json, "recent")};
  for (const Json& dataset : arrayAt(json, "datasets"))
    selection.datasets.push_back(datasetChoiceFrom(dataset, {}));
  for (const Json& machine : json.contains("machines") ? arrayAt(json, "machines") : Json::array()) {
    const Host& host = selection.machines.emplace_back(Host::parse(textAt(machine, "host")));
    for (const Json& dataset : arrayAt(machine, "datasets"))
      selection.datasets.push_back(datasetChoiceFrom(dataset, host.name));
  }
  for (const Json& build : json.contains("builds") ? arrayAt(json, "builds") : Json::array())
    selection.builds.push_back({textAt(build, "name"), pathFromJson(build.at("prefix"))});
  for (const auto& [name, choice] : json.at("codecs").items())
    selection.codecs[name] = {valueAt<bool>(choice, "ticked"), choice.at("levels"), choice.at("parameters")};
  if (json.contains("error_bounds")) selection.loss.bounds = parseBounds(textAt(json, "error_bounds"));
  selection.loss.rounds = json.contains("round");
  const Json& settings = json.at("settings");
  constexpr double day = 86400;
  selection.engine = {Seconds(std::min(amountAt(settings, "refine_s"), day)),
                      Seconds(std::clamp(amountAt(settings, "timeout_s"), 1e-3, day)),
                      countUpTo(settings, "workers", 0, 1024), true,
                      settings.contains("memory_bytes") ? countAt(settings, "memory_bytes") : 0};
  selection.sampleBytes = countAt(settings, "sample_bytes") ? countAt(settings, "sample_bytes") : wholeInput;
  return selection;
}

}  // namespace

std::string toJsonText(const SessionState& state) {
  const Selection& selection = state.selection;
  Json codecs = Json::object();
  for (const auto& [name, choice] : selection.codecs)
    codecs[name] = {{"ticked", choice.ticked}, {"levels", choice.levels}, {"parameters", choice.parameters}};
  Json json{{"format", sessionFormat},
            {"running", state.wasRunning},
            {"datasets", datasetsOn({}, selection)},
            {"plugins", toJson(selection.plugins)},
            {"codecs", codecs},
            {"filters", selection.variants},
            {"chunk_bytes", selection.chunkBytes},
            {"settings",
             {{"refine_s", selection.engine.refineBudget.count()},
              {"timeout_s", selection.engine.timeout.count()},
              {"workers", selection.engine.jobs},
              {"sample_bytes", selection.sampleBytes == wholeInput ? 0 : selection.sampleBytes}}},
            {"route", toJson(selection.route)},
            {"runs", toJson(selection.runs)},
            {"shown_run", pathToJson(selection.shownRun)},
            {"recent", toJson(selection.recent)},
            {"layout", toJson(state.layout)}};
  // Apart from the others, which a release that knows no machines takes for its own.
  for (const Host& host : selection.machines)
    json["machines"].push_back({{"host", host.text()}, {"datasets", datasetsOn(host.name, selection)}});
  for (const Build& build : selection.builds)
    json["builds"].push_back({{"name", build.name}, {"prefix", pathToJson(build.prefix)}});
  if (!selection.loss.bounds.empty()) json["error_bounds"] = textOf(selection.loss.bounds);
  if (selection.loss.rounds) json["round"] = true;
  const Link& link = selection.route.link;
  if (link.burstBytes > 0) json["route"]["link"]["burst_bytes"] = link.burstBytes;
  if (link.coreSecondsPerByte > 0) json["route"]["link"]["core_s_per_byte"] = link.coreSecondsPerByte;
  if (selection.route.volumeBytes) json["route"]["volume_bytes"] = selection.route.volumeBytes;
  if (selection.engine.memoryBytes) json["settings"]["memory_bytes"] = selection.engine.memoryBytes;
  return toText(json, 2) + '\n';
}

SessionState readSessionFile(const std::filesystem::path& path) {
  SessionState state;
  readVersionedJson(path, largestSessionFile, sessionFormat, [&](const Json& json) {
    state = {selectionFrom(json), layoutFrom(json.at("layout")), valueAt<bool>(json, "running")};
  });
  return state;
}

}  // namespace packscope
