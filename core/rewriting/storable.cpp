#include "core/rewriting/storable.h"

#include <fmt/ranges.h>

#include <cstring>

#include "core/base/text.h"
#include "core/codecs/filter.h"
#include "core/items/element_type.h"
#include "core/worker/installed_codecs.h"

namespace packscope {
namespace {

// For each dialect in turn: 's' if stock libraries have it, 'p' if it takes a plug-in, or '-'.
struct StoredCodec {
  std::string_view name;
  std::string_view support;
  std::vector<std::string_view> parameters{};  // That a file can record, or that its readers need not know.
};

const std::vector<StoredCodec> storedCodecs{{"memcpy", "ssss"},
                                            {"zlib", "ssss", {"format"}},
                                            {"libdeflate", "ssss", {"format", "noise"}},
                                            {"zstd", "ppss", {"strategy"}},
                                            {"lz4", "ppsp", {"acceleration"}},
                                            {"lzf", "p---"},
                                            {"bzip2", "ppsp"},
                                            {"xz", "--sp", {"extreme", "checksum"}},
                                            {"blosc", "ppss", {"inner", "shuffle"}},
                                            {"tensor", "pppp", {"checksum", "rewritable"}}};

const Catalog& storableCatalog() {
  static const Catalog catalog = [] {
    std::vector<std::string> names(storedCodecs.size());
    std::ranges::transform(storedCodecs, names.begin(), &StoredCodec::name);
    return installedCodecsAmong(names);
  }();
  return catalog;
}

Spec specOf(const std::string& text) { return parseSpecs(text, storableCatalog()).at(0); }

bool isInstalled(std::string_view codec) {
  const CodecPtr found = storableCatalog().find(codec);
  return found && found->available();
}

std::string settingOf(const Spec& spec, std::string_view name) {
  const auto& all = spec.codec->parameters;
  const auto found = std::ranges::find(all, name, &Parameter::name);
  return found->spell(spec.values[found - all.begin()]);
}

const StoredCodec& checkedEntryOf(const Spec& spec, Dialect dialect) {
  const auto isThere = [&](const StoredCodec& codec) {
    return codec.support[static_cast<int>(dialect)] != '-';
  };
  const StoredCodec& entry = *std::ranges::find(storedCodecs, spec.codec->name, &StoredCodec::name);
  if (!isThere(entry)) {
    std::vector<std::string_view> names;
    for (const StoredCodec& codec : storedCodecs) {
      if (isThere(codec)) names.push_back(codec.name);
    }
    throw UsageError("{} cannot store {}, but {}", titleOf(dialect), entry.name, fmt::join(names, ", "));
  }
  for (size_t i = 0; i < spec.values.size(); ++i) {
    const Parameter& parameter = spec.codec->parameters[i];
    if (spec.values[i] != parameter.byDefault && std::ranges::count(entry.parameters, parameter.name) == 0)
      throw UsageError("{} cannot store {} with its own {}", titleOf(dialect), entry.name, parameter.name);
  }
  if (Steps{spec.steps.rounds, false, false, spec.steps.filter} != spec.steps ||
      !(spec.steps.filter.empty() || spec.steps.filter.starts_with("shuffle")))
    throw UsageError("{} cannot store {}: its steps are round+ and shuffle+", titleOf(dialect), spec.text);
  return entry;
}

// Every reader inflates with zlib, whoever deflated.
void setDeflate(Storable& made, const Spec& spec, Dialect dialect) {
  const bool isGzip =
      dialect == Dialect::Zarr3 || (dialect == Dialect::Zarr2 && settingOf(spec, "format") == "gzip");
  const std::string format = made.coding.codec = isGzip ? "gzip" : "zlib";
  made.coding.level = std::min(spec.level, 9);
  made.encoder = made.decoder = coderFor(specOf(fmt::format("zlib:{}:format={}", made.coding.level, format)));
  if (isInstalled("libdeflate"))
    made.encoder = coderFor(specOf(fmt::format("libdeflate:{}:format={}:noise=store", spec.level, format)));
}

// Zarr 2 takes what a codec restores for the array's bytes, so there big-endian numbers have no type.
CodedNumbers numbersOf(const SourceArray& array, Dialect dialect) {
  const Item& item = array.item;
  CodedNumbers numbers{item.type, 1, array.written.swappedWordBytes > 1};
  if (item.type == untyped || (numbers.isBigEndian && dialect == Dialect::Zarr2)) return {};
  if (item.type.starts_with("complex"))
    return {typeOfKind('f', item.elementBytes / 2), 2, numbers.isBigEndian};
  if (std::ranges::count(plainTypes(), item.type) == 0)  // Booleans, dates and durations.
    numbers.type = typeOfKind(item.elementBytes == 1 ? 'u' : 'i', item.elementBytes);
  numbers.hasFill = item.fill.size() == item.elementBytes;
  if (numbers.hasFill) std::memcpy(&numbers.fill, item.fill.data(), item.fill.size());
  return numbers;
}

// In a file it always has its checksum, and a bound has to outlast the rewriting of a chunk.
Storable tensorFor(const Spec& spec, Dialect dialect, const SourceArray& array, bool isLossy) {
  if (!spec.steps.filter.empty())
    throw UsageError("'{}': tensor has to see the numbers as they are", spec.text);
  const std::string plain = spec.codec->specAt(spec.level);
  const CodedNumbers numbers = numbersOf(array, dialect);
  const bool keepsBound = isLossy && spec.takesBound() && !spec.steps.rounds && !numbers.type.empty();
  const bool rounds = isLossy && !keepsBound;
  const CoderSetup coder = coderFor(specOf(plain + ":checksum=on:rewritable=on"));
  return {.spec = (rounds ? "round+" : "") + plain,
          .coding = {.codec = "tensor", .level = spec.level, .numbers = numbers},
          .encoder = coder,
          .decoder = coder,
          .rounds = rounds,
          .keepsBound = keepsBound,
          .isStock = false};
}

}  // namespace

std::string_view titleOf(Dialect dialect) {
  return std::array{"HDF5", "netCDF", "Zarr 2", "Zarr 3"}.at(static_cast<size_t>(dialect));
}

std::vector<std::string> specsIn(const std::vector<std::string>& lists) {
  std::vector<std::string> texts;
  for (const std::string& list : lists) {
    for (const std::string& text : split(list, ',')) {
      const std::string start = lowercase(text.substr(0, text.find(':')));
      const std::string codec(trimmed(std::string_view(start).substr(start.rfind('+') + 1)));
      if (!text.empty() && std::ranges::count(storedCodecs, codec, &StoredCodec::name) == 0) {
        std::vector<std::string_view> names(storedCodecs.size());
        std::ranges::transform(storedCodecs, names.begin(), &StoredCodec::name);
        throw UsageError("a file cannot be written with '{}', but with {}", codec, fmt::join(names, ", "));
      }
    }
    for (const Spec& spec : parseSpecs(list, storableCatalog())) texts.push_back(spec.text);
  }
  return texts;
}

Storable storableAs(const std::string& text, Dialect dialect, const SourceArray& array, bool isLossy) {
  const Item& item = array.item;
  const std::vector<std::string> texts = specsIn({text});
  if (texts.size() != 1) throw UsageError("'{}' should be one configuration, such as shuffle+zlib:4", text);
  const Spec spec = specOf(texts[0]);
  const StoredCodec& entry = checkedEntryOf(spec, dialect);
  if (entry.name == "tensor") return tensorFor(spec, dialect, array, isLossy);
  const bool isZarr = dialect == Dialect::Zarr2 || dialect == Dialect::Zarr3;
  const bool isShuffled =
      !spec.steps.filter.empty() && item.elementBytes > 1 && item.elementBytes <= widestRecord;
  if (isShuffled && entry.name == "blosc") throw UsageError("'{}': Blosc has a shuffle of its own", text);

  Storable made{
      fmt::format("{}{}{}", isLossy ? "round+" : "", isShuffled ? "shuffle+" : "", spec.textWithoutSteps()),
      {isShuffled, entry.name == copyCodec ? "" : spec.codec->name, spec.level}};
  made.encoder = made.decoder = coderFor(spec);
  made.rounds = isLossy;
  made.isStock =
      entry.support[static_cast<int>(dialect)] == 's' && !(isShuffled && dialect == Dialect::Zarr3);
  made.storesRaw = !isZarr && (entry.name == "lz4" || entry.name == "lzf");
  if (entry.name == "lz4") made.bytesPerChunk = isZarr ? 4 : 16;
  if (entry.name == "zlib" || entry.name == "libdeflate") setDeflate(made, spec, dialect);
  if (entry.name == "blosc") {
    made.coding.bloscCodec = settingOf(spec, "inner");
    made.coding.bloscShuffle = settingOf(spec, "shuffle") == "none"   ? 0
                               : settingOf(spec, "shuffle") == "byte" ? 1
                                                                      : 2;
    if (made.coding.bloscCodec == "snappy") throw UsageError("most readers' Blosc is built without Snappy");
    const uint64_t element = item.elementBytes < 256 ? item.elementBytes : 1;
    made.encoder = made.decoder =
        coderFor(specOf(fmt::format("{}:element={}", spec.textWithoutSteps(), element)));
  }
  made.encoder.steps =
      made.decoder.steps = {.filter = isShuffled ? fmt::format("shuffle{}", item.elementBytes) : ""};
  return made;
}

std::vector<Storable> usualStorables(Dialect dialect, const SourceArray& array, bool isLossy) {
  std::vector<std::string> texts;
  const auto addPair = [&](const char* spec) {
    texts.push_back(std::string("shuffle+") + spec);
    texts.emplace_back(spec);
  };
  const bool isZarr = dialect == Dialect::Zarr2 || dialect == Dialect::Zarr3;
  if (isZarr) texts = {"blosc:5:inner=zstd", "blosc:5:inner=lz4"};
  for (const char* spec : {"zlib:4", "zlib:1", "zlib:6", "zlib:9", "zstd:1", "zstd:9", "zstd:15"})
    addPair(spec);
  for (const char* spec : {"blosc:5:inner=zstd:shuffle=bit", "tensor:2", "tensor", "memcpy"})
    texts.emplace_back(spec);
  std::vector<Storable> all;
  for (const std::string& text : texts) {
    if (text.starts_with("blosc") && !isInstalled("blosc")) continue;
    Storable one = storableAs(text, dialect, array, isLossy);
    if (std::ranges::count(all, one.spec, &Storable::spec) == 0) all.push_back(std::move(one));
  }
  std::stable_partition(all.begin(), all.end(), std::mem_fn(&Storable::isStock));
  return all;
}

}  // namespace packscope
