#include "core/runs/row_json.h"

#include <cmath>

#include "core/runs/dataset_json.h"

namespace packscope {
namespace {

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

Status parseStatus(const std::string& name) {
  for (const Status status : {Status::Provisional, Status::Ok, Status::Unsupported, Status::Failed,
                              Status::Timeout, Status::Cancelled}) {
    if (nameOf(status) == name) return status;
  }
  throw Error("it is damaged: '{}' is not a status", name);
}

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

}  // namespace

Json toJson(const Machine& machine) {
  Json json{{"cpu", machine.cpu},
            {"cores", machine.cores},
            {"memory_bytes", machine.memoryBytes},
            {"system", machine.system}};
  if (!machine.cpuModel.empty()) json["cpu_model"] = machine.cpuModel;
  return json;
}

Machine machineFromJson(const Json& json) {
  return {textAt(json, "cpu"), valueAt<unsigned>(json, "cores"), countAt(json, "memory_bytes"),
          textAt(json, "system"), json.contains("cpu_model") ? textAt(json, "cpu_model") : ""};
}

void addRow(Json& json, const Row& row, bool withChunks) {
  json["chunk_bytes"] = row.chunkBytes;
  json["status"] = nameOf(row.status == Status::Pending ? Status::Cancelled : row.status);
  json["problem"] = row.problem;
  if (row.contexts) json["contexts"] = row.contexts;
  if (row.bound) json["error_bound"] = row.bound.text();
  if (row.isImported) json["imported"] = true;
  if (!isMeasured(row.status)) return;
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
  if (const Distortion& moved = row.distortion; row.bound) {
    json["error"] = {{"max", moved.maxError},
                     {"max_share", moved.maxShare},
                     {"squared_shares", moved.squaredShares},
                     {"values", moved.values}};
    if (row.worst.bound > 0)
      json["error"].update({{"item", row.worst.item}, {"unit", row.worst.unit}, {"bound", row.worst.bound}});
  }
  if (withChunks && row.chunks) json["chunks"] = toJson(*row.chunks);
}

Row rowFromJson(const Json& json, DatasetPtr dataset, Spec spec) {
  Row row{{std::move(dataset), std::move(spec), countAt(json, "chunk_bytes"), contextsAt(json, "contexts", 0),
           boundOf(json)},
          parseStatus(textAt(json, "status")),
          textAt(json, "problem")};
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
    if (error.contains("item"))
      row.worst = {textAt(error, "item"), textAt(error, "unit"), amountAt(error, "bound")};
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

}  // namespace packscope
