#include "core/datasets/trace.h"

#include <zstd.h>

#include <algorithm>
#include <cmath>

#include "core/base/csv_reader.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/datasets/dataset_builder.h"
#include "core/datasets/preview.h"
#include "core/datasets/sample.h"
#include "core/os/json_file.h"
#include "core/reading/cropping.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t largestPayload = uint64_t{1} << 50;

struct About {
  std::string title;
  std::string description;
  double wallSeconds = 0;
  std::string notRecorded;
};

// `record` writes counts by their names. Another recorder may write a list or a sentence.
std::string gapsInWords(const Json& gaps) {
  std::vector<std::string> parts;
  for (const auto& gap : gaps.items()) {
    const Json& value = gap.value();
    if (value.is_null() || value == 0 || value == false) continue;
    const std::string text = value.is_number_unsigned() ? formatCount(value.get<uint64_t>())
                             : value.is_string()        ? value.get<std::string>()
                                                        : toText(value);
    constexpr size_t longest = 200;
    parts.push_back(validUtf8((gaps.is_object() ? gap.key() + " (" + text + ')' : text).substr(0, longest)));
  }
  return firstFew(std::move(parts), "; ");
}

About readAbout(const fs::path& path) {
  About about;
  readVersionedJson(path, MiB, traceFormat, [&](const Json& json) {
    about.title = json.value("title", "");
    about.description = json.value("description", "");
    if (json.contains("unrecorded_wall_us")) about.wallSeconds = amountAt(json, "unrecorded_wall_us") / 1e6;
    if (json.contains("not_recorded")) about.notRecorded = gapsInWords(json["not_recorded"]);
  });
  return about;
}

CallKind parseKind(const CsvRecord& record) {
  const std::string name = lowercase(record.fields[1]);
  for (const CallKind kind :
       {CallKind::HostToDevice, CallKind::DeviceToHost, CallKind::Launch, CallKind::Sync}) {
    if (name == nameOf(kind)) return kind;
  }
  throw Error("line {}: the call '{}' is not h2d, d2h, launch or sync", record.line, record.fields[1]);
}

uint64_t parseCallBytes(const CsvRecord& record, CallKind kind) {
  const bool isCopy = kind == CallKind::HostToDevice || kind == CallKind::DeviceToHost;
  const std::string& field = record.fields[2];
  if (!isCopy && field.empty()) return 0;
  const auto bytes = record.amount(2);
  if (!bytes || *bytes != std::floor(*bytes) || *bytes > largestPayload) {
    throw Error("line {}: bytes is '{}', not a whole number without separators", record.line, field);
  }
  if (!isCopy && *bytes != 0) throw Error("line {}: a {} carries no bytes", record.line, nameOf(kind));
  return static_cast<uint64_t>(*bytes);
}

std::vector<Call> readCalls(const fs::path& path, double wallSeconds) {
  const std::string text = readFile(path, 256 * MiB);
  std::vector<Call> calls;
  double lastEndUs = 0;
  try {
    readCsv(text, {"end_us", "call", "bytes"}, [&](const CsvRecord& record) {
      if (calls.size() == mostCalls)
        throw Error("it has more than the limit of {} calls", formatCount(mostCalls));
      const auto endUs = record.amount(0);
      if (!endUs)
        throw Error("line {}: end_us is '{}', not a plain number of at least 0", record.line,
                    record.fields[0]);
      if (*endUs < lastEndUs)
        throw Error("line {}: end_us goes back in time; the rows must be in order", record.line);
      const CallKind kind = parseKind(record);
      calls.push_back({kind, parseCallBytes(record, kind), (*endUs - lastEndUs) / 1e6});
      lastEndUs = *endUs;
    });
  } catch (const Error& failure) {
    throw Error("{}: {}", path.string(), failure.what());
  }
  if (wallSeconds > 0 && lastEndUs > 0) {
    for (Call& call : calls) call.gapSeconds = call.gapSeconds / (lastEndUs / 1e6) * wallSeconds;
  }
  constexpr double longestGapSeconds = 9e9;  // A saved run holds it in nanoseconds.
  if (!std::ranges::all_of(calls, [](const Call& call) { return call.gapSeconds <= longestGapSeconds; }))
    throw Error("{}: the calls lie centuries apart; times are in microseconds", path.string());
  return calls;
}

void checkPayloadSize(const fs::path& path, uint64_t found, uint64_t expected) {
  if (found < expected) {
    throw Error("{}: the payload is cut short: it has {} bytes, but the calls copy {}", path.string(),
                formatCount(found), formatCount(expected));
  }
  if (found > expected) {
    throw Error("{}: the payload is longer than the {} bytes that the calls copy; calls.csv may be cut short",
                path.string(), formatCount(expected));
  }
}

// Returns how far it came in time, on its way to `end`.
uint64_t unpackPayload(const fs::path& path, uint64_t expected, uint64_t end, const Sample& sample,
                       DatasetBuilder& builder, const std::stop_token& stop, const TimeSlot& time) {
  const InputFile file(path);
  const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> decoder(ZSTD_createDCtx(), ZSTD_freeDCtx);
  std::vector<uint8_t> packed(ZSTD_DStreamInSize());
  std::vector<uint8_t> plain(ZSTD_DStreamOutSize());
  uint64_t found = 0;
  size_t frameLacks = 0;
  for (uint64_t offset = 0; offset < file.size() && found <= expected; offset += packed.size()) {
    if (stop.stop_requested()) throw Error("reading {} was stopped", path.string());
    packed.resize(std::min<uint64_t>(packed.size(), file.size() - offset));
    file.read(offset, packed);
    for (ZSTD_inBuffer input{packed.data(), packed.size(), 0}; input.pos < input.size && found <= expected;) {
      ZSTD_outBuffer output{plain.data(), plain.size(), 0};
      frameLacks = ZSTD_decompressStream(decoder.get(), &output, &input);
      if (ZSTD_isError(frameLacks))
        throw Error("{}: the payload is damaged: {}", path.string(), ZSTD_getErrorName(frameLacks));
      for (const Extent& part : sample.within({found, output.pos}))
        std::copy_n(&plain[part.offset - found], part.bytes, builder.append(part.bytes).begin());
      found += output.pos;
      if (end < expected && found >= end) return end;
      if (constexpr uint64_t tooMuchToWaitFor = 16 * MiB;
          builder.size() >= MiB && found + tooMuchToWaitFor < end && time.hasPassed())
        return found;
    }
  }
  checkPayloadSize(path, found, expected);
  if (frameLacks) throw Error("{}: the payload is cut short inside a zstd frame", path.string());
  return found;
}

// A sampled trace is the stretches of the timeline in which the sampled bytes were copied.
std::vector<Call> sampleCalls(const std::vector<Call>& calls, const Sample& sample, uint64_t end) {
  std::vector<Call> kept;
  uint64_t offset = 0;
  for (const Call& call : calls) {
    if (offset > end) break;
    const uint64_t bytes = call.bytes ? sample.bytesWithin({offset, std::min(call.bytes, end - offset)}) : 0;
    if (bytes) {
      kept.push_back({call.kind, bytes,
                      call.gapSeconds * (static_cast<double>(bytes) / static_cast<double>(call.bytes))});
    } else if (!call.bytes && sample.touches(offset)) {
      kept.push_back(call);
    }
    offset += call.bytes;
  }
  return kept;
}

// Of the payload: the copies that a stretch of `within` meets.
Extent copiesMeeting(const std::vector<Call>& calls, Extent within, const Region& stretch) {
  checkStretchMeets(stretch, within.bytes);
  Extent met{};
  uint64_t reached = 0;
  for (const Call& call : calls) {
    if (reached >= within.offset + std::min(stretch.endByte, within.bytes)) break;
    ((reached += call.bytes) <= within.offset + stretch.startByte ? met.offset : met.bytes) += call.bytes;
  }
  return met;
}

}  // namespace

bool looksLikeTrace(const fs::path& folder) {
  const auto has = [&](const char* name) {
    std::error_code ignored;
    return fs::exists(folder / name, ignored);
  };
  const bool hasPayload = has("payload.bin") || has("payload.bin.zst");
  return int{has("calls.csv")} + int{has("about.json")} + int{hasPayload} >= 2;
}

Dataset loadTrace(const fs::path& folder, uint64_t sampleBytes, const std::stop_token& stop,
                  const TimeSlot& time, const std::vector<Region>& regions) {
  const About about = readAbout(folder / "about.json");
  const std::vector<Call> calls = readCalls(folder / "calls.csv", about.wallSeconds);
  uint64_t totalBytes = 0;
  for (const Call& call : calls) {
    totalBytes += call.bytes;
    if (totalBytes > largestPayload)
      throw Error("{}: the calls copy more than any payload holds", folder.string());
  }

  Extent wanted{0, totalBytes};
  try {
    for (const Region& region : regions) wanted = copiesMeeting(calls, wanted, region);
  } catch (const Error& failure) {
    throw Error("{}: {}", folder.string(), failure.what());
  }

  Sample sample(wanted.bytes, sampleBytes);
  sample.moveBy(wanted.offset);
  DatasetBuilder builder(sample.bytes());
  const fs::path plain = folder / "payload.bin";
  const fs::path packed = folder / "payload.bin.zst";
  uint64_t reached = wanted.end();
  if (fs::exists(packed) && !fs::exists(plain)) {
    reached = unpackPayload(packed, totalBytes, wanted.end(), sample, builder, stop, time);
  } else {
    const InputFile file(plain);
    checkPayloadSize(plain, file.size(), totalBytes);
    for (const Extent& part : sample.within({0, totalBytes}))
      file.read(part.offset, builder.append(part.bytes));
  }
  if (totalBytes == 0) throw Error("the trace {} is empty: it has no copies", folder.string());

  std::vector<Call> sampled = sampleCalls(calls, sample, reached);
  std::vector<Message> messages;
  for (const Call& call : sampled) {
    if (call.bytes) messages.push_back({call.bytes});
  }
  Dataset dataset = builder.finish(std::move(messages), wanted.bytes);
  dataset.calls = std::move(sampled);
  if (reached < wanted.end())
    dataset.previewError =
        errorOfPart(static_cast<double>(reached - wanted.offset) / static_cast<double>(wanted.bytes));
  dataset.title = about.title;
  dataset.description = about.description;
  dataset.notRecorded = about.notRecorded;
  return dataset;
}

}  // namespace packscope
