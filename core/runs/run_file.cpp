#include "core/runs/run_file.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/codecs/codec_json.h"
#include "core/os/json_file.h"
#include "core/runs/dataset_json.h"

namespace packscope {
namespace {

constexpr uint64_t largestRunFile = 512 * MiB;
constexpr size_t mostChunksInARow = 16384;

Json toJson(const Timing& timing) {
  return {{"compress_s", timing.compress}, {"decompress_s", timing.decompress}};
}

Timing timingFromJson(const Json& json) {
  const Timing timing{amountAt(json, "compress_s"), amountAt(json, "decompress_s")};
  for (const double seconds : {timing.compress, timing.decompress}) {
    if (seconds < 1e-12 || seconds > 1e9) throw Error("it is damaged: a pass cannot take {} s", seconds);
  }
  return timing;
}

Json toJson(const std::vector<TimingSample>& samples) {
  Json list = Json::array();
  for (const TimingSample& sample : samples) {
    Json& json = list.emplace_back(toJson(Timing(sample)));
    const Pace& pace = sample.pace;
    if (pace.clockSeconds > 0) json["pace"] = {pace.clockSeconds, pace.crowding, pace.lostShare};
    if (pace.isBesidePackscope) json["beside_packscope"] = true;
  }
  return list;
}

std::vector<TimingSample> samplesAt(const Json& object, const char* key) {
  std::vector<TimingSample> samples;
  for (const Json& json : arrayAt(object, key)) {
    const auto pace =
        json.contains("pace") ? valueAt<std::array<double, 3>>(json, "pace") : std::array<double, 3>{};
    if (std::ranges::any_of(pace, [](double value) { return value != 0 && !(value > 1e-30 && value < 1e6); }))
      throw Error("it is damaged: a sample's pace is out of range");
    samples.push_back({timingFromJson(json), {pace[0], pace[1], pace[2], json.contains("beside_packscope")}});
  }
  return samples;
}

void addSamples(Json& json, const Samples& samples) {
  json["samples"] = toJson(samples.counted);
  if (!samples.setAside.empty()) json["set_aside"] = toJson(samples.setAside);
  if (samples.calmCrowding > 0) json["calm_crowding"] = samples.calmCrowding;
}

Samples samplesFromJson(const Json& json) {
  return {samplesAt(json, "samples"),
          json.contains("set_aside") ? samplesAt(json, "set_aside") : std::vector<TimingSample>(),
          amountOrZeroAt(json, "calm_crowding")};
}

Json toJson(const std::vector<ChunkCost>& chunks) {
  Json json = Json::array();
  for (const ChunkCost& cost : chunks) {
    json.push_back({cost.compressedBytes, std::llround(cost.compressSeconds * 1e9),
                    std::llround(cost.decompressSeconds * 1e9)});
  }
  return json;
}

std::vector<ChunkCost> chunksFromJson(const Json& json, const Row& row) {
  if (json.size() != countChunks(row.dataset->messages, row.chunkBytes))
    throw Error("it is damaged: a row's chunks do not fit its dataset");
  std::vector<ChunkCost> chunks;
  for (const Json& chunk : json) {
    const auto [bytes, compressNs, decompressNs] = countsOf<3>(chunk);
    chunks.push_back(
        {bytes, static_cast<float>(compressNs) * 1e-9F, static_cast<float>(decompressNs) * 1e-9F});
  }
  return chunks;
}

Json toJson(const Row& row) {
  Json json{{"dataset", row.dataset->name},
            {"spec", row.spec.text},
            {"codec", row.spec.codec->name},
            {"level", row.spec.level},
            {"values", row.spec.values},
            {"chunk_bytes", row.chunkBytes},
            {"status", nameOf(row.status == Status::Pending ? Status::Cancelled : row.status)},
            {"problem", row.problem}};
  if (!row.dataset->cutting.isWhole()) json["cutting"] = row.dataset->cutting.text();
  if (row.contexts) json["contexts"] = row.contexts;
  if (row.bound) json["error_bound"] = row.bound.text();
  if (row.isImported) json["imported"] = true;
  if (!isMeasured(row.status)) return json;
  if (row.surveyedAt) json["surveyed_at"] = row.surveyedAt;
  json["compressed_bytes"] = row.compressedBytes;
  json["peak_memory_bytes"] = row.peakMemoryBytes;
  json["survey"] = toJson(row.survey);
  addSamples(json, row.samples);
  if (row.pairs.taken() > 0) addSamples(json["pairs"] = {{"baseline", row.baseline}}, row.pairs);
  if (row.isPairedWithTwin) json["pairs"]["with_twin"] = true;
  if (row.contexts) json["contexts_at_once"] = row.contextsAtOnce;
  if (row.setup.bytes) json["setup_bytes"] = row.setup.bytes;
  if (row.setup.trainingSeconds > 0) json["training_s"] = row.setup.trainingSeconds;
  if (const auto& [maxError, maxShare, squaredShares, values] = row.distortion; row.bound) {
    json["error"] = {
        {"max", maxError}, {"max_share", maxShare}, {"squared_shares", squaredShares}, {"values", values}};
  }
  return json;
}

Status parseStatus(const std::string& name) {
  for (const Status status : {Status::Provisional, Status::Ok, Status::Unsupported, Status::Failed,
                              Status::Timeout, Status::Cancelled}) {
    if (nameOf(status) == name) return status;
  }
  throw Error("it is damaged: '{}' is not a status", name);
}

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
    std::vector<DatasetPtr>& namesakes = byCutting_[dataset.cutting.text()][dataset.name];
    if (!namesakes.empty()) dataset.name += fmt::format(" ({})", namesakes.size() + 1);
    namesakes.push_back(std::make_shared<const Dataset>(std::move(dataset)));
  }

  DatasetPtr takeFor(const Json& row) {
    const std::vector<DatasetPtr>& namesakes =
        lookUp(byCutting_[row.contains("cutting") ? textAt(row, "cutting") : ""], row, "dataset");
    if (namesakes.size() == 1) return namesakes[0];
    return namesakes[taken_[{textAt(row, "dataset"), textAt(row, "spec"), countAt(row, "chunk_bytes")}]++ %
                     namesakes.size()];
  }

 private:
  std::map<std::string, std::map<std::string, std::vector<DatasetPtr>>> byCutting_;  // And then by name.
  std::map<std::tuple<std::string, std::string, uint64_t>, size_t> taken_;
};

unsigned contextsAt(const Json& row, const char* key, unsigned least) {
  const uint64_t count = row.contains(key) ? countAt(row, key) : least;
  if (count < least || count > mostThreads)
    throw Error("it is damaged: a row cannot have {} contexts", count);
  return static_cast<unsigned>(count);
}

ErrorBound boundOf(const Json& row) try {
  return row.contains("error_bound") ? ErrorBound::parse(textAt(row, "error_bound")) : ErrorBound();
} catch (const UsageError& wrong) {
  throw Error("it is damaged: {}", wrong.what());
}

Row rowFromJson(const Json& json, DatasetPtr dataset, const std::map<std::string, CodecPtr>& codecs) {
  Row row{{std::move(dataset),
           {textAt(json, "spec"), lookUp(codecs, json, "codec"), valueAt<int>(json, "level"),
            valueAt<std::vector<int64_t>>(json, "values")},
           countAt(json, "chunk_bytes"),
           contextsAt(json, "contexts", 0),
           boundOf(json)},
          parseStatus(textAt(json, "status")),
          textAt(json, "problem")};
  try {
    const std::string& text = row.spec.text;
    if (const size_t length = text.size() - row.spec.textWithoutSteps().size())
      row.spec.steps = Steps::parse(text.substr(0, length - 1));
  } catch (const UsageError& wrong) {
    throw Error("it is damaged: {}", wrong.what());
  }
  if (row.spec.values.size() != row.spec.codec->parameters.size())
    throw Error("it is damaged: a row's values do not fit its codec");
  row.isImported = json.contains("imported") && valueAt<bool>(json, "imported");
  if (!isMeasured(row.status)) return row;
  constexpr uint64_t lastYearOfFourDigits = 253'402'300'799;
  if (json.contains("surveyed_at"))
    row.surveyedAt = static_cast<std::time_t>(std::min(countAt(json, "surveyed_at"), lastYearOfFourDigits));
  row.compressedBytes = countAt(json, "compressed_bytes");
  if (row.compressedBytes == 0) throw Error("it is damaged: compressed_bytes is 0");
  row.peakMemoryBytes = countAt(json, "peak_memory_bytes");
  row.survey = timingFromJson(memberAt(json, "survey"));
  row.samples = samplesFromJson(json);
  row.contextsAtOnce = contextsAt(json, "contexts_at_once", 1);
  row.setup = {json.contains("setup_bytes") ? countAt(json, "setup_bytes") : 0,
               amountOrZeroAt(json, "training_s")};
  if (row.bound) {
    const Json& error = memberAt(json, "error");
    row.distortion = {amountAt(error, "max"), amountAt(error, "max_share"), amountAt(error, "squared_shares"),
                      countAt(error, "values")};
  }
  if (json.contains("pairs")) {
    row.baseline = textAt(json["pairs"], "baseline");
    row.pairs = samplesFromJson(json["pairs"]);
    row.isPairedWithTwin = json["pairs"].contains("with_twin");
  }
  if (json.contains("chunks"))
    row.chunks = std::make_shared<const std::vector<ChunkCost>>(chunksFromJson(arrayAt(json, "chunks"), row));
  return row;
}

// One item a line: short enough to read and to compare, unlike either extreme.
template <class Items, class Convert>
std::string listText(const char* key, const Items& items, Convert convert) {
  std::string text = fmt::format("  \"{}\": [", key);
  for (const auto& item : items) text += (text.back() == '[' ? "\n    " : ",\n    ") + toText(convert(item));
  return text + "\n  ]";
}

}  // namespace

RunText toJsonText(const Run& run, size_t mostChunksInAll) {
  size_t chunksKept = 0;
  size_t crowdedOut = 0;
  const auto withChunksThatFit = [&](const Row& row) {
    Json json = toJson(row);
    if (!row.chunks || row.chunks->size() > mostChunksInARow) return json;
    if (chunksKept + row.chunks->size() > mostChunksInAll) {
      ++crowdedOut;
    } else {
      chunksKept += row.chunks->size();
      json["chunks"] = toJson(*row.chunks);
    }
    return json;
  };
  const Json machine{{"cpu", run.machine.cpu},
                     {"cores", run.machine.cores},
                     {"memory_bytes", run.machine.memoryBytes},
                     {"system", run.machine.system}};
  // A release that knows no bounds would take lossy rows for lossless ones, so it is not to find them.
  std::array<std::vector<std::reference_wrapper<const Row>>, 2> rows;
  for (const Row& row : run.rows) rows[row.isLossy()].emplace_back(row);
  std::string rowsText = listText("rows", rows[0], withChunksThatFit);
  if (!rows[1].empty()) rowsText += ",\n" + listText("lossy_rows", rows[1], withChunksThatFit);
  RunText text;
  text.json = fmt::format(
      "{{\n  \"kind\": \"{}\",\n  \"format\": {},\n  \"packscope\": {},\n  \"created\": {},\n  \"machine\": "
      "{},\n{},\n{},\n{}\n}}\n",
      runKind, runFormat, toText(Json(run.packscopeVersion)), toText(Json(run.created)), toText(machine),
      listText("datasets", run.datasets(), [](const DatasetPtr& dataset) { return toJson(*dataset); }),
      listText("codecs", codecsOf(run.rows), [](const CodecPtr& codec) { return toJson(*codec); }), rowsText);
  if (text.json.size() > largestRunFile && chunksKept > 0) return toJsonText(run, 0);
  checkCanBeOpened(text.json, largestRunFile, "the saved run");
  if (crowdedOut) {
    text.notice = fmt::format(
        "To stay small enough to open, the saved run has {} without each chunk's figures. Only the transfer "
        "model needs those.",
        counted(crowdedOut, "row", "rows"));
  }
  return text;
}

Run readRunFile(const std::filesystem::path& path) {
  Run run;
  readVersionedJson(path, largestRunFile, runFormat, [&](const Json& json) {
    if (json.value("kind", Json()) != runKind) throw Error("it is not a run that Packscope saved");
    const Json& machine = memberAt(json, "machine");
    run.machine = {textAt(machine, "cpu"), valueAt<unsigned>(machine, "cores"),
                   countAt(machine, "memory_bytes"), textAt(machine, "system")};
    run.created = textAt(json, "created");
    run.packscopeVersion = textAt(json, "packscope");
    SavedDatasets datasets;
    for (const Json& item : arrayAt(json, "datasets")) datasets.add(datasetFromJson(item));
    std::map<std::string, CodecPtr> codecs;
    for (const Json& item : arrayAt(json, "codecs"))
      codecs[textAt(item, "name")] = std::make_shared<const CodecInfo>(codecFromJson(item));
    for (const Json& item : arrayAt(json, "rows"))
      run.rows.push_back(rowFromJson(item, datasets.takeFor(item), codecs));
    if (!json.contains("lossy_rows")) return;
    for (const Json& item : arrayAt(json, "lossy_rows")) {
      if (!run.rows.emplace_back(rowFromJson(item, datasets.takeFor(item), codecs)).bound)
        throw Error("it is damaged: a lossy row has no error_bound");
    }
  });
  return run;
}

}  // namespace packscope
