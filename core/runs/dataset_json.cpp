#include "core/runs/dataset_json.h"

#include <cmath>
#include <map>
#include "core/items/element_type.h"

namespace packscope {

void listFields(JsonFields& fields, Machine& machine) {
  fields("cpu", machine.cpu);
  fields("cores", machine.cores);
  fields("memory_bytes", machine.memoryBytes);
  fields("system", machine.system);
  fields.optional("cpu_model", machine.cpuModel);
}

static void listFields(JsonFields& fields, Site& site) {
  listFields(fields, site.machine);
  fields("name", site.name);
}

static void listFields(JsonFields& fields, Dataset::Base& base) {
  fields("name", base.name);
  fields("matched_bytes", base.matchedBytes);
  fields.hash("xxh3", base.hash);
}

static void listFields(JsonFields& fields, Dataset::Rewriting& files) {
  fields("source", files.source);
  fields("bytes_now", files.bytesNow);
  fields("data_bytes", files.dataBytes);
  fields("framing_bytes", files.framingBytes);
  fields("copied", files.copied);
}

static void listFields(JsonFields& fields, DatasetItem& item) {
  using enum Meaning::Role;
  fields("name", item.name);
  fields("type", item.type);
  fields("shape", item.dimensions);
  fields("bytes", item.bytes);
  fields("stored_bytes", item.storedBytes);
  fields("stored_as", item.storedAs);
  fields("messages", item.messages);
  if (fields.isReading()) item.elementBytes = bytesOfType(item.type);
  if (fields.has("element_bytes", item.elementBytes != bytesOfType(item.type)))
    fields("element_bytes", item.elementBytes);
  fields.optional("unit", item.meaning.unit);
  if (fields.has("scale", item.meaning.scale != 1)) fields.anySign("scale", item.meaning.scale);
  if (fields.has("role", item.meaning.role != Values)) {
    fields.as(
        "role", item.meaning.role, [](Meaning::Role role) { return std::string(nameOf(role)); },
        [](const std::string& name) { return name == nameOf(Flags) ? Flags : Coordinate; });
  }
  filters::Spread& spread = item.spread;
  if (std::pair range(spread.least, spread.most); fields.has("range", spread.least <= spread.most)) {
    fields.anySign("range", range);
    if (fields.isReading()) std::tie(spread.least, spread.most) = range;
  }
  if (fields.has("outliers", spread.outliers)) {
    fields.within("outliers")("count", spread.outliers);
    fields.within("outliers").anySign("commonest", spread.outlier);
  }
  fields.optional("not_floats", item.whyNotFloats);
}

static void listFields(JsonFields& fields, packscope_array& array) {
  Dimensions shape(array.dimensions, array.dimensions + array.dimension_count);
  fields("sign", array.sign);
  fields("shape", shape);
  fields.check(shape.size() <= PACKSCOPE_MAX_DIMENSIONS, "an array has too many dimensions");
  // This is a copy, so it may change in both directions.
  array.dimension_count = std::ranges::copy(shape, array.dimensions).out - array.dimensions;
  array.has_fill = fields.has("fill", array.has_fill);
  if (array.has_fill) fields("fill", array.fill);
}

namespace {

// A list with one figure of each message. It is left out where none has any.
void listColumn(JsonFields& fields, const char* key, std::vector<Message>& messages, auto get, auto set) {
  using Figure = decltype(get(Shape()));
  std::vector<Figure> column;
  for (const Message& message : messages) column.push_back(get(message.shape));
  if (!fields.has(key, std::ranges::any_of(column, [](const Figure& one) { return one != Figure(); })))
    return;
  fields(key, column);
  fields.check(column.size() == messages.size(), "its {} do not fit its messages", key);
  for (size_t i = 0; fields.isReading() && i < messages.size(); ++i) set(messages[i].shape, column[i]);
}

// Each different one once, and for each message its number from 1, or 0.
void listArrays(JsonFields& fields, std::vector<Message>& messages) {
  std::vector<packscope_array> arrays;
  std::map<const packscope_array*, size_t> numbers{{nullptr, 0}};
  for (const Message& message : messages) {
    if (numbers.try_emplace(message.shape.array, numbers.size()).second)
      arrays.push_back(*message.shape.array);
  }
  fields.optional("arrays", arrays);
  listColumn(
      fields, "array_numbers", messages, [&](const Shape& shape) { return numbers[shape.array]; },
      [&](Shape& shape, size_t number) {
        fields.check(number <= arrays.size(), "its arrays do not fit its messages");
        if (number > 0) shape = shape.in(arrays[number - 1]);
      });
}

void listMessages(JsonFields& fields, std::vector<Message>& messages) {
  using Sides = std::array<uint32_t, 2>;
  fields.eachAs("messages", messages, std::mem_fn(&Message::bytes),
                [](uint64_t bytes) { return Message{bytes}; });
  listColumn(
      fields, "elements", messages, [](const Shape& shape) { return shape.element; },
      [&](Shape& shape, uint32_t element) {
        fields.check(element <= PACKSCOPE_FLOAT64, "it names an unknown element type");
        shape.element = element;
      });
  listColumn(
      fields, "shapes", messages,
      [](const Shape& shape) {
        return Sides{shape.channels, shape.width};
      },
      [](Shape& shape, const Sides& sides) {
        shape = {shape.element, sides[0], sides[1]};
      });
  listArrays(fields, messages);
}

void listCalls(JsonFields& fields, std::vector<Call>& calls) {
  using Stored = std::array<uint64_t, 3>;
  fields.eachAs(
      "calls", calls,
      [](const Call& call) {
        return Stored{static_cast<uint64_t>(call.kind), call.bytes,
                      static_cast<uint64_t>(std::llround(call.gapSeconds * 1e9))};
      },
      [&](const Stored& call) {
        fields.check(call[0] <= static_cast<uint64_t>(CallKind::Sync), "{} is not a kind of call", call[0]);
        return Call{static_cast<CallKind>(call[0]), call[1], static_cast<double>(call[2]) * 1e-9};
      });
}

// The transfer model walks calls, messages and chunks together, so they have to agree.
bool sizesAddUp(const Dataset& dataset) {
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
  return consistent && left == 0 && (!dataset.isTrace() || copies == dataset.messages.size());
}

void listItems(JsonFields& fields, Dataset& dataset) {
  constexpr size_t mostSaved = 20'000;  // A view lists them, and no figure depends on them.
  const bool areWorthIt = dataset.isOpened || dataset.asked.reading.isEachAlone || dataset.items.size() > 1 ||
                          dataset.hasFloats();
  if (fields.has("items", areWorthIt && dataset.items.size() <= mostSaved))
    fields.optional("items", dataset.items);
  for (size_t i = 0, next = 0; fields.isReading() && i < dataset.items.size(); ++i) {
    DatasetItem& item = dataset.items[i];
    item.index = i;
    fields.check(item.bytes > 0 && item.messages <= dataset.messages.size() - next,
                 "the items of the dataset {} do not fit its messages", dataset.name);
    for (const size_t end = next + item.messages; next < end; ++next)
      item.measuredBytes += dataset.messages[next].bytes;
  }
}

}  // namespace

void listFields(JsonFields& fields, Dataset& dataset) {
  fields("name", dataset.name);
  fields("title", dataset.title);
  fields("description", dataset.description);
  fields("total_bytes", dataset.totalBytes);
  fields("measured_bytes", dataset.measuredBytes);
  fields.hash("xxh3", dataset.hash);
  listMessages(fields, dataset.messages);
  listCalls(fields, dataset.calls);
  fields.check(sizesAddUp(dataset), "the sizes in the dataset {} do not add up", dataset.name);
  fields.optional("base", dataset.base);
  if (fields.has("cutting", !dataset.cutting.isWhole()))
    fields.asText("cutting", dataset.cutting, parseCutting);
  fields.optional("stored_bytes", dataset.storedBytes);
  fields.optional("container_bytes", dataset.containerBytes);
  fields.optional("preview_error", dataset.previewError);
  fields.optional("former_name", dataset.formerName);
  fields.optional("not_recorded", dataset.notRecorded);
  fields.optional("rewriting", dataset.rewriting);
  fields.optional("opened", dataset.isOpened);
  fields.optional("number_bytes", dataset.numberBytes);
  fields.check(std::ranges::count(std::array{0U, 2U, 4U, 8U}, dataset.numberBytes) > 0,
               "no numbers have {} bytes", dataset.numberBytes);
  listItems(fields, dataset);
  fields.optional("machine", dataset.site);
}

}  // namespace packscope
