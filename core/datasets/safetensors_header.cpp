#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/base/error.h"
#include "core/datasets/dataset.h"
#include "core/datasets/tensor_header.h"

namespace packscope {
namespace {

// Unlike Json, it does not search all the keys for each new one.
using Value = nlohmann::json;

constexpr size_t lengthBytes = 8;

// The parser's own callback would do, but takes quadratic time in the number of tensors.
void checkDepth(std::span<const uint8_t> text) {
  int depth = 0;
  bool inString = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      inString = !inString;
    } else if (inString) {
      i += text[i] == '\\' ? 1 : 0;
    } else if (text[i] == '[' || text[i] == '{') {
      if (++depth > deepestTensorHeader) throw Error("its header is nested too deeply");
    } else if (text[i] == ']' || text[i] == '}') {
      --depth;
    }
  }
}

Value parseObject(std::span<const uint8_t> text) {
  checkDepth(text);
  Value header = Value::parse(text.begin(), text.end(), nullptr, false);
  if (!header.is_object()) throw Error("its header is cut short, damaged or not a JSON object");
  return header;
}

std::vector<uint64_t> countsAt(const Value& entry, const char* key) {
  const auto found = entry.find(key);
  if (found == entry.end() || !found->is_array() || !std::ranges::all_of(*found, &Value::is_number_unsigned))
    throw Error("its {} must be a list of whole numbers from 0 to 2^64 - 1", key);
  return found->get<std::vector<uint64_t>>();
}

// Returns the bytes of an element, or 0 if the type is unknown.
uint64_t setType(Tensor& tensor, const std::string& dtype) {
  static const std::map<std::string, packscope_element> elements{
      {"I8", PACKSCOPE_INT8},       {"U8", PACKSCOPE_INT8},     {"I16", PACKSCOPE_INT16},
      {"U16", PACKSCOPE_INT16},     {"I32", PACKSCOPE_INT32},   {"U32", PACKSCOPE_INT32},
      {"I64", PACKSCOPE_INT64},     {"U64", PACKSCOPE_INT64},   {"F16", PACKSCOPE_FLOAT16},
      {"BF16", PACKSCOPE_BFLOAT16}, {"F32", PACKSCOPE_FLOAT32}, {"F64", PACKSCOPE_FLOAT64}};
  const auto found = elements.find(dtype);
  if (found == elements.end()) {
    tensor.type = dtype == "BOOL" ? "bool" : headerWords(dtype);
    return dtype == "BOOL" || dtype.starts_with("F8_") ? 1 : 0;
  }
  tensor.element = found->second;
  tensor.type = fmt::format("{}{}", dtype[0] == 'U' ? "u" : "", nameOf(tensor.element));
  return bytesOf(tensor.element);
}

Tensor tensorOf(const std::string& name, const Value& entry, Extent data) {
  Tensor tensor{.name = headerWords(name)};
  try {
    if (!entry.contains("dtype") || !entry["dtype"].is_string()) throw Error("it has no dtype");
    const uint64_t elementBytes = setType(tensor, entry["dtype"].get<std::string>());
    tensor.dimensions = countsAt(entry, "shape");
    const uint64_t bytes = arrayBytes(tensor.dimensions, std::max<uint64_t>(elementBytes, 1));
    const std::vector<uint64_t> offsets = countsAt(entry, "data_offsets");
    if (offsets.size() != 2 || offsets[0] > offsets[1])
      throw Error("its data_offsets must be a start and an end, in that order");
    if (offsets[1] > data.bytes) {
      throw Error("it ends at byte {}, but only {} follow the header", formatCount(offsets[1]),
                  formatCount(data.bytes));
    }
    tensor.extent = {data.offset + offsets[0], offsets[1] - offsets[0]};
    if ((elementBytes || bytes == 0) && bytes != tensor.extent.bytes) {
      throw Error("its type and shape ({}, {}) need {} bytes, but its data_offsets span {}", tensor.type,
                  tensor.shapeText(), formatCount(bytes), formatCount(tensor.extent.bytes));
    }
  } catch (const Error& failure) {
    throw Error("the tensor '{}': {}", tensor.name, failure.what());
  }
  return tensor;
}

void checkEndToEnd(const std::vector<Tensor>& tensors, Extent data) {
  uint64_t covered = 0;
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (i > 0 && tensors[i].extent.offset < tensors[i - 1].extent.end())
      throw Error("the tensors '{}' and '{}' overlap", tensors[i - 1].name, tensors[i].name);
    covered += tensors[i].extent.bytes;
  }
  if (covered != data.bytes) {
    throw Error("its tensors cover {} bytes, but {} follow the header", formatCount(covered),
                formatCount(data.bytes));
  }
}

}  // namespace

uint64_t safetensorsHeaderBytes(std::span<const uint8_t> start, uint64_t fileBytes) {
  if (start.size() < lengthBytes) throw Error("its header is cut short");
  return endOfHeader(lengthBytes, littleEndian(start.first(lengthBytes)), largestSafetensorsHeader,
                     fileBytes);
}

std::vector<Tensor> parseSafetensorsHeader(std::span<const uint8_t> start, uint64_t fileBytes) {
  const uint64_t end = safetensorsHeaderBytes(start, fileBytes);
  if (end > start.size()) throw Error("its header is cut short");
  const Value header = parseObject(start.first(end).subspan(lengthBytes));
  const Extent data{end, fileBytes - end};
  std::vector<Tensor> tensors;
  for (const auto& item : header.items()) {
    if (item.key() == "__metadata__") continue;
    Tensor tensor = tensorOf(item.key(), item.value(), data);
    if (tensor.extent.bytes) tensors.push_back(std::move(tensor));
  }
  std::ranges::stable_sort(tensors, {}, [](const Tensor& tensor) { return tensor.extent.offset; });
  checkEndToEnd(tensors, data);
  return tensors;
}

}  // namespace packscope
