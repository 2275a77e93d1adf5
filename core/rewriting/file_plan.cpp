#include "core/rewriting/file_plan.h"

#include <fmt/ranges.h>

#include <set>

#include "core/base/text.h"
#include "core/os/json_file.h"
#include "core/rewriting/read_times.h"

namespace packscope {
namespace {

constexpr int planFormat = 1;

// A key that is misspelt would otherwise leave an array to another setting than was meant.
void checkKeys(const Json& object, const std::vector<std::string>& keys) {
  if (!object.is_object()) throw Error("it is damaged: {:.40} should be in braces", toText(object));
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::count(keys, key) == 0)
      throw Error("it has an unknown key '{:.40}'; did you mean '{}'?", key,
                  nearestWord(lowercase(key), keys));
  }
}

// People leave out the quotes of a number, and write a shape as a list.
std::string typedAt(const Json& object, const char* key) {
  const Json value = object.value(key, Json());
  return value.is_string() ? std::string(trimmed(value.get<std::string>()))
         : value.is_null() ? ""
                           : toText(value);
}

ItemPlan itemPlanFrom(const Json& json) {
  checkKeys(json, {"name", "spec", "chunk", "error", "type", "error_bound", "bytes", "interval_bytes",
                   "measured_as"});
  ItemPlan item{textAt(json, "name"), typedAt(json, "spec")};
  try {
    if (!typedAt(json, "chunk").empty()) item.chunk = parseSides(typedAt(json, "chunk"));
    if (!typedAt(json, "error").empty()) item.bound = parseItemBound(typedAt(json, "error"));
  } catch (const UsageError& wrong) {
    throw Error("for '{}', {}", item.name, wrong.what());
  }
  if (json.contains("type")) item.item.type = textAt(json, "type");
  if (!json.contains("measured_as")) return item;
  item.measuredAs = parseHash(textAt(json, "measured_as"));
  item.errorBound = amountOrZeroAt(json, "error_bound");
  item.promise = {item.spec, item.chunk, countAt(json, "bytes"),
                  json.contains("interval_bytes") ? countAt(json, "interval_bytes") : 0};
  return item;
}

std::string lineOf(const Json& object) {
  std::vector<std::string> members;
  for (const auto& [key, value] : object.items())
    members.push_back(fmt::format("\"{}\": {}", key, toText(value)));
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

Json jsonOf(const ItemPlan& item) {
  Json json{{"name", item.name}, {"spec", item.spec}, {"chunk", shapeText(item.chunk)}};
  if (item.bound) json["error"] = *item.bound ? item.bound->text() : "0";
  if (item.item.type != untyped) json["type"] = item.item.type;  // For packscope.encoding.
  if (item.measuredAs == 0) return json;
  if (item.errorBound > 0) json["error_bound"] = item.errorBound;
  json["bytes"] = item.promise.bytes;
  if (item.promise.intervalBytes) json["interval_bytes"] = item.promise.intervalBytes;
  json["measured_as"] = hashText(item.measuredAs);
  return json;
}

}  // namespace

FilePlan planWith(const RowKey& key) {
  const Cutting& cutting = key.dataset->cutting;
  return {.format = cutting.writtenAs,
          .withFilters = true,
          .specs = {key.spec.text},
          .chunk = cutting.chunkShape,
          .chunkBytes = cutting.mostChunkBytes,
          .bound = key.bound};
}

Dimensions parseSides(std::string_view text) {
  const std::string bare = replaced(
      lowercase(text), {{"×", "x"}, {"*", "x"}, {",", "x"}, {"(", ""}, {")", ""}, {"[", ""}, {"]", ""}});
  std::vector<std::string> parts = split(bare, 'x');
  if (parts.size() == 2 && parts[1].empty() && text.find(',') != text.npos)
    parts.pop_back();  // Python's "(5,)".
  Dimensions sides;
  for (const std::string& part : parts) sides.push_back(parseNumber<uint32_t>(part).value_or(0));
  if (sides.empty() || sides.size() > mostDimensions || std::ranges::count(sides, 0) > 0)
    throw UsageError("'{:.60}' should be a shape of whole numbers above 0, such as 1x181x360", text);
  return sides;
}

ErrorBound parseItemBound(std::string_view text) {
  const std::string word = replaced(lowercase(text), {{" ", ""}, {"±", ""}});
  if (word == "exact" || word == "none" || parseNumber<double>(replaced(word, {{"%", ""}})) == 0.0) return {};
  if (word.find_first_of("=,") != word.npos)
    throw UsageError("'{}' should be one bound, such as 0.01 or 0.1%, or 0 for none", text);
  return ErrorBound::parse(word);
}

void FilePlan::setChunk(std::string_view text) {
  const std::string word = lowercase(trimmed(text));
  const bool isSize = word == "whole" || word.ends_with('b') || word.ends_with('k') || word.ends_with('m');
  chunk = isSize ? Dimensions() : parseSides(text);
  chunkBytes = !isSize ? 0 : word == "whole" ? Cutting::wholeArrays : parseSize(text);
}

std::string FilePlan::chunkText() const {
  if (chunkBytes == 0) return shapeText(chunk);
  return chunkBytes == Cutting::wholeArrays ? "whole" : fmt::format("{}B", chunkBytes);
}

std::string toJsonText(const FilePlan& plan) {
  Json others = Json::object();
  if (!plan.specs.empty()) others["spec"] = fmt::format("{}", fmt::join(plan.specs, ","));
  if (!plan.chunkText().empty()) others["chunk"] = plan.chunkText();
  if (plan.bound) others["error"] = plan.bound.text();
  const StorageTerms& terms = plan.terms;
  const Json storage{{"months", terms.months},
                     {"reads", terms.reads},
                     {"storage_price", terms.pricePerTBMonth},
                     {"cpu_price", terms.pricePerCoreHour}};
  std::vector<std::string> lines(plan.items.size());
  std::ranges::transform(plan.items, lines.begin(),
                         [](const ItemPlan& item) { return "\n    " + lineOf(jsonOf(item)); });
  return fmt::format(
      "{{\n  \"format\": {},\n  \"for\": \"{}\",\n  \"with_filters\": {},\n  \"read_shapes\": {},\n"
      "  \"storage\": {},\n  \"other_items\": {},\n  \"items\": [{}\n  ]\n}}\n",
      planFormat, lowercase(titleOf(plan.format)), plan.withFilters, toText(plan.readShapes), lineOf(storage),
      lineOf(others), fmt::join(lines, ","));
}

FilePlan readPlanFile(const std::filesystem::path& path) {
  FilePlan plan;
  readVersionedJson(path, 256 * MiB, planFormat, [&](const Json& json) {
    if (!json.contains("items"))
      throw Error("it is no plan, since it has no items; 'recommend --plan' writes one");
    checkKeys(json, {"format", "for", "with_filters", "read_shapes", "storage", "other_items", "items"});
    if (!typedAt(json, "for").empty()) plan.format = parseFileFormat(typedAt(json, "for"));
    plan.withFilters = json.contains("with_filters") && valueAt<bool>(json, "with_filters");
    for (const Json& shape : json.value("read_shapes", Json::array()))
      plan.readShapes.push_back(parseReadShape(shape.is_string() ? shape.get<std::string>() : toText(shape)));

    const Json storage = json.value("storage", Json::object());
    checkKeys(storage, {"months", "reads", "storage_price", "cpu_price"});
    const auto take = [&](const char* key, double& term, auto parse) {
      if (storage.contains(key)) term = parse(typedAt(storage, key));
    };
    take("months", plan.terms.months, parseMonths);
    take("reads", plan.terms.reads, parseAmount);
    take("storage_price", plan.terms.pricePerTBMonth, parseStoragePrice);
    take("cpu_price", plan.terms.pricePerCoreHour, parseAmount);

    const Json others = json.value("other_items", Json::object());
    checkKeys(others, {"spec", "chunk", "error"});
    if (!typedAt(others, "spec").empty()) plan.specs = {typedAt(others, "spec")};
    if (!typedAt(others, "chunk").empty()) plan.setChunk(typedAt(others, "chunk"));
    if (const std::string bound = typedAt(others, "error"); !bound.empty())
      plan.bound = bound.find('=') == bound.npos ? parseItemBound(bound) : ErrorBound::parse(bound);

    std::set<std::string> names;
    for (const Json& item : arrayAt(json, "items")) {
      if (!names.insert(plan.items.emplace_back(itemPlanFrom(item)).name).second)
        throw Error("it names '{}' twice", plan.items.back().name);
    }
  });
  return plan;
}

}  // namespace packscope
