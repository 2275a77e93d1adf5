#include "core/analysis/suited_specs.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/codecs/presets.h"

namespace packscope {
namespace {

// Each list has the most telling first, since several kinds take turns.
struct Rivals {
  std::string quick;
  std::string slower;
  std::string steps{};
  uint32_t elementTypes = 0;  // A codec that models others is left out.
};

// Every point has to come at once, so no kind has more than two that compress only a few MB/s.
const Rivals ofAllData{"lz4,snappy,zstd:1,zstd:3,tensor", "zlib:6,xz:6"};

// `width` is empty where the items' types give it.
Rivals ofNumbers(const std::string& width, const std::string& numericCodecs) {
  return {fmt::format("shuffle{0}+zstd:1,shuffle{0}+lz4,bitshuffle{0}+lz4,shuffle{0}+zstd:3", width),
          fmt::format(
              "tensor:2,shuffle{0}+xz:1,{1},shuffle{0}+zlib:4,shuffle{0}+zstd:9,bitshuffle{0}+zstd:3,zstd:9",
              width, numericCodecs),
          "shuffle" + width};
}

Rivals rivalsFor(DataKinds::Kind kind, uint32_t elementTypes) {
  switch (kind) {
    case DataKinds::SmallMessages:
      return {"dict+zstd:3,stream+zstd:3,dict+lz4,stream+lz4,dict+zstd:1,stream+zstd:1,stream+zlib:6",
              "dict+zstd:9,stream+zstd:9,dict+zlib:6,stream+brotli:5,dict+zstd:19,dict+lz4hc:9,stream+xz:1,"
              "brotli:5",
              "dict,stream"};
    case DataKinds::Arrays:
      // Single bytes have nothing to shuffle.
      if (elementTypes == 1U << PACKSCOPE_INT8)
        return {
            "rans,bitshuffle+lz4,delta+zstd:1,zstd:-5",
            "tensor:2,blosc:5:inner=zstd:shuffle=bit,aec,lerc,rice,bitshuffle+zstd:3,zstd:9,brotli:5,bzip2:9",
            "delta"};
      return ofNumbers(
          "",
          "blosc:5:inner=lz4,blosc2:5:bytedelta=on:coder=zstd,fpzip,aec,zfp,blosc:5:inner=zstd,rans,rice");
    case DataKinds::Pictures:
      return {"delta+zstd:1,jpegls,jxl:1,qoi,delta+lz4",
              "tensor:2,png:6,jxl:3,webp:1,jpeg2000,htj2k,tiff:mode=differences,delta+zstd:9,jxl:5", "delta"};
    case DataKinds::Sound:
      return {"flac:0,wavpack:1,rice,shuffle+zstd:1,shuffle+lz4",
              "tensor:2,flac:5,wavpack:2,flac:8,wavpack:4,aec,delta+zstd:9,shuffle+zstd:9,bzip2:9",
              "shuffle,delta"};
    case DataKinds::Trace:
      // Copies have no type, and a program sends floats of two sizes, pictures, and the same buffer again.
      return {
          "shuffle4+zstd:1,shuffle2+zstd:1,shuffle4+lz4,shuffle2+lz4,zstd:-5,prev+zstd:1,delta3+zstd:1",
          "tensor:2,shuffle4+zstd:9,shuffle2+zstd:9,blosc:5:inner=lz4,rans:stripe=4,bitshuffle4+lz4,zstd:9,"
          "lz4hc:9,zlib:1",
          "shuffle2,shuffle4,delta3"};
    default:
      return {
          "zstd:-5,brotli:1,zlib:1,igzip:1",
          "zstd:19,zstd:9,brotli:5,bzip2:9,libdeflate:6,lz4hc:9,xz:1,zstd:6,zstd:12,zstd:-1,lz4hc:3,bzip3"};
  }
}

std::vector<Rivals> rivalsFor(const DataKinds& kinds) {
  std::vector<Rivals> all;
  for (const auto& [kind, elementTypes] : kinds.elementTypes) {
    if (kind == DataKinds::UntypedNumbers) continue;
    all.push_back(rivalsFor(kind, elementTypes));
    if (kind != DataKinds::Trace) all.back().elementTypes = elementTypes & ~(1U << PACKSCOPE_UNTYPED);
  }
  for (const unsigned width : kinds.numberBytes) {
    all.push_back(
        ofNumbers(std::to_string(width),
                  fmt::format("blosc:5:element={0}:inner=lz4,blosc2:5:bytedelta=on:coder=zstd:element={0},"
                              "rans:stripe={0},blosc:5:element={0}:inner=zstd",
                              width)));
  }
  if (all.empty()) all.push_back(rivalsFor(DataKinds::Text, 0));
  return all;
}

std::vector<std::string> availableOf(const Rivals& rivals, SpecsFor purpose, const Catalog& catalog) {
  std::vector<std::string> texts = split(rivals.quick, ',');
  // In turn with the quick ones, so that a list that is cut short has some of each.
  for (size_t place = 1; const std::string& text : split(rivals.slower, ',')) {
    if (purpose == SpecsFor::Chart) texts.insert(texts.begin() + std::min(place, texts.size()), text);
    place += 2;
  }
  std::erase_if(texts, [&](const std::string& text) {
    const std::string withSteps = text.substr(0, text.find(':'));
    const CodecPtr codec = catalog.find(withSteps.substr(withSteps.rfind('+') + 1));
    return !codec || !codec->available() ||
           (codec->elementTypes && rivals.elementTypes && !(codec->elementTypes & rivals.elementTypes));
  });
  return texts;
}

}  // namespace

std::vector<Spec> suitedSpecs(const DataKinds& kinds, const Catalog& catalog, SpecsFor purpose,
                              bool withinBounds) {
  std::vector<std::string> texts = availableOf(ofAllData, purpose, catalog);
  std::vector<std::vector<std::string>> lists;
  if (kinds.hasBase) {
    lists.push_back(availableOf(
        {"prev+zstd:1,prev+lz4,prev+shuffle+zstd:1,prev+tensor", "prev+shuffle+zstd:9"}, purpose, catalog));
  }
  for (const Rivals& rivals : rivalsFor(kinds)) lists.push_back(availableOf(rivals, purpose, catalog));

  // However many kinds there are, each gets enough turns to show its best.
  const size_t most = purpose == SpecsFor::Link ? 12 : 24;
  const size_t leastTurns = purpose == SpecsFor::Link ? 2 : 4;
  for (size_t turn = 0; turn < leastTurns || (turn < most && texts.size() < most); ++turn) {
    for (const std::vector<std::string>& list : lists) {
      if (turn < list.size() && std::ranges::count(texts, list[turn]) == 0) texts.push_back(list[turn]);
    }
  }

  if (withinBounds && kinds.hasFloats) {
    for (const Spec& spec : boundedSpecs(catalog)) texts.push_back(spec.text);
    std::ranges::move(availableOf({"round+shuffle+zstd:3", "round+shuffle+zlib:4"}, purpose, catalog),
                      std::back_inserter(texts));
  }
  std::vector<Spec> specs = parseSpecs(fmt::format("{}", fmt::join(texts, ",")), catalog);
  std::ranges::stable_sort(specs, {}, [](const Spec& spec) {
    return std::tuple(spec.steps.text(), spec.codec->marker, spec.level);
  });
  return specs;
}

std::vector<Steps> suitedSteps(const DataKinds& kinds) {
  std::vector<Steps> all;
  for (const Rivals& rivals : rivalsFor(kinds)) {
    for (const std::string& text : split(rivals.steps, ',')) {
      if (const Steps steps = Steps::parse(text); !steps.isEmpty() && std::ranges::count(all, steps) == 0)
        all.push_back(steps);
    }
  }
  return all;
}

}  // namespace packscope
