#pragma once

#include "core/items/writer_protocol.h"
#include "writers/netcdf_zarr/input.h"
#include "writers/zarr_store/output_folder.h"

namespace packscope::netcdf_zarr {

// A variable as an array of Zarr 2. xarray takes any fill value there for a _FillValue and masks it, so a
// variable that declares none gets none, and what was never written is then written out.
class NewArray {
 public:
  NewArray(Input& input, const Variable& variable);

  const std::string& name() const { return variable_.name; }
  // Nothing unless it can take ready-made chunks.
  std::optional<WritableArray> outline() const;

  // Writes the chunks that Packscope will not hand over, which without a layout is all. Returns its
  // `.zarray`.
  std::string writeOwnChunks(zarr::OutputFolder& output, const ArrayLayout* layout, Source& source) const;
  std::string attributesText(const ArrayLayout* layout) const;

 private:
  ArrayLayout ownLayout() const;
  std::string metadataText(const ArrayLayout& layout, const char* textCodec) const;
  std::string elementsIn(const Box& chunk) const;
  std::string textsIn(const Box& chunk, bool& isUtf8) const;

  Input& input_;
  const Variable& variable_;
  bool declaresFill_ = false;
  std::optional<std::string> fill_;
  std::string padding_;  // What the variable reads as beyond its end.
  bool writesGaps_ = false;
};

}  // namespace packscope::netcdf_zarr
