#include "core/runs/run_file.h"

#include <fmt/ranges.h>

#include <map>
#include <span>

#include "core/base/text.h"
#include "core/codecs/codec_json.h"
#include "core/os/json_file.h"
#include "core/request/request_options.h"
#include "core/runs/dataset_json.h"
#include "core/runs/merged_datasets.h"
#include "core/runs/row_json.h"
#include "core/runs/search_json.h"

namespace packscope {

static void listFields(JsonFields& fields, Shard& shard) {
  fields("index", shard.index);
  fields("count", shard.count);
  fields.hash("plan", shard.plan);
  fields.optional("unfinished", shard.isUnfinished);
  fields.check(shard.index >= 1 && shard.index <= shard.count && shard.count <= mostShards,
               "there is no shard {} of {}", shard.index, shard.count);
}

// All but its request and its long lists.
static void listFields(JsonFields& fields, Run& run) {
  fields("packscope", run.packscopeVersion);
  fields("created", run.created);
  fields("machine", run.machine);
  fields.optional("unfinished", run.isUnfinished);
  fields.optional("shards", run.shards);
  fields.optional("asked", run.asked);
}

namespace {

// How a row or a search refers to its dataset.
struct DatasetHead {
  std::string name{};
  std::string cutting{};
  std::string machine{};

  static DatasetHead of(const Dataset& dataset) {
    return {dataset.name, dataset.cutting.text(), dataset.siteName()};
  }
  auto operator<=>(const DatasetHead&) const = default;
};

void listFields(JsonFields& fields, DatasetHead& head) {
  fields("dataset", head.name);
  fields.optional("cutting", head.cutting);
  fields.optional("machine", head.machine);
}

// How a configuration refers to its codec.
struct SpecHead {
  Spec spec{};
  std::string codec{};
  std::optional<std::string> version{};  // These two only where the run has several builds of it.
  uint64_t buildHash = 0;
};

void listFields(JsonFields& fields, SpecHead& head) {
  fields("spec", head.spec.text);
  fields("codec", head.codec);
  fields("level", head.spec.level);
  fields("values", head.spec.values);
  fields.optional("codec_version", head.version);
  if (fields.has("codec_xxh3", head.buildHash)) fields.hash("codec_xxh3", head.buildHash);
}

struct RowHead {
  DatasetHead dataset{};
  SpecHead spec{};
  size_t place = 0;  // In its shard's plan.
};

void listFields(JsonFields& fields, RowHead& head) {
  listFields(fields, head.dataset);
  listFields(fields, head.spec);
  fields.optional("place", head.place);
}

// Each build of each once, by name.
class SavedCodecs {
 public:
  void add(const CodecPtr& codec) {
    if (find(codec->name, codec->version, codec->buildHash)) return;
    all_.push_back(codec);
    builds_[codec->name].push_back(codec);
  }

  const std::vector<CodecPtr>& all() const { return all_; }

  SpecHead headOf(const Spec& spec) {
    const CodecInfo& codec = *spec.codec;
    if (builds_[codec.name].size() > 1) return {spec, codec.name, codec.version, codec.buildHash};
    return {spec, codec.name};
  }

  Spec specOf(const SpecHead& head) try {
    Spec spec = head.spec;
    spec.codec = find(head.codec, head.version, head.buildHash);
    if (!spec.codec) throw UsageError("a row names the codec \"{}\", which it does not describe", head.codec);
    if (spec.values.size() != spec.codec->parameters.size())
      throw UsageError("a row's values do not fit its codec");
    if (const size_t length = spec.text.size() - spec.textWithoutSteps().size())
      spec.steps = Steps::parse(spec.text.substr(0, length - 1));
    return spec;
  } catch (const UsageError& wrong) {
    throw Error("it is damaged: {}", wrong.what());
  }

 private:
  CodecPtr find(const std::string& name, const std::optional<std::string>& version, uint64_t buildHash) {
    for (const CodecPtr& codec : builds_[name]) {
      if (!version || (codec->version == version && codec->buildHash == buildHash)) return codec;
    }
    return nullptr;
  }

  std::vector<CodecPtr> all_;
  std::map<std::string, std::vector<CodecPtr>> builds_;
};

// Version 0.1.0 could save two datasets under one name, if theirs were not UTF-8. Their rows are in the same
// order.
class SavedDatasets {
 public:
  void add(Dataset dataset) {
    std::vector<DatasetPtr>& namesakes = all_[DatasetHead::of(dataset)];
    if (!namesakes.empty()) dataset.name += fmt::format(" ({})", namesakes.size() + 1);
    namesakes.push_back(std::make_shared<const Dataset>(std::move(dataset)));
  }

  const std::vector<DatasetPtr>& namesakesOf(const DatasetHead& head) {
    if (all_[head].empty())
      throw Error("it is damaged: a row names the dataset \"{}\", which it does not describe", head.name);
    return all_[head];
  }

  DatasetPtr takeFor(const RowHead& head, uint64_t chunkBytes) {
    const std::vector<DatasetPtr>& namesakes = namesakesOf(head.dataset);
    if (namesakes.size() == 1) return namesakes[0];
    return namesakes[taken_[{head.dataset.name, head.spec.spec.text, chunkBytes}]++ % namesakes.size()];
  }

 private:
  std::map<DatasetHead, std::vector<DatasetPtr>> all_;
  std::map<std::tuple<std::string, std::string, uint64_t>, size_t> taken_;
};

// Formats 1 and 2 have no request. They know an input only by its name, and from release 0.3.0 on by some of
// how it was `asked` for.
InputRequest inputOfOlderRun(const Json& json, const Dataset& dataset) {
  Reading reading{dataset.isSample() ? dataset.measuredBytes : wholeInput, {dataset.isOpened}};
  bool opensUnasked = false;
  if (json.contains("asked")) {
    JsonFields asked = JsonFields::reading(json["asked"]);
    asked("contents", reading.opening.opensAll);
    asked("each", reading.isEachAlone);
    asked("select", reading.patterns);
    asked("type", reading.opening.type);
    asked("sample_bytes", reading.sampleBytes);
    asked.optional("opens_unasked", opensUnasked);
  }
  if (!opensUnasked) reading.opening.unasked = OpeningOptions::Unasked::FiveEndings;
  reading.cuttings = {dataset.cutting};
  if (dataset.base) reading.base = dataset.base->name;
  // Through its options, which refuse now what would not open once it is saved again.
  return Json(InputRequest{nameOfInput(dataset, reading), {hostOf(dataset)}, reading}).get<InputRequest>();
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
void addList(std::string& text, uint64_t mostBytes, const char* key, const auto& items, auto convert) {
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
  constexpr size_t mostChunksInARow = 16384;
  size_t chunksKept = 0;
  size_t crowdedOut = 0;
  size_t thinned = 0;
  SavedCodecs codecs;
  for (const CodecPtr& codec : codecsOf(run.rows)) codecs.add(codec);
  std::vector<DatasetPtr> datasets = run.datasets();
  for (const auto& search : run.searches) {
    for (const CodecPtr& codec : codecsIn(search->findings)) codecs.add(codec);
    if (std::ranges::none_of(datasets, std::bind_front(isSameDataset, search->findings.dataset)))
      datasets.push_back(search->findings.dataset);
  }
  const auto withWhatFits = [&](Row row) {
    const size_t chunks = row.chunks && row.chunks->size() <= mostChunksInARow ? row.chunks->size() : 0;
    const bool fits = chunksKept + chunks <= detail.chunksInAll;
    (fits ? chunksKept : crowdedOut) += fits ? chunks : 1;
    if (!fits || chunks == 0) row.chunks.reset();
    if (const std::optional<size_t>& most = detail.samplesInARow) {
      thinned += std::max(row.samples.counted.size(), row.pairs.counted.size()) > *most;
      thinOut(row.samples, *most);
      thinOut(row.pairs, *most);
    }
    return writeFields(row, writeFields(RowHead{DatasetHead::of(*row.dataset), codecs.headOf(row.spec),
                                                run.shards.empty() ? 0 : row.place}));
  };
  const SearchParts parts{[&](JsonFields& fields, const char* key, std::vector<Row>& rows) {
                            Json list = Json::array();
                            for (const Row& row : rows) list.push_back(withWhatFits(row));
                            fields(key, list);
                          },
                          [&](JsonFields& fields, Spec& spec) {
                            SpecHead head = codecs.headOf(spec);
                            listFields(fields, head);
                          }};
  const auto searchJson = [&](const std::shared_ptr<const SearchRecord>& kept) {
    SearchRecord search = *kept;
    Json json = writeFields(DatasetHead::of(*search.findings.dataset));
    JsonFields fields = JsonFields::writing(json);
    listSearch(fields, search, parts);
    return json;
  };

  Json head = writeFields(run, {{"kind", runKind}, {"format", runFormat}});
  head["request"] = toJson(run.wholeRequest(), benchOptions());
  std::map<std::string, size_t> inputs;
  for (const Json& input : head["request"]["inputs"]) inputs.try_emplace(input.dump(), inputs.size());
  const auto withInput = [&](const DatasetPtr& dataset) {
    const auto input = inputs.find(Json(dataset->asked).dump());
    return writeFields(*dataset, input == inputs.end() ? Json() : Json{{"input", input->second}});
  };
  std::string json = "{";
  for (const auto& [key, value] : head.items())
    json += fmt::format("{}\n  \"{}\": {}", json.size() > 1 ? "," : "", key, toText(value));
  addList(json, mostBytes, "datasets", datasets, withInput);
  addList(json, mostBytes, "codecs", codecs.all(), [](const CodecPtr& codec) { return writeFields(*codec); });
  if (!run.searches.empty()) addList(json, mostBytes, "searches", run.searches, searchJson);
  addList(json, mostBytes, "rows", run.rows, withWhatFits);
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
    run = readFields(json, Run{.machine = {}});
    if (json.contains("request")) run.request = requestFromJson(json["request"], benchOptions());
    const std::vector<InputRequest> inputs = std::exchange(run.request.inputs, {});
    SavedDatasets datasets;
    for (const Json& item : arrayAt(json, "datasets")) {
      auto dataset = readFields<Dataset>(item);
      if (json["format"] < 3) {
        dataset.asked = inputOfOlderRun(item, dataset);
      } else if (item.contains("input")) {
        if (countAt(item, "input") >= inputs.size()) throw Error("it is damaged: its request lacks an input");
        dataset.asked = inputs[countAt(item, "input")];
      }
      datasets.add(std::move(dataset));
    }
    SavedCodecs codecs;
    for (const Json& item : arrayAt(json, "codecs"))
      codecs.add(std::make_shared<const CodecInfo>(readFields<CodecInfo>(item)));
    const auto addRows = [&](const Json& list, std::vector<Row>& rows) {
      for (const Json& item : list) {
        const auto head = readFields<RowHead>(item);
        const RowKey named{datasets.takeFor(head, countAt(item, "chunk_bytes")), codecs.specOf(head.spec)};
        rows.emplace_back(readFields(item, Row{named})).place = head.place;
      }
    };
    addRows(arrayAt(json, "rows"), run.rows);
    if (const size_t lossless = run.rows.size();
        json.contains("lossy_rows")) {  // Formats 1 and 2 keep them apart.
      addRows(arrayAt(json, "lossy_rows"), run.rows);
      if (!std::ranges::all_of(std::span(run.rows).subspan(lossless), &Row::isLossy))
        throw Error("it is damaged: a lossy row has no error_bound");
    }
    if (!json.contains("searches")) return;
    for (const Json& item : arrayAt(json, "searches")) {
      SearchRecord search;
      const DatasetPtr dataset = datasets.namesakesOf(readFields<DatasetHead>(item))[0];
      JsonFields fields = JsonFields::reading(item);
      listSearch(fields, search,
                 {[&](JsonFields& /*fields*/, const char* key, std::vector<Row>& rows) {
                    addRows(arrayAt(item, key), rows);
                    fields.check(
                        std::ranges::all_of(rows, [&](const Row& row) { return row.dataset == dataset; }),
                        "a search has rows of another dataset");
                  },
                  [&](JsonFields& within, Spec& spec) {
                    SpecHead head;
                    listFields(within, head);
                    spec = codecs.specOf(head);
                  }});
      run.searches.push_back(std::make_shared<const SearchRecord>(search.with(dataset)));
    }
    if (const SearchRequest* last = run.searches.empty() ? nullptr : &run.searches.back()->request;
        last && !run.asked)
      run.asked = {last->question, last->bounds};
  });
  return run;
}

}  // namespace packscope
