#include "readers/support/safetensors_header.h"

#include <charconv>
#include <map>
#include <utility>

#include "readers/support/json_header.h"
#include "readers/support/reader.h"

namespace packscope {
namespace {

std::string typeOfTensor(const std::string& dtype) {
  static const std::map<char, char> kinds{{'I', 'i'}, {'U', 'u'}, {'F', 'f'}, {'C', 'c'}};
  if (dtype == "BOOL") return "bool";
  if (dtype == "BF16") return "bfloat16";
  const auto bits = parseNumber<unsigned>(dtype.substr(1));
  return bits && *bits % 8 == 0 && kinds.contains(dtype[0]) ? typeOfKind(kinds.at(dtype[0]), *bits / 8)
                                                            : untyped;
}

ListedItem tensorOf(const std::string& name, const JsonHeader& entry, uint64_t dataBytes) {
  const std::string dtype = textOf(entry, "dtype").substr(0, 20);
  if (dtype.empty()) throw Error("it has no dtype");
  ListedItem item =
      ListedItem::array(name, typeOfTensor(dtype), countsAt(entry, "shape"), dtype.starts_with("F8_"));
  const Dimensions offsets = countsAt(entry, "data_offsets");
  if (offsets.size() != 2 || offsets[0] > offsets[1])
    throw Error("its data_offsets must be a start and an end, in that order");
  if (offsets[1] > dataBytes) {
    throw Error("it ends at byte {}, but only {} follow the header, so the file is cut short",
                formatCount(offsets[1]), formatCount(dataBytes));
  }
  item.offset = offsets[0];
  if (item.type == untyped) item.storedAs = dtype;
  if (item.elementBytes == 0) item.bytes = item.storedBytes = offsets[1] - offsets[0];
  if (item.bytes != offsets[1] - offsets[0]) {
    throw Error("its type and shape ({}) need {} bytes, but its data_offsets span {}", item.typeAndShape(),
                formatCount(item.bytes), formatCount(offsets[1] - offsets[0]));
  }
  return item;
}

struct SkimmedEntry {
  std::string_view name{}, dtype{};
  Dimensions shape{};
  uint64_t start = 0, end = 0;
};

void visitIfSensible(SkimmedEntry& entry, const std::function<void(const ListedItem&)>& visit) {
  if (entry.dtype.empty() || entry.start >= entry.end || entry.end > UINT64_MAX / 4) return;
  ListedItem item = ListedItem::array(std::string(entry.name), typeOfTensor(std::string(entry.dtype)),
                                      std::move(entry.shape));
  if (item.elementBytes == 0) item.bytes = entry.end - entry.start;
  item.offset = entry.start;
  if (item.bytes == entry.end - entry.start) visit(item);
}

}  // namespace

void skimTensors(std::string_view header, const std::function<void(const ListedItem&)>& visit) {
  SkimmedEntry entry;
  std::string_view key, text;
  int depth = 0;
  bool isValue = false;
  for (const char *next = header.data(), *end = next + header.size(); next < end; ++next) {
    if (*next == '"') {
      const char* const first = ++next;
      while (next < end && *next != '"') next += *next == '\\' && next + 1 < end ? 2 : 1;
      if (next == end) return;
      text = {first, next};
      if (depth == 1) entry = {.name = text};
      if (depth == 2 && isValue && key == "dtype") entry.dtype = text;
    } else if (*next == ':' || *next == ',') {
      isValue = *next == ':';
      if (isValue) key = text;
    } else if (*next == '{' || *next == '[') {
      ++depth;
      isValue = false;
    } else if (*next == '}' || *next == ']') {
      if (--depth == 1) visitIfSensible(entry, visit);
    } else if (depth == 3 && *next >= '0' && *next <= '9') {
      uint64_t number = 0;
      next = std::from_chars(next, end, number).ptr - 1;
      if (key == "shape") entry.shape.push_back(number);
      if (key == "data_offsets") entry.start = std::exchange(entry.end, number);
    }
  }
}

std::vector<ListedItem> tensorsIn(std::string_view text, std::optional<uint64_t> dataBytes) {
  const JsonHeader header = parseJsonObject(text, "its header");
  std::vector<ListedItem> tensors;
  for (const auto& entry : header.items()) {
    if (entry.key() == "__metadata__") continue;
    tensors.push_back(about("tensor", entry.key(), [&] {
      return tensorOf(entry.key(), entry.value(), dataBytes.value_or(UINT64_MAX));
    }));
    if (tensors.back().bytes == 0) tensors.pop_back();
  }
  std::ranges::stable_sort(tensors, {}, &ListedItem::offset);
  uint64_t covered = 0;
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (i > 0 && tensors[i].offset < tensors[i - 1].offset + tensors[i - 1].bytes)
      throw Error("the tensors '{:.100}' and '{:.100}' overlap", tensors[i - 1].name, tensors[i].name);
    covered += tensors[i].bytes;
  }
  if (covered != dataBytes.value_or(covered))
    throw Error("its tensors cover {} bytes, but {} follow the header", formatCount(covered),
                formatCount(*dataBytes));
  return tensors;
}

}  // namespace packscope
