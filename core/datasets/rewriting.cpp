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

bool isStoredWith(const Item& item, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return item.storedAs.find(word) != word.npos; });
}

uint64_t framingOfChunks(const FoundItem& item, uint64_t chunks, const Cutting& cutting) {
  const uint64_t checksums =
      isStoredWith(item, {"fletcher32", "crc32", "adler32", "jenkins"}) ? 4 * chunks : 0;
  if (cutting.writtenAs != FileFormat::Zarr)
    return checksums + chunkIndexBytes(item.dimensions.size(), chunks);
  const bool keepsShards = cutting == Cutting().in(FileFormat::Zarr) && isStoredWith(item, {"shards"});
  return checksums + (keepsShards ? 16 * chunks : 0);
}

// All but the chunks of the arrays that are compressed, and for Zarr with the chunks that those have now.
// Nothing if the file holds what the format cannot.
std::optional<uint64_t> framingOfFile(const FoundItem& item, FileFormat format, Readers& readers) {
  constexpr uint64_t hdf5WithOneArray = 1400;
  constexpr uint64_t zarrWithOneArray = 380;
  const std::string source = sourceOf(item, format);
  if (source == "parquet") return 0;
  if (source == "npy") return format == FileFormat::Zarr ? zarrWithOneArray : hdf5WithOneArray;
  if (source.starts_with("zarr")) {
    uint64_t bytes = 0;
    for (const StoredFile& file : item.origin.tree->under(item.origin.file->name)) bytes += file.bytes;
    return bytes;
  }
  static const Format copier{"a file whose copy is to be measured", "hdf5_copy", nullptr};
  Spool unused;
  const Listing copy = readers.list({&copier, item.origin.tree, item.origin.file}, unused, 0, {});
  const auto found = std::ranges::find(copy.items, format == FileFormat::Zarr ? "zarr" : "hdf5", &Item::name);
  return found == copy.items.end() ? std::nullopt : std::optional(found->storedBytes);
}

}  // namespace

std::vector<size_t> withoutCopiedItems(const Contents& contents, std::vector<size_t> chosen,
                                       const Cutting& cutting) {
  std::erase_if(chosen, [&](size_t i) { return isCopied(contents.items[i], cutting); });
  if (chosen.empty())
    throw Error("it holds no array of {} or more, so the {} recipe would compress nothing",
                formatExactSize(leastCompressedBytes), titleOf(cutting.writtenAs));
  return chosen;
}

std::optional<Dataset::Rewriting> rewritingOf(const Contents& contents, const Dataset& dataset,
                                              const ReaderLimits& limits) {
  const Cutting& cutting = dataset.cutting;
  const FileFormat format = cutting.writtenAs;
  if (std::ranges::any_of(contents.items,
                          [&](const FoundItem& item) { return sourceOf(item, format).empty(); }))
    return std::nullopt;
  Dataset::Rewriting rewriting{.source = sourceOf(contents.items[0], format),
                               .bytesNow = contents.inputBytes};
  Readers readers(limits);
  const StoredFile* counted = nullptr;
  for (const FoundItem& item : contents.items) {
    if (sourceOf(item, format) == "zarr3") rewriting.source = "zarr3";  // It allows the least.
    if (std::exchange(counted, item.origin.file) != item.origin.file) {
      const std::optional<uint64_t> bytes = framingOfFile(item, format, readers);
      if (!bytes) return std::nullopt;
      rewriting.framingBytes += *bytes;
    }
    rewriting.framingBytes += item.framingOfNewPages;
    rewriting.dataBytes += item.bytes;
    if (isCopied(item, cutting)) rewriting.copied.push_back(item.name);
  }
  for (const DatasetItem& taken : dataset.items) {
    const FoundItem& item = contents.items[taken.index];
    const Dimensions chunk = chunkOnGrid(item, cutting);
    if (chunk.empty()) continue;
    const uint64_t chunks = bytesWhenCut(item, cutting) / arrayBytes(chunk, item.elementBytes);
    rewriting.framingBytes += framingOfChunks(item, dataset.isSample() ? chunks : taken.messages, cutting);
    if (sourceOf(item, format).starts_with("zarr"))
      rewriting.framingBytes -= std::min(rewriting.framingBytes, item.storedBytes);
  }
  return rewriting;
}

}  // namespace packscope
