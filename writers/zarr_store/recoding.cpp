#include "writers/zarr_store/recoding.h"

#include <algorithm>
#include <array>
#include <cfloat>

#include "writers/zarr_store/json_text.h"

namespace packscope::zarr {
namespace {

// As packscope.Tensor and packscope.TensorCodec take them.
Codec tensorOf(const ChunkCoding& coding) {
  Codec codec{tensorCodec, {{"level", coding.level}, {"checksum", true}}};
  const std::vector<double>& limits = coding.numbers.limits;
  if (limits.empty()) return codec;
  codec.settings["error"] = coding.numbers.errorBound;
  if (limits.size() > 2) codec.settings["fill"] = std::vector(limits.begin() + 2, limits.end());
  if (limits[0] > -DBL_MAX || limits[1] < DBL_MAX)
    codec.settings["valid"] = {std::clamp(limits[0], -DBL_MAX, DBL_MAX),
                               std::clamp(limits[1], -DBL_MAX, DBL_MAX)};
  return codec;
}

// A level only tells later writers what to do, so that of a faster encoder becomes one that theirs accept.
Codec compressorOf(const ChunkCoding& coding) {
  const int level = std::clamp(coding.level, 0, 9);
  if (coding.codec == "zlib" || coding.codec == "gzip") return {coding.codec, {{"level", level}}};
  if (coding.codec == "zstd") return {"zstd", {{"level", coding.level}}};
  if (coding.codec == "lz4") return {"lz4", {{"acceleration", 1}}};
  if (coding.codec == "bzip2") return {"bz2", {{"level", std::max(level, 1)}}};
  if (coding.codec == "xz")
    return {"lzma", {{"format", 1}, {"check", -1}, {"preset", level}, {"filters", nullptr}}};
  if (coding.codec == "tensor") return tensorOf(coding);
  if (coding.codec != "blosc") throw Error("Zarr has no codec {}", coding.codec);
  return {
      "blosc",
      {{"cname", coding.bloscCodec}, {"clevel", level}, {"shuffle", coding.bloscShuffle}, {"blocksize", 0}}};
}

std::vector<Codec> stepsOf(const Array& old, const ChunkCoding& coding) {
  std::vector<Codec> steps;
  if (coding.isShuffled) steps.push_back({"shuffle", {{"elementsize", old.elementBytes}}});
  if (!coding.codec.empty()) steps.push_back(compressorOf(coding));
  for (const Codec& codec : old.codecs) {
    if (codec.isChecksum()) steps.push_back({codec.name, JsonHeader::object()});
    if (codec.isChecksum() && codec.settings.contains("location"))
      steps.back().settings["location"] = codec.settings["location"];
  }
  return steps;
}

JsonMembers inFormat2(std::vector<Codec> steps, const Dimensions& chunk) {
  JsonHeader filters;
  JsonHeader compressor;
  for (Codec& step : steps) {
    step.settings["id"] = step.name;
    const bool isCompressor = &step == &steps.back() && step.name != "shuffle";
    (isCompressor ? compressor : filters.emplace_back()) = step.settings;
  }
  return {{"chunks", asciiJson(chunk)},
          {"order", R"("C")"},
          {"filters", asciiJson(filters)},
          {"compressor", asciiJson(compressor)}};
}

JsonHeader extension(const std::string& name, const JsonHeader& settings) {
  JsonHeader json{{"name", name}};
  if (name != "crc32c") json["configuration"] = settings;
  return json;
}

JsonHeader inFormat3(Codec step, uint64_t elementBytes) {
  JsonHeader& settings = step.settings;
  if (step.name == tensorCodec) return extension(tensorSerializer, settings);
  if (step.name == "zstd") settings["checksum"] = false;
  if (step.name == "blosc") {
    settings["shuffle"] = std::array{"noshuffle", "shuffle", "bitshuffle"}.at(settings["shuffle"]);
    settings["typesize"] = elementBytes;
  }
  const bool isStock = step.isStock(3) && textOf(settings, "location") != "start";
  return extension((isStock ? "" : "numcodecs.") + step.name, settings);
}

// The old one where the chunks fill it, and else about as many elements.
Dimensions shardFor(const Array& old, const Dimensions& chunk) {
  if (std::ranges::equal(old.shard, chunk, [](uint64_t whole, uint64_t part) { return whole % part == 0; }))
    return old.shard;
  const Dimensions ones(chunk.size(), 1);
  const uint64_t elements = boxOfCells(Box::whole(ones), old.shape, old.shard).count();
  const uint64_t chunkElements = arrayBytes(chunk, 1);
  Dimensions shard =
      joinedCells(cellsAcross(old.shape, chunk), ones, (elements + chunkElements / 2) / chunkElements);
  std::ranges::transform(shard, chunk, shard.begin(), std::multiplies());
  return shard;
}

}  // namespace

std::string recoded(const std::string& metadata, const Array& old, const ArrayLayout& layout) {
  const JsonHeader parsed = parseJsonObject(metadata, "its metadata");
  const std::vector<Codec> steps = stepsOf(old, layout.coding);
  const bool isFormat2 = memberOf(parsed, "zarr_format") == 2;
  const bool isTensor = layout.coding.codec == "tensor";
  // Its chunks are in the array's byte order in format 2, and little-endian in format 3.
  if (isTensor && old.isBigEndian && layout.coding.numbers.type.empty() != isFormat2)
    throw Error("tensor cannot keep its byte order; give it another codec");
  if (isFormat2) return withMembers(metadata, inFormat2(steps, layout.chunk));

  JsonHeader codecs = JsonHeader::array();
  if (!isTensor) codecs.push_back(extension("bytes", {{"endian", old.isBigEndian ? "big" : "little"}}));
  for (const Codec& step : steps) codecs.push_back(inFormat3(step, old.elementBytes));
  Dimensions perFile = layout.chunk;
  if (!old.shard.empty()) {
    JsonHeader sharding = parsed.at("codecs").front();
    sharding["configuration"].update({{"chunk_shape", layout.chunk}, {"codecs", codecs}});
    codecs = JsonHeader::array({sharding});
    perFile = shardFor(old, layout.chunk);
  }
  JsonMembers changes{{"chunk_grid", asciiJson(extension("regular", {{"chunk_shape", perFile}}))},
                      {"codecs", asciiJson(codecs)}};
  if (layout.errorBound > 0)
    changes["attributes"] = withErrorBound(membersOf(metadata)["attributes"], layout.errorBound);
  return withMembers(metadata, changes);
}

std::string withErrorBound(const std::string& attributes, double bound) {
  JsonHeader earlier = JsonHeader::parse(membersOf(attributes)[errorBoundAttribute], nullptr, false);
  if (earlier.is_number()) bound += earlier.get<double>();
  return withMembers(attributes, {{errorBoundAttribute, asciiJson(bound)}});
}

std::string paddingText(std::string_view element) {
  std::string text;
  if (element.find_first_not_of('\0') == element.npos) return text;
  for (const char byte : element) text += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  return text;
}

}  // namespace packscope::zarr
