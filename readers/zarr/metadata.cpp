#include "readers/zarr/metadata.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <numeric>

#include "core/base/error.h"
#include "core/base/text.h"
#include "readers/support/numpy_type.h"
#include "readers/zarr/texts.h"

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

void lacks(Array& array, std::string_view kind, std::string_view name) {
  if (array.problem.empty())
    array.problem = fmt::format("it needs the {} '{:.40}', which Packscope lacks", kind, name);
}

void addCodec(Array& array, std::string name, const JsonHeader& settings) {
  if (constexpr std::string_view prefix = "numcodecs."; name.starts_with(prefix))
    name.erase(0, prefix.size());
  if (isTextCodec(name)) {
    array.textCodec = name;
  } else if (!array.codecs.emplace_back(Codec{name.substr(0, 40), settings}).isKnown()) {
    lacks(array, "filter", name);
  }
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
  if (array.textCodec == "json2") array.order.clear();  // Its lists nest in C order.
  if (array.elementBytes == 0 && array.textCodec.empty()) lacks(array, "type", textOf(metadata, "dtype"));
}

std::string nameIn(const JsonHeader& extension) {
  return extension.is_string() ? extension.get<std::string>() : textOf(extension, "name");
}

void parseShardIndex(Array& array, const JsonHeader& settings) {
  array.indexComesFirst = textOf(settings, "index_location") == "start";
  for (const JsonHeader& step : memberOf(settings, "index_codecs")) {
    if (nameIn(step) == "crc32c") {
      array.indexCodecs.push_back({"crc32c", {}});
    } else if (nameIn(step) == "bytes" || nameIn(step) == "endian") {
      array.isIndexBigEndian = textOf(memberOf(step, "configuration"), "endian") == "big";
    } else {
      lacks(array, "filter for the index of a shard", nameIn(step));
    }
  }
}

void parseCodecs(Array& array, const JsonHeader& codecs) {
  // Bytes are swapped and dimensions put in order last, which is wrong if a filter came before those steps.
  const auto mustComeFirst = [&](const char* step) {
    if (!std::ranges::all_of(array.codecs, [](const Codec& codec) { return codec.name == "bitround"; }))
      lacks(array, "step after a filter", step);
  };
  for (const JsonHeader& codec : codecs) {
    const std::string name = nameIn(codec);
    const JsonHeader& settings = memberOf(codec, "configuration");
    if (name == "bytes" || name == "endian") {
      array.isBigEndian = textOf(settings, "endian") == "big";
      if (array.isBigEndian) mustComeFirst("big-endian bytes");
    } else if (name == "transpose" && array.order.empty()) {
      array.order = countsAt(settings, "order");
      mustComeFirst("transpose");
    } else if (name == "sharding_indexed" && codecs.size() == 1 && array.shard.empty()) {
      array.shard = std::exchange(array.chunk, countsAt(settings, "chunk_shape"));
      parseShardIndex(array, settings);
      parseCodecs(array, memberOf(settings, "codecs"));
    } else if (name == "sharding_indexed") {
      array.problem = "its shards lie within other shards or filters, which Packscope does not read";
    } else if (name == "packbits") {
      lacks(array, "filter", name);  // Only that of numcodecs is known, which has another layout.
    } else {
      addCodec(array, name, settings);
    }
  }
}

// 0 if it varies or is not known.
uint64_t bytesOfVersion3Type(const JsonHeader& type) {
  const std::string name = replaced(nameIn(type), {{"numpy.", ""}});
  const JsonHeader& settings = memberOf(type, "configuration");
  if (memberOf(settings, "length_bytes").is_number_unsigned()) return settings["length_bytes"];
  if (name.starts_with("float8_")) return 1;
  if (name.starts_with('r')) return parseNumber<uint32_t>(name.substr(1)).value_or(0) / 8;
  uint64_t bytes = bytesOfType(name);
  for (const JsonHeader& field : memberOf(settings, "fields")) {
    const uint64_t more =
        bytesOfVersion3Type(field.is_array() && field.size() > 1 ? field[1] : memberOf(field, "data_type"));
    if (more == 0 || more > largestStoredChunk) return 0;
    bytes += more;
  }
  return bytes;
}

void parseVersion3(Array& array, const JsonHeader& metadata) {
  const JsonHeader& type = memberOf(metadata, "data_type");
  const std::string name = replaced(nameIn(type), {{"numpy.", ""}});
  array.elementBytes = bytesOfVersion3Type(type);
  if (array.elementBytes && array.elementBytes == bytesOfType(name)) array.type = name.substr(0, 20);
  const JsonHeader& grid = memberOf(metadata, "chunk_grid");
  if (!nameIn(grid).empty() && nameIn(grid) != "regular") {
    lacks(array, "grid of chunks", nameIn(grid));
    array.chunk = array.shape;
  } else {
    array.chunk = countsAt(memberOf(grid, "configuration"), "chunk_shape");
  }
  parseCodecs(array, memberOf(metadata, "codecs"));
  for (const JsonHeader& step : memberOf(metadata, "storage_transformers"))
    lacks(array, "storage transformer", nameIn(step));
  if (array.elementBytes == 0 && array.textCodec.empty()) lacks(array, "type", name);
  const JsonHeader& keys = memberOf(metadata, "chunk_key_encoding");
  if (!keys.is_null() && nameIn(keys) != "v2" && nameIn(keys) != "default")
    lacks(array, "naming of chunks", nameIn(keys));
  array.keyStart = nameIn(keys) == "v2" ? "" : "c";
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

std::optional<Dimensions> Array::positionOf(const std::string& key) const {
  const Dimensions across = cellsAcross(shape, shard.empty() ? chunk : shard);
  const std::vector<std::string> parts = split(key, separator[0]);
  Dimensions position;
  for (size_t i = !keyStart.empty(); i < parts.size() && position.size() < across.size(); ++i)
    position.push_back(parseNumber<uint64_t>(parts[i]).value_or(UINT64_MAX));
  if (!std::ranges::equal(position, across, std::less()) || keyOf(position) != key) return std::nullopt;
  return position;
}

std::optional<Array> parseArray(const JsonHeader& metadata) {
  const JsonHeader& version = memberOf(metadata, "zarr_format");
  if (version != 2 && version != 3) throw Error("its zarr_format is neither 2 nor 3");
  Array array{countsAt(metadata, "shape")};
  if (arrayBytes(array.shape, 1) == 0) return std::nullopt;
  version == 2 ? parseVersion2(array, metadata) : parseVersion3(array, metadata);
  checkGeometry(array);
  if (!array.textCodec.empty()) std::tie(array.type, array.elementBytes) = std::pair(untyped, 0);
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
