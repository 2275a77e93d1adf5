#include "readers/zarr/metadata.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <numeric>

#include "core/base/error.h"
#include "readers/support/numpy_type.h"

namespace packscope::zarr {
namespace {

std::string fillOf(const JsonHeader& value, const std::string& type) {
  if (type.starts_with("complex") && value.is_array() && value.size() == 2) {
    const std::string half = typeOfKind('f', bytesOfType(type) / 2);
    return fillOf(value[0], half) + fillOf(value[1], half);
  }
  if (value.is_boolean()) return elementFromText(type, value.get<bool>() ? "1" : "0");
  const std::string text = value.is_string()   ? value.get<std::string>()
                           : value.is_number() ? value.dump()
                                               : "";
  if (!text.starts_with("0x")) return elementFromText(type, text == "NaT" ? std::to_string(INT64_MIN) : text);
  uint64_t bits = 0;
  std::from_chars(text.data() + 2, text.data() + text.size(), bits, 16);
  return {reinterpret_cast<const char*>(&bits), std::min(bytesOfType(type), sizeof bits)};
}

void addCodec(Array& array, std::string name, const JsonHeader& settings) {
  if (constexpr std::string_view prefix = "numcodecs."; name.starts_with(prefix))
    name.erase(0, prefix.size());
  if (name.starts_with("vlen-")) return;  // Its output, the texts behind their lengths, is what is measured.
  if (!array.codecs.emplace_back(Codec{name.substr(0, 40), settings}).isKnown())
    array.problem = fmt::format("it needs the filter '{:.40}', which Packscope lacks", name);
  constexpr size_t mostCodecs = 8;
  if (array.codecs.size() > mostCodecs) throw Error("it has more than the limit of {} filters", mostCodecs);
}

void parseVersion2(Array& array, const JsonHeader& metadata) {
  if (textOf(metadata, "dtype") != "|O") {
    const NumpyType type = numpyTypeOf(memberOf(metadata, "dtype"));
    array = {array.shape, type.name, type.bytes, type.isBigEndian};
  }
  array.chunk = countsAt(metadata, "chunks");
  for (size_t i = array.shape.size(); i-- > 0 && textOf(metadata, "order") == "F";) array.order.push_back(i);
  for (const JsonHeader& filter : memberOf(metadata, "filters"))
    addCodec(array, textOf(filter, "id"), filter);
  if (const JsonHeader& compressor = memberOf(metadata, "compressor"); !compressor.is_null())
    addCodec(array, textOf(compressor, "id"), compressor);
  array.separator = textOf(metadata, "dimension_separator") == "/" ? "/" : ".";
}

void parseCodecs(Array& array, const JsonHeader& codecs) {
  for (const JsonHeader& codec : codecs) {
    const std::string name = textOf(codec, "name");
    const JsonHeader& settings = memberOf(codec, "configuration");
    if (name == "bytes" || name == "endian") {
      array.isBigEndian = textOf(settings, "endian") == "big";
    } else if (name == "transpose" && array.order.empty()) {
      array.order = countsAt(settings, "order");
    } else if (name == "sharding_indexed" && codecs.size() == 1 && array.shard.empty()) {
      array.shard = std::exchange(array.chunk, countsAt(settings, "chunk_shape"));
      array.indexComesFirst = textOf(settings, "index_location") == "start";
      for (const JsonHeader& step : memberOf(settings, "index_codecs")) {
        if (textOf(step, "name") == "crc32c") array.indexCodecs.push_back({"crc32c", {}});
      }
      parseCodecs(array, memberOf(settings, "codecs"));
    } else {
      addCodec(array, name, settings);
    }
  }
}

void parseVersion3(Array& array, const JsonHeader& metadata) {
  const JsonHeader& type = memberOf(metadata, "data_type");
  std::string name = type.is_string() ? type.get<std::string>() : textOf(type, "name");
  name.erase(0, name.starts_with("numpy.") ? 6 : 0);
  const JsonHeader& length = memberOf(memberOf(type, "configuration"), "length_bytes");
  array.elementBytes = length.is_number_unsigned() ? length.get<uint64_t>() : bytesOfType(name);
  if (array.elementBytes && array.elementBytes == bytesOfType(name)) array.type = name.substr(0, 20);
  array.chunk = countsAt(memberOf(memberOf(metadata, "chunk_grid"), "configuration"), "chunk_shape");
  parseCodecs(array, memberOf(metadata, "codecs"));
  const JsonHeader& keys = memberOf(metadata, "chunk_key_encoding");
  array.keyStart = textOf(keys, "name") == "v2" ? "" : "c";
  array.separator = textOf(memberOf(keys, "configuration"), "separator").substr(0, 1);
  if (array.separator.empty()) array.separator = array.keyStart.empty() ? "." : "/";
}

void checkGeometry(const Array& array) {
  const size_t rank = array.shape.size();
  if (array.chunk.size() != rank || std::ranges::count(array.chunk, 0) > 0)
    throw Error("its chunks do not fit its shape");
  Dimensions axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  if (!array.order.empty() &&
      !std::is_permutation(array.order.begin(), array.order.end(), axes.begin(), axes.end()))
    throw Error("its transposition does not fit its shape");
  for (size_t i = 0; i < array.shard.size(); ++i) {
    if (array.shard.size() != rank || array.shard[i] == 0 || array.shard[i] % array.chunk[i])
      throw Error("its shards are not made of whole chunks");
  }
}

}  // namespace

std::string Array::keyOf(const Dimensions& position) const {
  if (position.empty()) return keyStart.empty() ? "0" : keyStart;
  return (keyStart.empty() ? "" : keyStart + separator) + shapeText(position, separator);
}

std::optional<Array> parseArray(const JsonHeader& metadata) {
  const JsonHeader& version = memberOf(metadata, "zarr_format");
  if (version != 2 && version != 3) throw Error("its zarr_format is neither 2 nor 3");
  Array array{countsAt(metadata, "shape")};
  if (arrayBytes(array.shape, 1) == 0) return std::nullopt;
  version == 2 ? parseVersion2(array, metadata) : parseVersion3(array, metadata);
  checkGeometry(array);
  array.fill = fillOf(memberOf(metadata, "fill_value"), array.type);
  if (array.fill.size() != array.elementBytes) array.fill.clear();
  return array;
}

std::vector<std::string> dimensionNamesIn(const JsonHeader& metadata, const JsonHeader& attributes) {
  std::vector<std::string> names;
  for (const JsonHeader* list :
       {&memberOf(metadata, "dimension_names"), &memberOf(attributes, "_ARRAY_DIMENSIONS"),
        &memberOf(memberOf(attributes, "_nczarr_array"), "dimension_references"),
        &memberOf(memberOf(metadata, "_nczarr_array"), "dimrefs"),
        &memberOf(memberOf(metadata, "_NCZARR_ARRAY"), "dimrefs")}) {
    for (const JsonHeader& name : *list) {
      if (name.is_string()) names.push_back(name);
    }
  }
  return names;
}

JsonHeader withPlainFill(JsonHeader attributes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string text = textOf(attributes, "_FillValue");
  if (text.size() != 12 || text.find_first_not_of(digits) != 11 || text[11] != '=') return attributes;
  // Eleven digits of six bits are a little-endian double and two bits to spare.
  uint64_t bits = 0;
  for (size_t i = 0; i < 10; ++i) bits = bits << 6 | digits.find(text[i]);
  attributes["_FillValue"] = std::bit_cast<double>(__builtin_bswap64(bits << 4 | digits.find(text[10]) >> 2));
  return attributes;
}

}  // namespace packscope::zarr
