#include "readers/zarr/metadata.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "core/base/error.h"
#include "core/base/text.h"
#include "readers/support/file_view.h"
#include "readers/support/numpy_type.h"
#include "readers/zarr/texts.h"

namespace packscope::zarr {
namespace {

std::optional<std::string> fromBase64(std::string_view text) {
  if (text.size() % 4) return std::nullopt;
  std::string bytes;
  uint32_t bits = 0;
  for (size_t i = 0; i < text.size() && text[i] != '='; ++i) {
    const size_t digit = base64Digits.find(text[i]);
    if (digit == std::string_view::npos) return std::nullopt;
    bits = bits << 6 | digit;
    if (i % 4) bytes += static_cast<char>(bits >> (6 - i % 4 * 2));
  }
  return bytes;
}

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

void parseFill(Array& array, const JsonHeader& metadata) {
  const JsonHeader& value = memberOf(metadata, "fill_value");
  if (value.is_null() || value == "" || array.elementBytes == 0) return;
  array.fill = fillOf(value, array.type);
  // Bytes and records are in base64, but NumPy's Unicode is not.
  const bool isUnicode = textOf(metadata, "dtype").find('U') == 1 ||
                         textOf(memberOf(metadata, "data_type"), "name").ends_with("utf32");
  if (array.type == untyped && value.is_string() && !isUnicode && array.elementBytes <= MiB) {
    array.fill = fromBase64(value.get<std::string>()).value_or("");
    if (!array.fill.empty()) array.fill.resize(array.elementBytes);
  }
  array.isFillKnown = array.fill.size() == array.elementBytes;
  if (!array.isFillKnown) array.fill.clear();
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
    } else if (name == tensorSerializer) {
      addCodec(array, tensorCodec, settings);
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
  const std::vector<std::string> parts = split(key, separator[0]);
  Dimensions position;
  for (size_t i = !keyStart.empty(); i < parts.size() && position.size() < shape.size(); ++i)
    position.push_back(parseNumber<uint64_t>(parts[i]).value_or(UINT64_MAX));
  if (position.size() != shape.size() || keyOf(position) != key) return std::nullopt;
  return position;
}

uint64_t Array::swappedWordBytes() const {
  return isBigEndian ? bytesOfType(type) / (type.starts_with("complex") ? 2 : 1) : 0;
}

uint64_t Array::indexBytes() const {
  return arrayBytes(cellsAcross(shard, chunk), indexEntryBytes) + 4 * indexCodecs.size();
}

Dimensions takeShardPosition(Dimensions& position, const Dimensions& chunksAcrossShard) {
  Dimensions outer = position;
  for (size_t i = 0; i < outer.size(); ++i) {
    outer[i] /= chunksAcrossShard[i];
    position[i] %= chunksAcrossShard[i];
  }
  return outer;
}

std::optional<Array> parseArray(const JsonHeader& metadata) {
  const JsonHeader& version = memberOf(metadata, "zarr_format");
  if (version != 2 && version != 3) throw Error("its zarr_format is neither 2 nor 3");
  Array array{countsAt(metadata, "shape")};
  if (arrayBytes(array.shape, 1) == 0) return std::nullopt;
  version == 2 ? parseVersion2(array, metadata) : parseVersion3(array, metadata);
  checkGeometry(array);
  if (!array.textCodec.empty()) std::tie(array.type, array.elementBytes) = std::pair(untyped, 0);
  array.format = version;
  parseFill(array, metadata);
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
  const std::string bytes = fromBase64(textOf(attributes, "_FillValue")).value_or("");
  if (bytes.size() == sizeof(double))
    attributes["_FillValue"] = valueOfElement("float64", asBytes(bytes).data());
  return attributes;
}

}  // namespace packscope::zarr
