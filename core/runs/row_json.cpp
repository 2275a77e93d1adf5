#include "core/runs/row_json.h"

#include <cmath>

#include "core/results/row_dimensions.h"

namespace packscope {

static void listFields(JsonFields& fields, Timing& timing) {
  fields("compress_s", timing.compress);
  fields("decompress_s", timing.decompress);
  for (const double seconds : {timing.compress, timing.decompress})
    fields.check(seconds >= 1e-12 && seconds <= 1e9, "a pass cannot take {} s", seconds);
}

static void listFields(JsonFields& fields, TimingSample& sample) {
  listFields(fields, static_cast<Timing&>(sample));
  if (fields.has("pace", sample.pace.clockSeconds > 0)) {
    fields.as(
        "pace", sample.pace,
        [](const Pace& pace) {
          return std::array{pace.clockSeconds, pace.crowding, pace.lostShare};
        },
        [&](const std::array<double, 3>& pace) {
          for (const double value : pace)
            fields.check(value == 0 || (value > 1e-30 && value < 1e6), "a sample's pace is out of range");
          return Pace{pace[0], pace[1], pace[2]};
        });
  }
  fields.optional("copy_s", sample.pace.copySeconds);
  fields.check(
      sample.pace.copySeconds == 0 || (sample.pace.copySeconds > 1e-12 && sample.pace.copySeconds < 1e6),
      "a sample's copy_s is out of range");
  fields.optional("beside_packscope", sample.pace.isBesidePackscope);
}

static void listFields(JsonFields& fields, Samples& samples) {
  fields("samples", samples.counted);
  fields.optional("set_aside", samples.setAside);
  fields.optional("calm_crowding", samples.calmCrowding);
}

namespace {

Status parseStatus(const std::string& name) {
  for (const Status status : {Status::Provisional, Status::Ok, Status::Unsupported, Status::Failed,
                              Status::Timeout, Status::Cancelled, Status::Estimated}) {
    if (nameOf(status) == name) return status;
  }
  throw UsageError("'{}' is not a status", name);
}

void listError(JsonFields fields, Row& row) {
  fields("max", row.distortion.maxError);
  fields("max_share", row.distortion.maxShare);
  fields("squared_shares", row.distortion.squaredShares);
  fields("values", row.distortion.values);
  if (!fields.has("item", row.worst.bound > 0)) return;
  fields("item", row.worst.item);
  fields("unit", row.worst.unit);
  fields("bound", row.worst.bound);
}

void listChunks(JsonFields& fields, Row& row) {
  using Stored = std::array<uint64_t, 3>;
  std::vector<ChunkCost> chunks = row.chunks ? *row.chunks : std::vector<ChunkCost>();
  fields.eachAs(
      "chunks", chunks,
      [](const ChunkCost& cost) {
        const auto nanoseconds = [](double seconds) {
          return static_cast<uint64_t>(std::llround(seconds * 1e9));
        };
        return Stored{cost.compressedBytes, nanoseconds(cost.compressSeconds),
                      nanoseconds(cost.decompressSeconds)};
      },
      [](const Stored& cost) {
        return ChunkCost{cost[0], static_cast<float>(cost[1]) * 1e-9F, static_cast<float>(cost[2]) * 1e-9F};
      });
  if (!fields.isReading()) return;
  fields.check(chunks.size() == countChunks(row.dataset->messages, row.chunkBytes),
               "a row's chunks do not fit its dataset");
  row.chunks = std::make_shared<const std::vector<ChunkCost>>(std::move(chunks));
}

}  // namespace

void listFields(JsonFields& fields, Row& row) {
  for (const RowDimension& dimension : rowDimensions()) dimension.store(fields, row);
  fields.as(
      "status", row.status,
      [](Status status) {
        return std::string(nameOf(status == Status::Pending ? Status::Cancelled : status));
      },
      parseStatus);
  fields("problem", row.problem);
  fields.optional("imported", row.isImported);
  if (!isMeasured(row.status)) return;

  constexpr std::time_t lastYearOfFourDigits = 253'402'300'799;
  fields.optional("surveyed_at", row.surveyedAt);
  if (fields.isReading()) row.surveyedAt = std::clamp<std::time_t>(row.surveyedAt, 0, lastYearOfFourDigits);
  fields("compressed_bytes", row.compressedBytes);
  fields.check(row.compressedBytes > 0, "compressed_bytes is 0");
  fields("peak_memory_bytes", row.peakMemoryBytes);
  fields("survey", row.survey);
  listFields(fields, row.samples);
  if (fields.has("pairs", row.pairs.taken() > 0)) {
    JsonFields pairs = fields.within("pairs");
    pairs("baseline", row.baseline);
    listFields(pairs, row.pairs);
    pairs.optional("with_twin", row.isPairedWithTwin);
  }
  if (fields.has("contexts_at_once", row.contexts)) fields("contexts_at_once", row.contextsAtOnce);
  fields.check(row.contextsAtOnce >= 1 && row.contextsAtOnce <= mostThreads, "a row cannot have {} contexts",
               row.contextsAtOnce);
  if (row.status == Status::Estimated) {
    fields("excerpt_bytes", row.excerptBytes);
    fields("size_interval", row.sizeInterval);
  }
  fields.optional("setup_bytes", row.setup.bytes);
  fields.optional("training_s", row.setup.trainingSeconds);
  if (row.isLossy()) listError(fields.within("error"), row);
  if (fields.has("chunks", row.chunks != nullptr)) listChunks(fields, row);
}

}  // namespace packscope
