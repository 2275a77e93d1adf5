// The entries that say where and how inputs are read.
#include "core/base/text.h"
#include "core/datasets/loader.h"
#include "core/request/choices.h"
#include "core/request/request_options.h"

namespace packscope {
namespace {

using Text = const std::string&;

InputRequest firstInput(const Request& request) {
  return request.inputs.empty() ? InputRequest() : request.inputs[0];
}

Options<Request> onEveryInput(const Options<InputRequest>& options) {
  Options<Request> all;
  for (const OptionOf<InputRequest>& one : options) {
    all.push_back({one,
                   [one](Request& request, Text text) {
                     for (InputRequest& input : request.inputs) one.parse(input, text);
                   },
                   [one](const Request& request) { return one.print(firstInput(request)); }});
  }
  return all;
}

// Shapes can be several, and so can batches.
void addCutting(Reading& reading, const Cutting& cutting) {
  std::vector<Cutting>& all = reading.cuttings;
  const auto kindOf = [](const Cutting& one) {
    return std::pair(one.linesPerMessage > 0, one.rewritesPages);
  };
  if (!all.back().isWhole() && kindOf(all.back()) != kindOf(cutting))
    throw UsageError("lines, a chunk's shape and default pages are for different data; choose one");
  if (all.back().isWhole()) all.pop_back();
  if (std::ranges::count(all, cutting) == 0) all.insert(cutting.isWhole() ? all.begin() : all.end(), cutting);
}

Options<OpeningOptions> openingOptions() {
  constexpr auto asIn03 = OpeningOptions::Unasked::FiveEndings;
  return {
      option({"--contents", "", "Open a plain tar and the public corpora too, which otherwise stay unopened"},
             &OpeningOptions::opensAll),
      option({"--type", "NAME",
              "Read files unopened, as plain bytes, int8..int64, uint8..uint64, float16, bfloat16, float32 "
              "or float64"},
             &OpeningOptions::type, parsePlainType, std::identity())
          .offering(oneOf(plainTypes())),
      {{"--opened-as-in-0.3", "", "", {}, Option::Flag},  // Only that release's sessions and runs have it.
       [](OpeningOptions& opening, Text /*text*/) { opening.unasked = asIn03; },
       [](const OpeningOptions& opening) { return Words(opening.unasked == asIn03); }}};
}

Options<Reading> readingOptions() {
  const auto isLineByLine = [](const Reading& reading) {
    return reading.cuttings == std::vector<Cutting>{{.linesPerMessage = 1}};
  };
  return {
      option({"--each", "", "A dataset for each item"}, &Reading::isEachAlone),
      option({"--select", "GLOB", "Only these items; it may be repeated"}, &Reading::patterns),
      option({"--region", "BOX|BYTES",
              "Only this box of each array, as NumPy's 0,2:5 or ...,-10:, or this stretch of the items' "
              "bytes, as 10MB:20MB; a further one lies within it"},
             &Reading::regions, Region::parse, std::mem_fn(&Region::text)),
      {{"--batch", "N", "A message for each N lines; it may be repeated", {}, Option::Repeated},
       [](Reading& reading, Text text) {
         addCutting(reading, {{}, parseCount(text, 1'000'000'000)});
       },
       [=](const Reading& reading) {
         Words counts;
         for (const Cutting& cutting : reading.cuttings) {
           if (cutting.linesPerMessage && !isLineByLine(reading))
             counts.push_back(spellCount(cutting.linesPerMessage));
         }
         return counts;
       }},
      {{"--records",
        "lines",
        "A message for each line, unless there is a --batch",
        {},
        Option::Value,
        oneOf({"lines"})},
       [](Reading& reading, Text text) {
         if (lowercase(trimmed(text)) != "lines")
           throw UsageError("'{}' is not a kind of record; use lines", text);
         if (!reading.cuttings[0].linesPerMessage) addCutting(reading, {.linesPerMessage = 1});
       },
       [=](const Reading& reading) { return Words(isLineByLine(reading), "lines"); }},
      OptionOf<Reading>{
          {"--default-pages", "", "Parquet as Apache's library would write it again, not in its own pages"},
          [](Reading& reading, Text /*text*/) { addCutting(reading, {.rewritesPages = true}); },
          [](const Reading& reading) { return Words(reading.cuttings[0].rewritesPages); }}
          .as(Option::Flag),
      option({"--sample", "SIZE|all", "Measure a larger input on a sample of this size (128MiB)"},
             &Reading::sampleBytes, parseSampleSize,
             [](uint64_t bytes) { return bytes == wholeInput ? "all" : spellSize(bytes); }),
      option(
          {"--base", "INPUT", "An earlier version, such as the checkpoint before, for prev+ to code against"},
          &Reading::base)
          .offering(choices::inputs)
          .naming(Option::Reads)};
}

// A size is the rows', and a shape the inputs'. A shape of one side ends in an x, which tells it from a size,
// and "uncut" keeps the items beside their shapes.
void parseChunk(Request& request, Text text) {
  if (!looksLikeShape(text) && text != "uncut") return request.chunkSizes.push_back(parseChunkSize(text));
  const Cutting shape = parseCutting(text.substr(0, text.size() - text.ends_with('x')));
  for (InputRequest& input : request.inputs) addCutting(input.reading, shape);
}

Words printChunks(const Request& request) {
  Words texts;
  const std::vector<Cutting> cuttings = firstInput(request).reading.cuttings;
  for (const Cutting& cutting : cuttings) {
    if (!cutting.chunkShape.empty() || cutting.writtenAs != FileFormat::None)
      texts.push_back(cutting.text() + (looksLikeShape(cutting.text()) ? "" : "x"));
  }
  if (cuttings.size() > 1 && cuttings[0].isWhole()) texts.emplace_back("uncut");
  for (const uint64_t bytes : request.chunkSizes) texts.push_back(bytes ? spellSize(bytes) : "whole");
  return texts;
}

}  // namespace

Options<Request> inputOptions() {
  const auto paths =
      option(
          {"INPUT", "", "A file, a folder, a trace, a pipe, - for standard input, or a dataset's name"},
          &Request::inputs, [](Text path) { return InputRequest{path}; }, std::mem_fn(&InputRequest::path))
          .as(Option::Required)
          .offering(choices::inputs)
          .naming(Option::Reads);
  const Options<InputRequest> host{
      option({"--on", "HOST",
              "Work on that machine through ssh, with its paths; HOST=PATH names packscope-cli there"},
             &InputRequest::host, Host::parse, std::mem_fn(&Host::text))};
  const Options<Reading> reading = openingOptions().within(&Reading::opening) + readingOptions();
  OptionOf<Request> chunks{
      {"--chunk", "SIZE|SHAPE",
       "Compress in independent chunks of this size or shape; it may be repeated (whole)"},
      parseChunk,
      printChunks};
  return Options<Request>{paths} + onEveryInput(host + reading.within(&InputRequest::reading)) +
         Options<Request>{chunks.as(Option::Repeated)};
}

static const Options<Request>& allOfAnInput() {
  static const Options<Request> options = inputOptions();
  return options;
}

void to_json(Json& json, const InputRequest& input) { json = allOfAnInput().toJson({{input}}); }

void from_json(const Json& json, InputRequest& input) {
  memberAt(json, "input");
  input = allOfAnInput().fromJson(json).inputs[0];
}

Json toJson(const Request& request, const Options<Request>& options) {
  Request rest = request;
  rest.inputs.clear();
  Json json = options.toJson(rest);
  for (const Option& ofAnInput : allOfAnInput()) {
    if (ofAnInput.flag() != "--chunk") json.erase(ofAnInput.key());
  }
  json["inputs"] = request.inputs;
  return json;
}

Request requestFromJson(const Json& json, const Options<Request>& options) {
  Request request = options.fromJson(json);
  request.inputs = arrayAt(json, "inputs").get<std::vector<InputRequest>>();
  return request;
}

}  // namespace packscope
