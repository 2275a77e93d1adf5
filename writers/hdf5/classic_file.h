#pragma once

#include "writers/hdf5/survey.h"

namespace packscope::hdf5 {

// A file in NetCDF 3, and in memory what netCDF makes of its header in NetCDF 4.
class ClassicFile {
 public:
  // Throws an Error that names what NetCDF 4 cannot hold.
  explicit ClassicFile(Source& source);

  // An HDF5 file without values, which the caller closes before this goes.
  hid_t openSkeleton() const { return H5Freopen(skeleton_); }
  Survey survey() const;

  // Into a copy of the skeleton.
  void copyValues(hid_t file, const std::vector<ArrayLayout>& except) const;

 private:
  struct NetCdfFile {
    NetCdfFile() = default;
    NetCdfFile(const NetCdfFile&) = delete;
    ~NetCdfFile();
    int id = -1;
  };

  void defineVariable(int id, const std::string& name, int records);
  void copyAttributes(int variable) const;

  Source& source_;
  NetCdfFile old_;
  NetCdfFile made_;
  hid_t skeleton_ = -1;
  std::vector<ListedItem> variables_;  // By their numbers, with their names in NetCDF 4 as locators.
};

}  // namespace packscope::hdf5
