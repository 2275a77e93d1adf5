#include "core/runs/dataset_json.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace packscope {
namespace {

// The transfer model walks calls, messages and chunks together, so they have to agree.
void checkConsistent(const Dataset& dataset) {
  uint64_t left = dataset.measuredBytes;
  bool consistent = left > 0 && left <= dataset.totalBytes;
  for (const Message& message : dataset.messages) {
    consistent = consistent && message.bytes > 0 && message.bytes <= left;
    left -= message.bytes;
  }
  size_t copies = 0;
  for (const Call& call : dataset.calls) {
    if (call.bytes == 0) continue;
    consistent = consistent && call.kind <= CallKind::DeviceToHost && copies < dataset.messages.size() &&
                 dataset.messages[copies++].bytes == call.bytes;
  }
  if (!consistent || left != 0 || (dataset.isTrace() && copies != dataset.messages.size())) {
    throw Error("it is damaged: the sizes in the dataset {} do not add up", dataset.name);
  }
}

// A view lists them, and no figure depends on them.
constexpr size_t mostSavedItems = 20'000;

Json toJson(const DatasetItem& item) {
  Json json{{"name", item.name},
            {"type", item.type},
            {"shape", item.dimensions},
            {"bytes", item.bytes},
            {"stored_bytes", item.storedBytes},
            {"stored_as", item.storedAs},
            {"messages", item.messages}};
  if (!item.meaning.unit.empty()) json["unit"] = item.meaning.unit;
  if (item.meaning.scale != 1) json["scale"] = item.meaning.scale;
  if (item.meaning.role != Meaning::Role::Values) json["role"] = nameOf(item.meaning.role);
  const filters::Spread& spread = item.spread;
  if (spread.least <= spread.most) json["range"] = {spread.least, spread.most};
  if (spread.outliers) json["outliers"] = {{"count", spread.outliers}, {"commonest", spread.outlier}};
  if (!item.whyNotFloats.empty()) json["not_floats"] = item.whyNotFloats;
  return json;
}

void readMeaning(const Json& json, DatasetItem& item) {
  if (json.contains("unit")) item.meaning.unit = textAt(json, "unit");
  if (json.contains("scale")) item.meaning.scale = valueAt<double>(json, "scale");
  if (json.contains("role"))
    item.meaning.role = textAt(json, "role") == nameOf(Meaning::Role::Flags) ? Meaning::Role::Flags
                                                                             : Meaning::Role::Coordinate;
  filters::Spread& spread = item.spread;
  if (json.contains("range"))
    std::tie(spread.least, spread.most) = valueAt<std::pair<double, double>>(json, "range");
  if (json.contains("outliers")) {
    spread.outliers = countAt(json["outliers"], "count");
    spread.outlier = valueAt<double>(json["outliers"], "commonest");
  }
  if (json.contains("not_floats")) item.whyNotFloats = textAt(json, "not_floats");
}

// Each different one once, and for each message its number from 1, or 0.
void addArrays(Json& json, const std::vector<Message>& messages) {
  std::map<const packscope_array*, size_t> numbers{{nullptr, 0}};
  for (const Message& message : messages) {
    const packscope_array* array = message.shape.array;
    const auto [known, isNew] = numbers.try_emplace(array, numbers.size());
    json["array_numbers"].push_back(known->second);
    if (!isNew) continue;
    Json& added = json["arrays"].emplace_back(
        Json{{"sign", array->sign},
             {"shape", Dimensions(array->dimensions, array->dimensions + array->dimension_count)}});
    if (array->has_fill) added["fill"] = array->fill;
  }
}

void readArrays(const Json& json, std::vector<Message>& messages) {
  std::vector<const packscope_array*> arrays{nullptr};
  for (const Json& given : arrayAt(json, "arrays")) {
    const auto dimensions = valueAt<Dimensions>(given, "shape");
    if (dimensions.size() > PACKSCOPE_MAX_DIMENSIONS)
      throw Error("it is damaged: an array has too many dimensions");
    packscope_array array{
        valueAt<uint32_t>(given, "sign"), given.contains("fill"), {}, 0, dimensions.size(), {}, {}};
    std::ranges::copy(dimensions, array.dimensions);
    if (array.has_fill) std::ranges::copy(valueAt<std::array<uint8_t, 8>>(given, "fill"), array.fill);
    arrays.push_back(Shape().in(array).array);
  }
  const auto numbers = valueAt<std::vector<size_t>>(json, "array_numbers");
  if (numbers.size() != messages.size() || std::ranges::max(numbers) >= arrays.size())
    throw Error("it is damaged: its arrays do not fit its messages");
  for (size_t i = 0; i < messages.size(); ++i) messages[i].shape.array = arrays[numbers[i]];
}

Json toJson(const Dataset::Asked& asked) {
  Json json{{"contents", asked.opensAll},
            {"each", asked.isEachAlone},
            {"select", asked.patterns},
            {"type", asked.type},
            {"sample_bytes", asked.sampleBytes}};
  if (asked.opensUnasked) json["opens_unasked"] = true;
  return json;
}

Dataset::Asked askedFromJson(const Json& json) {
  return {valueAt<bool>(json, "contents"),
          valueAt<bool>(json, "each"),
          valueAt<std::vector<std::string>>(json, "select"),
          textAt(json, "type"),
          countAt(json, "sample_bytes"),
          json.contains("opens_unasked")};
}

void readItems(const Json& list, Dataset& dataset) {
  size_t next = 0;
  for (const Json& json : list) {
    DatasetItem& item =
        dataset.items.emplace_back(DatasetItem{{.name = textAt(json, "name"),
                                                .type = textAt(json, "type"),
                                                .dimensions = valueAt<Dimensions>(json, "shape"),
                                                .bytes = countAt(json, "bytes"),
                                                .storedBytes = countAt(json, "stored_bytes"),
                                                .storedAs = textAt(json, "stored_as")},
                                               dataset.items.size(),
                                               countAt(json, "messages")});
    readMeaning(json, item);
    if (item.bytes == 0 || item.messages > dataset.messages.size() - next)
      throw Error("it is damaged: the items of the dataset {} do not fit its messages", dataset.name);
    for (const size_t end = next + item.messages; next < end; ++next)
      item.measuredBytes += dataset.messages[next].bytes;
  }
}

}  // namespace

Json toJson(const Dataset& dataset) {
  Json messages = Json::array();
  for (const Message& message : dataset.messages) messages.push_back(message.bytes);
  Json calls = Json::array();
  for (const Call& call : dataset.calls)
    calls.push_back({static_cast<int>(call.kind), call.bytes, std::llround(call.gapSeconds * 1e9)});
  Json json{{"name", dataset.name},
            {"title", dataset.title},
            {"description", dataset.description},
            {"total_bytes", dataset.totalBytes},
            {"measured_bytes", dataset.measuredBytes},
            {"xxh3", hashText(dataset.hash)},
            {"messages", messages},
            {"calls", calls}};
  if (std::ranges::any_of(dataset.messages, [](const Message& message) { return message.shape.element; })) {
    for (const Message& message : dataset.messages) json["elements"].push_back(message.shape.element);
  }
  if (std::ranges::any_of(dataset.messages, [](const Message& message) {
        return message.shape.width || message.shape.channels;
      })) {
    for (const Message& message : dataset.messages)
      json["shapes"].push_back({message.shape.channels, message.shape.width});
  }
  if (std::ranges::any_of(dataset.messages, [](const Message& message) { return message.shape.array; }))
    addArrays(json, dataset.messages);
  if (const auto& base = dataset.base)
    json["base"] = {
        {"name", base->name}, {"matched_bytes", base->matchedBytes}, {"xxh3", hashText(base->hash)}};
  if (!dataset.cutting.isWhole()) json["cutting"] = dataset.cutting.text();
  if (dataset.storedBytes) json["stored_bytes"] = *dataset.storedBytes;
  if (dataset.containerBytes) json["container_bytes"] = dataset.containerBytes;
  if (!dataset.formerName.empty()) json["former_name"] = dataset.formerName;
  if (!dataset.notRecorded.empty()) json["not_recorded"] = dataset.notRecorded;
  if (const auto& files = dataset.rewriting)
    json["rewriting"] = {{"source", files->source},
                         {"bytes_now", files->bytesNow},
                         {"data_bytes", files->dataBytes},
                         {"framing_bytes", files->framingBytes},
                         {"copied", files->copied}};
  if (dataset.isOpened) json["opened"] = true;
  if (dataset.asked.sampleBytes) json["asked"] = toJson(dataset.asked);
  if ((dataset.isOpened || dataset.asked.isEachAlone || dataset.items.size() > 1 || dataset.hasFloats()) &&
      dataset.items.size() <= mostSavedItems) {
    for (const DatasetItem& item : dataset.items) json["items"].push_back(toJson(item));
  }
  return json;
}

Dataset datasetFromJson(const Json& json) {
  Dataset dataset;
  dataset.name = textAt(json, "name");
  dataset.title = textAt(json, "title");
  dataset.description = textAt(json, "description");
  dataset.totalBytes = countAt(json, "total_bytes");
  dataset.measuredBytes = countAt(json, "measured_bytes");
  dataset.hash = hashAt(json);
  for (const Json& message : arrayAt(json, "messages"))
    dataset.messages.push_back({message.is_number_unsigned() ? message.get<uint64_t>() : 0});
  for (size_t i = 0; json.contains("elements") && i < dataset.messages.size(); ++i) {
    const Json& element = arrayAt(json, "elements").at(i);
    if (!element.is_number_unsigned() || element.get<uint64_t>() > PACKSCOPE_FLOAT64)
      throw Error("it is damaged: it names an unknown element type");
    dataset.messages[i].shape.element = element;
  }
  for (size_t i = 0; json.contains("shapes") && i < dataset.messages.size(); ++i) {
    const auto [channels, width] = countsOf<2>(arrayAt(json, "shapes").at(i));
    dataset.messages[i].shape.channels = static_cast<uint32_t>(channels);
    dataset.messages[i].shape.width = static_cast<uint32_t>(width);
  }
  for (const Json& call : arrayAt(json, "calls")) {
    const auto [kind, bytes, gapNs] = countsOf<3>(call);
    if (kind > static_cast<uint64_t>(CallKind::Sync))
      throw Error("it is damaged: {} is not a kind of call", kind);
    dataset.calls.push_back({static_cast<CallKind>(kind), bytes, static_cast<double>(gapNs) * 1e-9});
  }
  checkConsistent(dataset);
  if (json.contains("arrays")) readArrays(json, dataset.messages);
  if (json.contains("base"))
    dataset.base = {textAt(json["base"], "name"), countAt(json["base"], "matched_bytes"),
                    hashAt(json["base"])};
  try {
    if (json.contains("cutting")) dataset.cutting = parseCutting(textAt(json, "cutting"));
  } catch (const UsageError& wrong) {
    throw Error("it is damaged: {}", wrong.what());
  }
  if (json.contains("stored_bytes")) dataset.storedBytes = countAt(json, "stored_bytes");
  if (json.contains("container_bytes")) dataset.containerBytes = countAt(json, "container_bytes");
  if (json.contains("former_name")) dataset.formerName = textAt(json, "former_name");
  if (json.contains("not_recorded")) dataset.notRecorded = textAt(json, "not_recorded");
  if (json.contains("rewriting")) {
    const Json& files = json["rewriting"];
    dataset.rewriting = {textAt(files, "source"), countAt(files, "bytes_now"), countAt(files, "data_bytes"),
                         countAt(files, "framing_bytes"), valueAt<std::vector<std::string>>(files, "copied")};
  }
  dataset.isOpened = json.contains("opened");
  dataset.asked = json.contains("asked") ? askedFromJson(json["asked"]) : Dataset::Asked{dataset.isOpened};
  if (json.contains("items")) readItems(arrayAt(json, "items"), dataset);
  return dataset;
}

}  // namespace packscope
