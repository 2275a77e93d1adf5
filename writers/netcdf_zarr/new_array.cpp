#include "writers/netcdf_zarr/new_array.h"

#include <fmt/ranges.h>

#include <set>

#include "writers/netcdf_zarr/encoder.h"
#include "writers/zarr_store/chunk_files.h"
#include "writers/zarr_store/recoding.h"

namespace packscope::netcdf_zarr {
namespace {

constexpr uint64_t usualTextBytes = 16;

uint64_t roomFor(ValueType type) { return type.isText() ? usualTextBytes : type.bytes; }

// JSON has only one NaN.
std::string asZarrGivesIt(ValueType type, const std::string& element) {
  const bool isNan = type.kind == 'f' && jsonOfFill(type, element) == R"("NaN")";
  return isNan ? elementFromText(typeOfKind('f', type.bytes), "NaN") : element;
}

void appendCount(std::string& bytes, size_t count) {
  const auto narrow = static_cast<uint32_t>(count);
  bytes.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
}

}  // namespace

NewArray::NewArray(Input& input, const Variable& variable) : input_(input), variable_(variable) {
  const ValueType type = variable.type;
  const auto declared = variable.attributes.find("_FillValue");
  declaresFill_ = declared != variable.attributes.end() && declared->second.type == type &&
                  declared->second.elements.size() == 1;
  const bool isChosen =
      variable.unwritten != type.defaultFill() && !zarr::paddingText(variable.unwritten).empty();
  if (declaresFill_ || isChosen)
    fill_ = asZarrGivesIt(type, declaresFill_ ? declared->second.elements[0] : variable.unwritten);
  padding_ = fill_.value_or(variable.paddedShape != variable.shape ? type.defaultFill() : variable.unwritten);

  uint64_t writtenBytes = 0;
  for (const Box& box : variable.written) writtenBytes += arrayBytes(box.size, roomFor(type));
  const uint64_t gapBytes = arrayBytes(variable.paddedShape, roomFor(type)) - writtenBytes;
  // NetCDF's own mark for what was never written may be masked, but zeros may not.
  const bool isMostlyGaps = gapBytes > std::max(writtenBytes, GiB);
  if (isMostlyGaps && !zarr::paddingText(padding_).empty()) fill_ = padding_;
  const bool isComplete = writtenBytes == arrayBytes(variable.shape, roomFor(type));
  writesGaps_ = gapBytes > 0 && (!fill_ || !(isComplete || type.isText() || padding_ == variable.unwritten));
  if (writesGaps_ && isMostlyGaps)
    throw Error("most of it was never written, which in Zarr takes a _FillValue that those places read as");
}

std::optional<WritableArray> NewArray::outline() const {
  if (variable_.shape.empty() || arrayBytes(variable_.shape, variable_.type.bytes) < leastCompressedBytes)
    return std::nullopt;
  return WritableArray{variable_.name, zarr::paddingText(padding_)};
}

std::string NewArray::writeOwnChunks(zarr::OutputFolder& output, const ArrayLayout* given,
                                     Source& source) const {
  const ArrayLayout layout = given ? *given : ownLayout();
  const Dimensions& shape = variable_.paddedShape;
  const std::string metadata = metadataText(layout, "vlen-utf8");
  if (given && !writesGaps_) return metadata;

  std::set<Dimensions> withValues;
  for (const Box& box : variable_.written)
    forEachCell(box, layout.chunk,
                [&](const Dimensions& position, const Box&) { withValues.insert(position); });
  zarr::ChunkFiles files(output, name() + '/', metadata);
  bool isUtf8 = true;
  std::string lastBytes;
  std::string packed;
  const auto write = [&](const Dimensions& position) {
    Box chunk{position, layout.chunk};
    std::ranges::transform(position, layout.chunk, chunk.start.begin(), std::multiplies());
    std::string bytes = variable_.type.isText() ? textsIn(chunk, isUtf8) : elementsIn(chunk);
    if (bytes != lastBytes)
      packed = encodeChunk(layout.coding, lastBytes = std::move(bytes), variable_.type.bytes);
    files.put(position, asBytes(packed));
    source.keepAlive();
  };
  if (!given) std::ranges::for_each(withValues, write);
  if (writesGaps_) {
    forEachCell(Box::whole(shape), layout.chunk, [&](const Dimensions& position, const Box&) {
      if (!withValues.contains(position)) write(position);
    });
  }
  return isUtf8 ? metadata : metadataText(layout, "vlen-bytes");
}

std::string NewArray::attributesText(const ArrayLayout* layout) const {
  zarr::JsonMembers members = jsonOf(variable_.attributes);
  if (declaresFill_) members.erase("_FillValue");
  std::vector<std::string> names;
  std::ranges::transform(variable_.dimensionNames, std::back_inserter(names), jsonOfText);
  members["_ARRAY_DIMENSIONS"] = fmt::format("[{}]", fmt::join(names, ", "));
  const std::string text = zarr::withMembers("", members);
  return layout && layout->errorBound > 0 ? zarr::withErrorBound(text, layout->errorBound) : text;
}

ArrayLayout NewArray::ownLayout() const {
  Dimensions shape = variable_.paddedShape;
  std::ranges::replace(shape, 0, 1);
  const uint64_t room = roomFor(variable_.type);
  return {name(),
          joinedCells(shape, Dimensions(shape.size(), 1), 4 * MiB / room),
          {.codec = arrayBytes(shape, room) < leastCompressedBytes ? "" : "zlib", .level = 4}};
}

std::string NewArray::metadataText(const ArrayLayout& layout, const char* textCodec) const {
  const ValueType type = variable_.type;
  const std::string plain =
      zarr::withMembers("", {{"zarr_format", "2"},
                             {"shape", zarr::asciiJson(variable_.paddedShape)},
                             {"dtype", jsonOfText(type.code())},
                             {"fill_value", fill_ ? jsonOfFill(type, *fill_) : "null"}});
  const std::string text = zarr::recoded(plain, {.elementBytes = type.bytes}, layout);
  return type.isText() ? zarr::withMembers(text, {{"filters", fmt::format(R"([{{"id": "{}"}}])", textCodec)}})
                       : text;
}

std::string NewArray::elementsIn(const Box& chunk) const {
  std::string bytes = padding_;
  const uint64_t total = arrayBytes(chunk.size, padding_.size());
  while (bytes.size() < total) bytes.append(bytes, 0, total - bytes.size());
  if (const std::optional<Box> part = overlapOf(chunk, Box::whole(variable_.shape))) {
    std::vector<uint8_t> read(arrayBytes(part->size, padding_.size()));
    input_.read(variable_, *part, read);
    copyPart(*part, *part, read, chunk, {reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()});
  }
  return bytes;
}

// How many there are, and then each behind its length.
std::string NewArray::textsIn(const Box& chunk, bool& isUtf8) const {
  std::vector<std::string> texts(chunk.count(), padding_);
  if (const std::optional<Box> part = overlapOf(chunk, Box::whole(variable_.shape))) {
    std::vector<std::string> read = input_.readTexts(variable_, *part);
    forEachRun(*part, *part, chunk, [&](uint64_t from, uint64_t to, uint64_t count) {
      std::move(&read[from], &read[from] + count, &texts[to]);
    });
  }
  std::string bytes;
  appendCount(bytes, texts.size());
  for (const std::string& text : texts) {
    appendCount(bytes, text.size());
    bytes += text;
    isUtf8 = isUtf8 && validUtf8(text) == text;
  }
  return bytes;
}

}  // namespace packscope::netcdf_zarr
