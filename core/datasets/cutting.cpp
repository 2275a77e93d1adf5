#include "core/datasets/cutting.h"

#include <array>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

std::vector<std::string> sidesIn(std::string_view text) {
  return split(replaced(lowercase(text), {{"×", "x"}, {"*", "x"}}), 'x');
}

}  // namespace

std::string_view titleOf(FileFormat format) {
  return std::array{"", "HDF5", "netCDF", "Zarr", "Parquet"}.at(static_cast<size_t>(format));
}

FileFormat parseFileFormat(std::string_view text) {
  using enum FileFormat;
  for (const FileFormat format : {Hdf5, NetCdf, Zarr, Parquet}) {
    if (lowercase(trimmed(text)) == lowercase(titleOf(format))) return format;
  }
  throw UsageError("unknown format '{}'; there are hdf5, netcdf, zarr and parquet", text);
}

NewPages Cutting::newPages() const {
  if (rewritesPages) return {NewPages::Layout::Default};
  return writtenAs == FileFormat::Parquet ? NewPages{NewPages::Layout::Kept, mostChunkBytes} : NewPages();
}

Cutting Cutting::in(FileFormat format, std::optional<uint64_t> chunkBytes) const {
  if (linesPerMessage || format == FileFormat::None) return *this;
  Cutting cutting{.writtenAs = format};
  if (!chunkBytes && mostChunkBytes) chunkBytes = mostChunkBytes == wholeArrays ? 0 : mostChunkBytes;
  if (format == FileFormat::Parquet) {
    cutting.mostChunkBytes = chunkBytes.value_or(0);
  } else if (!chunkShape.empty()) {
    cutting.chunkShape = chunkShape;
  } else if (chunkBytes) {
    cutting.mostChunkBytes = *chunkBytes ? *chunkBytes : wholeArrays;
  }
  return cutting;
}

std::string Cutting::text() const {
  if (writtenAs != FileFormat::None) {
    std::string text = shapeText(chunkShape);
    if (mostChunkBytes) text = mostChunkBytes == wholeArrays ? "whole" : formatExactSize(mostChunkBytes);
    return fmt::format("{}{}as {}", text, text.empty() ? "" : " ", titleOf(writtenAs));
  }
  if (rewritesPages) return "default pages";
  if (linesPerMessage == 0) return shapeText(chunkShape);
  return linesPerMessage == 1 ? "lines" : fmt::format("{} lines", linesPerMessage);
}

std::string Cutting::title() const {
  if (writtenAs == FileFormat::None || writtenAs == FileFormat::Parquet) return text();
  return replaced(text(), {{"as ", "in "}}) + "'s chunks";
}

bool looksLikeShape(std::string_view text) {
  return sidesIn(text).size() > 1 || (' ' + lowercase(text)).find(" as ") != text.npos;
}

Cutting parseCutting(std::string_view text) {
  const std::string word = lowercase(trimmed(text));
  if (word.empty() || word == "whole" || word == "uncut") return {};
  if (const size_t as = (' ' + word).rfind(" as "); as != word.npos) {
    const FileFormat format = parseFileFormat(word.substr(as + 3));
    const std::string cut(trimmed(word.substr(0, as)));
    if (cut == "whole") return Cutting().in(format, 0);
    return cut.ends_with('b') ? Cutting().in(format, parseSize(cut)) : parseCutting(cut).in(format);
  }
  if (word == "default pages") return {.rewritesPages = true};
  const auto countIn = [&](std::string_view part) {
    const uint32_t count = parseNumber<uint32_t>(trimmed(part)).value_or(0);
    if (count == 0)
      throw UsageError("'{}' is neither a chunk's shape, such as 17x16x16, nor lines, such as '100 lines'",
                       text);
    return count;
  };
  if (word.ends_with("lines") || word.ends_with("line")) {
    const size_t unit = word.rfind("line");
    return {{}, unit == 0 ? 1 : countIn(word.substr(0, unit))};
  }
  Cutting cutting;
  for (const std::string& side : sidesIn(word)) cutting.chunkShape.push_back(countIn(side));
  if (cutting.chunkShape.size() > mostDimensions)
    throw UsageError("a chunk has at most {} dimensions", mostDimensions);
  return cutting;
}

}  // namespace packscope
