#pragma once

#include <optional>

#include "core/items/item.h"

namespace packscope {

// The formats that recipes write.
enum class FileFormat : uint8_t { None, Hdf5, NetCdf, Zarr, Parquet };

std::string_view titleOf(FileFormat format);        // "HDF5"
FileFormat parseFileFormat(std::string_view text);  // In any letter case. Throws a UsageError.

// How items become messages. By default each is one.
struct Cutting {
  static constexpr uint64_t wholeArrays = UINT64_MAX;

  Dimensions chunkShape{};       // For arrays. It applies to their last dimensions.
  uint64_t linesPerMessage = 0;  // For untyped bytes.
  bool rewritesPages = false;  // For Parquet: the library's default pages and encodings, not the file's own.

  // The chunks or pages that this format's recipe writes: the file's own, unless there is a shape or a size.
  FileFormat writtenAs = FileFormat::None;
  uint64_t mostChunkBytes = 0;

  bool isWhole() const { return *this == Cutting(); }
  bool padsChunks() const { return writtenAs != FileFormat::None && writtenAs != FileFormat::Parquet; }
  NewPages newPages() const;
  // The same shape in that format. `chunkBytes` counts where there is none, and 0 stands for whole arrays.
  // Lines stay lines.
  Cutting in(FileFormat format, std::optional<uint64_t> chunkBytes = {}) const;

  // "17x16x16", "lines", "100 lines", "default pages", "as Zarr", "64 KiB as HDF5", or empty.
  std::string text() const;
  // For people, to whom "as netCDF" would say that netCDF has the codecs too.
  std::string title() const;

  auto operator<=>(const Cutting&) const = default;
};

// Whether `text` is meant as a chunk's shape or a format's chunks, and not as its size.
bool looksLikeShape(std::string_view text);

// Reads Cutting::text, "whole" or "uncut". Throws a UsageError.
Cutting parseCutting(std::string_view text);

}  // namespace packscope
