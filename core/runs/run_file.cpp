#include "core/runs/run_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/codecs/codec_json.h"
#include "core/os/json_file.h"
#include "core/runs/dataset_json.h"
#include "core/runs/row_json.h"

namespace packscope {
namespace {

constexpr size_t mostChunksInARow = 16384;

Json toJson(const Row& row, bool withChunks) {
  Json json{{"dataset", row.dataset->name},
            {"spec", row.spec.text},
            {"codec", row.spec.codec->name},
            {"level", row.spec.level},
            {"values", row.spec.values}};
  if (!row.dataset->cutting.isWhole()) json["cutting"] = row.dataset->cutting.text();
  if (row.dataset->site) json["machine"] = row.dataset->site->name;
  addRow(json, row, withChunks);
  return json;
}

Json withSite(const Dataset& dataset) {
  Json json = toJson(dataset);
  if (dataset.site) (json["machine"] = toJson(dataset.site->machine))["name"] = dataset.site->name;
  return json;
}

Dataset datasetWithSite(const Json& json) {
  Dataset dataset = datasetFromJson(json);
  if (json.contains("machine"))
    dataset.site = {textAt(json["machine"], "name"), machineFromJson(json["machine"])};
  return dataset;
}

std::string textOrEmptyAt(const Json& object, const char* key) {
  return object.contains(key) ? textAt(object, key) : "";
}

// Each build of each once. A row names its build only where the run has several.
class SavedCodecs {
 public:
  void add(const CodecPtr& codec) {
    if (!byBuild_[{codec->version, codec->buildHash}].try_emplace(codec->name, codec).second) return;
    all_.push_back(codec);
    if (!byName_.try_emplace(codec->name, codec).second) ambiguous_.insert(codec->name);
  }

  const std::vector<CodecPtr>& all() const { return all_; }
  bool hasSeveralVersions() const { return !ambiguous_.empty(); }
  bool hasSeveralVersions(const CodecInfo& codec) const { return ambiguous_.contains(codec.name); }
  const std::map<std::string, CodecPtr>& choicesFor(const Json& row) {
    if (!row.contains("codec_version")) return byName_;
    return byBuild_[{textAt(row, "codec_version"),
                     row.contains("codec_xxh3") ? hashAt(row, "codec_xxh3") : 0}];
  }

 private:
  std::vector<CodecPtr> all_;
  std::map<std::string, CodecPtr> byName_;
  std::map<std::pair<std::string, uint64_t>, std::map<std::string, CodecPtr>> byBuild_;
  std::set<std::string> ambiguous_;
};

template <class Value>
const Value& lookUp(const std::map<std::string, Value>& known, const Json& row, const char* key) {
  const auto found = known.find(textAt(row, key));
  if (found == known.end())
    throw Error("it is damaged: a row names the {} {}, which it does not describe", key, toText(row.at(key)));
  return found->second;
}

// Version 0.1.0 could save two datasets under one name, if theirs were not UTF-8. Their rows are in the same
// order.
class SavedDatasets {
 public:
  void add(Dataset dataset) {
    std::vector<DatasetPtr>& namesakes = byKind_[{dataset.cutting.text(), dataset.siteName()}][dataset.name];
    if (!namesakes.empty()) dataset.name += fmt::format(" ({})", namesakes.size() + 1);
    namesakes.push_back(std::make_shared<const Dataset>(std::move(dataset)));
  }

  DatasetPtr takeFor(const Json& row) {
    const std::vector<DatasetPtr>& namesakes =
        lookUp(byKind_[{textOrEmptyAt(row, "cutting"), textOrEmptyAt(row, "machine")}], row, "dataset");
    if (namesakes.size() == 1) return namesakes[0];
    return namesakes[taken_[{textAt(row, "dataset"), textAt(row, "spec"), countAt(row, "chunk_bytes")}]++ %
                     namesakes.size()];
  }

 private:
  // By cutting and machine, and then by name.
  std::map<std::pair<std::string, std::string>, std::map<std::string, std::vector<DatasetPtr>>> byKind_;
  std::map<std::tuple<std::string, std::string, uint64_t>, size_t> taken_;
};

Spec specFromJson(const Json& row, SavedCodecs& codecs) {
  Spec spec{textAt(row, "spec"), lookUp(codecs.choicesFor(row), row, "codec"), valueAt<int>(row, "level"),
            valueAt<std::vector<int64_t>>(row, "values")};
  try {
    if (const size_t length = spec.text.size() - spec.textWithoutSteps().size())
      spec.steps = Steps::parse(spec.text.substr(0, length - 1));
  } catch (const UsageError& wrong) {
    throw Error("it is damaged: {}", wrong.what());
  }
  if (spec.values.size() != spec.codec->parameters.size())
    throw Error("it is damaged: a row's values do not fit its codec");
  return spec;
}

Json toJson(const Shard& shard) {
  Json json{{"index", shard.index}, {"count", shard.count}, {"plan", hashText(shard.plan)}};
  if (shard.isUnfinished) json["unfinished"] = true;
  return json;
}

Shard shardFromJson(const Json& json) {
  const uint64_t index = countAt(json, "index");
  const uint64_t count = countAt(json, "count");
  if (index < 1 || index > count || count > mostShards)
    throw Error("it is damaged: there is no shard {} of {}", index, count);
  return {static_cast<unsigned>(index), static_cast<unsigned>(count), hashAt(json, "plan"),
          json.contains("unfinished")};
}

// The middles of equal parts of the counted samples, in the order of their times, so the medians move little.
void thinOut(Samples& samples, size_t most) {
  samples.setAside.clear();
  if (samples.counted.size() <= most) return;
  std::vector<TimingSample> all = std::exchange(samples.counted, {});
  std::ranges::sort(all, {}, &Timing::compress);
  for (size_t i = 0; i < most; ++i) samples.counted.push_back(all[(2 * i + 1) * all.size() / (2 * most)]);
}

// One item a line: short enough to read and to compare, unlike either extreme.
template <class Items, class Convert>
void addList(std::string& text, uint64_t mostBytes, const char* key, const Items& items, Convert convert) {
  text += fmt::format(",\n  \"{}\": [", key);
  for (const auto& item : items) {
    if (text.size() > mostBytes) return;
    text += (text.back() == '[' ? "\n    " : ",\n    ") + toText(convert(item));
  }
  text += "\n  ]";
}

struct Detail {
  size_t chunksInAll;
  std::optional<size_t> samplesInARow{};  // With this, none that were set aside.
};

// None if it would pass `mostBytes`.
std::optional<RunText> textWith(const Detail& detail, const Run& run, uint64_t mostBytes) {
  size_t chunksKept = 0;
  size_t crowdedOut = 0;
  size_t thinned = 0;
  SavedCodecs codecs;
  for (const CodecPtr& codec : codecsOf(run.rows)) codecs.add(codec);
  const auto withWhatFits = [&](Row row) {
    const size_t chunks = row.chunks && row.chunks->size() <= mostChunksInARow ? row.chunks->size() : 0;
    const bool fits = chunksKept + chunks <= detail.chunksInAll;
    (fits ? chunksKept : crowdedOut) += fits ? chunks : 1;
    if (const std::optional<size_t>& most = detail.samplesInARow) {
      thinned += std::max(row.samples.counted.size(), row.pairs.counted.size()) > *most;
      thinOut(row.samples, *most);
      thinOut(row.pairs, *most);
    }
    Json json = toJson(row, fits && chunks > 0);
    if (const CodecInfo& codec = *row.spec.codec; codecs.hasSeveralVersions(codec)) {
      json["codec_version"] = codec.version;
      if (codec.buildHash) json["codec_xxh3"] = hashText(codec.buildHash);
    }
    if (row.place && !run.shards.empty()) json["place"] = row.place;
    return json;
  };
  // A release that reads only format 1 would take all rows for one machine's and one version's.
  const bool isMixed = codecs.hasSeveralVersions() || distinct(run.datasets(), &Dataset::siteName).size() > 1;
  // A release that knows no bounds would take lossy rows for lossless ones, so it is not to find them.
  std::array<std::vector<std::reference_wrapper<const Row>>, 2> rows;
  for (const Row& row : run.rows) rows[row.isLossy()].emplace_back(row);
  std::string json = fmt::format(
      "{{\n  \"kind\": \"{}\",\n  \"format\": {},\n  \"packscope\": {},\n  \"created\": {},\n  \"machine\": "
      "{}",
      runKind, isMixed ? 2 : 1, toText(Json(run.packscopeVersion)), toText(Json(run.created)),
      toText(toJson(run.machine)));
  if (run.isUnfinished) json += ",\n  \"unfinished\": true";
  if (!run.shards.empty())
    addList(json, mostBytes, "shards", run.shards, [](const Shard& shard) { return toJson(shard); });
  addList(json, mostBytes, "datasets", run.datasets(), [](const DatasetPtr& one) { return withSite(*one); });
  addList(json, mostBytes, "codecs", codecs.all(), [](const CodecPtr& codec) { return toJson(*codec); });
  addList(json, mostBytes, "rows", rows[0], withWhatFits);
  if (!rows[1].empty()) addList(json, mostBytes, "lossy_rows", rows[1], withWhatFits);
  json += "\n}\n";
  if (json.size() > mostBytes) return std::nullopt;

  std::vector<std::string> lacks;
  if (crowdedOut)
    lacks.push_back(counted(crowdedOut, "row", "rows") +
                    " without each chunk's figures. Only the transfer model needs those.");
  if (detail.samplesInARow) lacks.emplace_back("none of the samples that were set aside.");
  if (thinned)
    lacks.push_back(fmt::format("only {} of the others in {}, whose speeds may move a little.",
                                *detail.samplesInARow, counted(thinned, "row", "rows")));
  return RunText{std::move(json), lacks.empty()
                                      ? ""
                                      : fmt::format("To stay small enough to open, the saved run has {}",
                                                    fmt::join(lacks, " It has "))};
}

}  // namespace

RunText toJsonText(const Run& run, size_t mostChunksInAll, uint64_t mostBytes) {
  for (const Detail& detail :
       {Detail{mostChunksInAll}, {0}, {0, SIZE_MAX}, {0, 21}, {0, 9}, {0, samplesForOk}}) {
    if (std::optional<RunText> text = textWith(detail, run, mostBytes)) return std::move(*text);
  }
  throw Error("the saved run would take more than {}, and no larger one can be opened",
              formatExactSize(mostBytes));
}

Run readRunFile(const std::filesystem::path& path) {
  Run run;
  readVersionedJson(path, largestRunFile, runFormat, [&](const Json& json) {
    if (json.value("kind", Json()) != runKind) throw Error("it is not a run that Packscope saved");
    run.machine = machineFromJson(memberAt(json, "machine"));
    run.created = textAt(json, "created");
    run.packscopeVersion = textAt(json, "packscope");
    SavedDatasets datasets;
    for (const Json& item : arrayAt(json, "datasets")) datasets.add(datasetWithSite(item));
    SavedCodecs codecs;
    for (const Json& item : arrayAt(json, "codecs"))
      codecs.add(std::make_shared<const CodecInfo>(codecFromJson(item)));
    run.isUnfinished = json.contains("unfinished");
    if (json.contains("shards")) {
      for (const Json& item : arrayAt(json, "shards")) run.shards.push_back(shardFromJson(item));
    }
    const auto add = [&](const Json& item) -> const Row& {
      Row& row = run.rows.emplace_back(rowFromJson(item, datasets.takeFor(item), specFromJson(item, codecs)));
      if (item.contains("place")) row.place = countAt(item, "place");
      return row;
    };
    for (const Json& item : arrayAt(json, "rows")) add(item);
    if (!json.contains("lossy_rows")) return;
    for (const Json& item : arrayAt(json, "lossy_rows")) {
      if (!add(item).bound) throw Error("it is damaged: a lossy row has no error_bound");
    }
  });
  return run;
}

}  // namespace packscope
