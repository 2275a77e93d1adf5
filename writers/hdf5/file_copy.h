#pragma once

#include "writers/hdf5/coding.h"
#include "writers/hdf5/output.h"
#include "writers/hdf5/references.h"
#include "writers/hdf5/survey.h"

namespace packscope::hdf5 {

struct Link;

// A new file with all that an old one has, but for the chunks of `layouts`, which come later.
class FileCopy {
 public:
  FileCopy(hid_t old, const Survey& survey, const std::filesystem::path& path,
           std::vector<ArrayLayout> layouts, bool withFilters, Source& source);

  hid_t file() const { return file_; }
  void put(size_t layout, const Dimensions& position, std::span<const uint8_t> packed);
  void close();

 private:
  struct Awaited {
    ArrayLayout layout;
    std::optional<ChunkFraming> framing{};
    hobj_ref_t address = 0;
  };

  void copyLinks(hid_t old, hid_t made, const std::string& prefix);
  void copyLink(hid_t old, hid_t made, const Link& link, const std::string& path);
  Handle copyDataset(hid_t old, const std::string& path);
  Handle typeFor(hid_t old, const std::string& path);
  void copyDetails(hid_t old, hid_t made, const std::string& path, double errorBound = 0);
  void later(hid_t old, const std::string& path, std::function<void(hid_t old, hid_t made)> work);

  Source& source_;
  bool withFilters_;
  OutputFile file_;
  Relinker relinker_;
  std::vector<Awaited> awaited_;
  std::map<hobj_ref_t, size_t> awaitedAt_;  // By old addresses.
  std::map<hobj_ref_t, Handle> unnamed_;    // Likewise. A copy without a link yet would go with its handle.
  std::vector<std::function<void()>> later_;
  std::map<size_t, Handle> open_;  // Of `awaited_`.
  std::vector<uint8_t> buffer_;
};

}  // namespace packscope::hdf5
