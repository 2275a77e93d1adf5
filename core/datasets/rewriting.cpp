#include "core/datasets/rewriting.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/datasets/chunk_shapes.h"

namespace packscope {
namespace {

// Empty if that format's recipe does not take the item's file. Only a Zarr store may lie in an archive.
std::string sourceOf(const FoundItem& item, FileFormat format) {
  if (!item.origin.format) return {};
  const std::string_view reader = item.origin.format->reader;
  if (reader == "zarr")
    return format != FileFormat::Zarr ? "" : item.locator.ends_with("zarr.json") ? "zarr3" : "zarr2";
  if (item.origin.file->spool || item.origin.file->offset) return {};
  if (reader == "parquet") return format == FileFormat::Parquet ? "parquet" : "";
  if (!Cutting().in(format).padsChunks()) return {};
  return std::string(reader == "netcdf" ? "netcdf3" : reader == "hdf5" || reader == "npy" ? reader : "");
}

bool isCopied(const FoundItem& item, const Cutting& cutting) {
  if (item.crop) return isCopied(*item.crop->of, cutting);
  const std::string source = sourceOf(item, cutting.writtenAs);
  if (!cutting.padsChunks() || source.empty() || !item.problem.empty()) return false;
  if (source == "npy" && cutting.writtenAs == FileFormat::Zarr) return false;
  return item.dimensions.empty() || arrayBytes(item.dimensions, item.elementBytes) < leastCompressedBytes;
}

// What a recipe writes around one array.
uint64_t framingOfNpy(FileFormat format) { return format == FileFormat::Zarr ? 380 : 1400; }

}  // namespace

std::vector<size_t> withoutCopiedItems(const Contents& contents, std::vector<size_t> chosen,
                                       const Cutting& cutting) {
  std::erase_if(chosen, [&](size_t i) { return isCopied(contents.items[i], cutting); });
  if (chosen.empty())
    throw Error("it holds no array of {} or more, so the {} recipe would compress nothing",
                formatExactSize(leastCompressedBytes), titleOf(cutting.writtenAs));
  return chosen;
}

std::optional<Dataset::Rewriting> rewritingOf(const Contents& contents, const Dataset& dataset) {
  const Cutting& cutting = dataset.cutting;
  const FileFormat format = cutting.writtenAs;
  if (std::ranges::any_of(contents.items,
                          [&](const FoundItem& item) { return sourceOf(item, format).empty(); }))
    return std::nullopt;
  Dataset::Rewriting rewriting{.source = sourceOf(contents.items[0], format),
                               .bytesNow = contents.inputBytes};
  for (const FoundItem& item : contents.items) {
    if (sourceOf(item, format) == "zarr3") rewriting.source = "zarr3";  // It allows the least.
    rewriting.framingBytes += sourceOf(item, format) == "npy" ? framingOfNpy(format) : item.framingOfNewPages;
    rewriting.dataBytes += item.bytes;
    if (isCopied(item, cutting)) rewriting.copied.push_back(item.name);
  }
  uint64_t rest = contents.inputBytes;
  for (const DatasetItem& taken : dataset.items) {
    const FoundItem& item = contents.items[taken.index];
    rest -= std::min(rest, item.storedBytes);
    const Dimensions chunk = chunkOnGrid(item, cutting);
    if (chunk.empty() || format == FileFormat::Zarr) continue;
    const uint64_t chunks = bytesWhenCut(item, cutting) / arrayBytes(chunk, item.elementBytes);
    rewriting.framingBytes += chunkIndexBytes(item.dimensions.size(), chunks);
  }
  if (rewriting.isForApply()) rewriting.framingBytes += rest;
  return rewriting;
}

}  // namespace packscope
