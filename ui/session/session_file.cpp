#include "ui/session/session_file.h"

#include "core/base/json_fields.h"
#include "core/os/json_file.h"
#include "core/request/request_options.h"
#include "core/request/route_options.h"
#include "ui/support/text.h"

namespace packscope {

static void listFields(JsonFields& fields, CodecChoice& choice) {
  fields("ticked", choice.ticked);
  fields("levels", choice.levels);
  fields("parameters", choice.parameters);
  fields.optional("also", choice.also);
}

static void listFields(JsonFields& fields, Terms& terms) {
  fields.eachAs("error", terms.bounds, std::mem_fn(&ErrorBound::text), ErrorBound::parse);
  fields("volume", terms.volumeBytes);
}

// Beside its input in the request.
static void listFields(JsonFields& fields, DatasetChoice& choice) {
  fields("ticked", choice.ticked);
  fields.optional("title", choice.title);
  fields.optional("terms", choice.terms);
  if (fields.has("items", !choice.tickedItems.empty())) {
    fields.as(
        "items", choice.tickedItems, [](const auto& items) { return Words(items.begin(), items.end()); },
        [](const Words& items) { return std::set(items.begin(), items.end()); });
  }
}

namespace {

Options<Request> sessionOptions() {
  return benchOptions().only({"--chunk", "--error"}) + sourceOptions() + limitOptions() +
         requestRouteOptions();
}

Request requestOf(const Selection& selection) {
  Request request{.sources = {{selection.plugins.begin(), selection.plugins.end()}, selection.builds},
                  .bounds = selection.loss.bounds,
                  .chunkSizes = {selection.chunkBytes},
                  .engine = selection.engine,
                  .question = {selection.route}};
  request.question.route.link.isUsers = false;  // Then it goes by its figures, and needs no other file.
  for (const DatasetChoice& choice : selection.datasets) {
    request.inputs.push_back(
        {choice.source.argument(), {choice.source.host}, choice.source.narrow(choice.reading)});
    request.inputs.back().reading.sampleBytes = selection.sampleBytes;
  }
  return request;
}

void takeRequest(Selection& selection, const Request& request) {
  if (request.inputs.size() != selection.datasets.size())
    throw Error("it is damaged: its datasets are not its inputs");
  for (size_t i = 0; i < request.inputs.size(); ++i) {
    const auto& [path, host, reading] = request.inputs[i];
    selection.datasets[i].source = {host.name.empty() ? bundledPath(path) : std::filesystem::path(path),
                                    host.name};
    selection.datasets[i].source.patterns = reading.patterns;
    selection.datasets[i].source.regions = reading.regions;
    selection.datasets[i].reading = Input().narrow(reading);
    selection.sampleBytes = std::exchange(selection.datasets[i].reading.sampleBytes, defaultSampleBytes);
  }
  selection.plugins = {request.sources.plugins.begin(), request.sources.plugins.end()};
  selection.builds = request.sources.builds;
  selection.loss.bounds = request.bounds;
  selection.chunkBytes = request.chunkBytes().value_or(0);
  selection.engine = request.engine;
  selection.engine.politeSurvey = true;
  selection.route = request.question.route;
}

bool isPreset(const Link& link) { return std::ranges::count(linkPresets(), link.name, &Link::name) > 0; }

Json layoutToJson(const QVariantMap& layout) {
  Json json = Json::object();
  for (auto item = layout.begin(); item != layout.end(); ++item) {
    json[item.key().toStdString()] = item->typeId() == QMetaType::Bool ? Json(item->toBool())
                                     : item->typeId() == QMetaType::QString
                                         ? Json(item->toString().toStdString())
                                         : Json(item->toDouble());
  }
  return json;
}

QVariantMap layoutFromJson(const Json& json) {
  QVariantMap layout;
  for (const auto& [key, value] : json.items()) {
    layout[qt(key)] = value.is_boolean()  ? QVariant(value.get<bool>())
                      : value.is_string() ? QVariant(qt(value.get<std::string>()))
                                          : QVariant(value.get<double>());
  }
  return layout;
}

// Format 1 stored the default as it did a choice.
bool isStandardPreset(const Json& codecs) {
  Json standard =
      Json::parse(R"({"brotli": [1, 3, 5], "lz4": [0], "lz4hc": [3, 9], "snappy": [0], "tensor": [1, 2],
      "xz": [1, 6], "zlib": [1, 6], "zstd": [-5, -1, 1, 3, 6, 9, 15, 19]})");
  for (Json& levels : standard)
    levels = {{"ticked", true}, {"levels", levels}, {"parameters", Json::object()}};
  return codecs == standard;
}

// Format 1 had seven tabs, and the halo exchange a route of its own.
void migrateTabs(Json& layout, Json& request) {
  const auto take = [&](const char* key) {
    const Json value = layout.value(key, Json());
    layout.erase(key);
    return value;
  };
  const Json tab = take("Views");
  const Json compared = take("Comparisons");
  const Json goal = take("Goal");
  const bool isHalo = take("Scenario") == "Multi-GPU halo exchange" && tab != "Advice";
  const std::map<Json, std::string> varied{{"Runs", "Run or machine"},
                                           {"Heat map", "Dataset"},
                                           {"Chunk size", "Chunk size"},
                                           {"Threads", "Threads"}};
  layout["Views"] = tab == "Transfer" || tab == "Advice" ? Json("Decide")
                    : tab == "Data" || tab == "Demo"     ? tab
                                                         : Json("Explore");
  if (tab == "Lossy") layout["Vary"] = "Error";
  if (tab == "Compare" && varied.contains(compared)) layout["Vary"] = varied.at(compared);
  layout["Goal"] = isHalo               ? "Halo exchange"
                   : tab == "Transfer"  ? "Send it"
                   : goal == "Storage"  ? "Store it"
                   : goal == "Download" ? "Offer it for download"
                                        : "Send it";
  layout["Transfer charts"] = take("Show time") == true ? "Time" : "Speed-up";
  const Json network = take("InfiniBand");
  const Json bus = take("Halo bus");
  const Json threads = take("Halo threads");
  for (const Link& link : linkPresets()) {
    if (!isHalo || tab != "Transfer" || network != link.title || !request.contains("link")) continue;
    request["link"] = link.name;
    if (bus.is_string()) request["bus"] = bus;
    if (threads.is_number()) request["threads"] = std::to_string(threads.get<int>());
  }
  // Their panes are others now.
  for (const char* key : {"Sidebar splitter", "Lanes splitter", "Advice charts splitter",
                          "Lossy results splitter", "Remote GPU splitter"})
    take(key);
}

// Format 1 had keys of its own for what is now the request, and each machine's datasets apart.
Json migratedFromFormat1(Json json) {
  const Json settings = memberAt(json, "settings");
  const Json route = memberAt(json, "route");
  const Json& link = memberAt(route, "link");
  const auto with = [](const Json& object, const char* key, const char* unit) {
    return fmt::format("{}{}", amountOrZeroAt(object, key), unit);
  };
  Json request{{"chunk", {with(json, "chunk_bytes", "B")}},
               {"plugin", memberAt(json, "plugins")},
               {"time", with(settings, "refine_s", "s")},
               {"timeout", with(settings, "timeout_s", "s")},
               {"volume", with(route, "volume_bytes", "B")},
               {"threads", with(route, "threads", "")},
               {"inputs", Json::array()}};
  for (const char* key : {"bus", "pageable", "schedule", "path"}) request[key] = memberAt(route, key);
  if (amountOrZeroAt(settings, "workers") > 0) request["jobs"] = with(settings, "workers", "");
  if (amountOrZeroAt(settings, "memory_bytes") > 0) request["memory"] = with(settings, "memory_bytes", "B");
  for (const ErrorBound& bound : parseBounds(json.value("error_bounds", "")))
    request["error"].push_back(bound.text());
  for (const Json& build : json.value("builds", Json::array()))
    request["library"].push_back(std::filesystem::path(textAt(build, "name") + '=') +=
                                 valueAt<std::filesystem::path>(build, "prefix"));
  if (isPreset({textAt(link, "name"), {}})) {
    request["link"] = link["name"];
  } else {
    request.update({{"bandwidth", with(link, "bytes_per_s", "B/s")},
                    {"latency", with(link, "latency_s", "s")},
                    {"message_cost", with(link, "message_s", "s")},
                    {"socket_cost", with(link, "core_s_per_byte", "s")},
                    {"burst", fmt::format("{:.0f}B", amountOrZeroAt(link, "burst_bytes"))}});
    json["link"] = link;
  }
  Json places = json.value("machines", Json::array());
  places.insert(places.begin(), Json{{"datasets", std::exchange(json["datasets"], Json::array())}});
  json["machines"] = Json::array();
  for (const Json& place : places) {
    if (place.contains("host")) json["machines"].push_back(place["host"]);
    for (const Json& old : arrayAt(place, "datasets")) {
      InputRequest input{valueAt<std::filesystem::path>(old, "input"),
                         place.contains("host") ? Host::parse(textAt(place, "host")) : Host()};
      input.reading = {
          .sampleBytes = countAt(settings, "sample_bytes") ? countAt(settings, "sample_bytes") : wholeInput,
          .opening = {old.value("contents", false), old.value("type", "")},
          .cuttings = {parseCutting(old.value("cutting", ""))},
          .base = old.value("base", std::filesystem::path())};
      if (!old.contains("contents") && !old.contains("type"))
        input.reading.opening.unasked = OpeningOptions::Unasked::FiveEndings;
      request["inputs"].push_back(input);
      json["datasets"].push_back(old);
    }
  }
  if (memberAt(json, "layout").is_object()) migrateTabs(json["layout"], request);
  json["request"] = request;
  if (isStandardPreset(memberAt(json, "codecs"))) json["codecs"] = Json::object();
  return json;
}

}  // namespace

static void listFields(JsonFields& fields, SessionState& state) {
  Selection& selection = state.selection;
  fields("running", state.wasRunning);
  fields("datasets", selection.datasets);
  Json request = fields.isReading() ? Json() : toJson(requestOf(selection), sessionOptions());
  fields("request", request);
  if (fields.isReading()) takeRequest(selection, requestFromJson(request, sessionOptions()));
  listLinkName(fields, selection.route.link);
  fields.eachAs("machines", selection.machines, std::mem_fn(&Host::text), Host::parse);
  fields("codecs", selection.codecs);
  fields("filters", selection.variants);
  fields.optional("round", selection.loss.rounds);
  fields("runs", selection.runs);
  fields("shown_run", selection.shownRun);
  fields("recent", selection.recent);
  fields.optional("figures", selection.figures);
  if (!selection.figures.is_object()) throw Error("it is damaged: its figures are no object");
  fields.as("layout", state.layout, layoutToJson, layoutFromJson);
}

std::string toJsonText(const SessionState& state) {
  return toText(writeFields(state, {{"format", sessionFormat}}), 2) + '\n';
}

SessionState readSessionFile(const std::filesystem::path& path) {
  SessionState state;
  readVersionedJson(path, largestSessionFile, sessionFormat, [&](const Json& json) {
    state = readFields<SessionState>(json["format"] == 1 ? migratedFromFormat1(json) : json);
  });
  return state;
}

}  // namespace packscope
