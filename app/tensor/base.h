#pragma once

#include <map>
#include <mutex>
#include <unordered_map>

#include "app/tensor/layout.h"
#include "readers/support/pst_container.h"

namespace packscope::pst {

// The files of a base that one frame uses.
class BaseFiles {
 public:
  const std::vector<BaseFile>& listed() const { return listed_; }

  // Where the counterparts of these bytes of the input lie. Empty if they have none.
  std::vector<Extent> extentsOf(uint64_t offset, std::span<const uint8_t> bytes) const;
  // Throws an Error unless the extents lie in the files and fill `into`. Any thread may call it.
  void read(std::span<const Extent> extents, std::span<uint8_t> into) const;
  [[noreturn]] void refuse(std::span<const Extent> extents) const;
  void checkUnchanged() const;

 private:
  friend class Base;

  struct Match {
    uint64_t offset, bytes;  // In the input.
    uint32_t file;
    uint64_t baseOffset;
  };

  // Returns its number.
  uint32_t add(const std::filesystem::path& path, const std::string& name);
  void matchHeader(std::string_view header, uint64_t baseHeaderBytes);

  std::vector<BaseFile> listed_;
  std::vector<std::filesystem::path> paths_;
  std::vector<InputStream> streams_;
  std::vector<Match> matches_;  // In the input's order.
  bool mayDrift_ = false;
};

// What --base names: a file, or a folder that is laid out as the inputs are. Any thread may use it.
class Base {
 public:
  // Throws an Error with the cause.
  explicit Base(std::filesystem::path path);

  // `name` is the input's within its folder.
  bool includes(const std::filesystem::path& file, const std::filesystem::path& name) const;
  // It consumes nothing of the input.
  BaseFiles match(const std::filesystem::path& name, InputStream& input, const Layout& layout);
  // Throws an Error unless they seem to be the files that are listed.
  BaseFiles open(const std::vector<BaseFile>& listed) const;

 private:
  struct Contents {
    Layout layout;
    uint64_t bytes = 0;
    std::unordered_map<std::string_view, const Layout::Array*> byName{};
  };

  std::filesystem::path pathOf(const std::filesystem::path& name) const {
    return isFolder_ ? path_ / name : path_;
  }
  const Contents& contentsOf(const std::filesystem::path& name);
  std::vector<std::filesystem::path> shardsBeside(const std::filesystem::path& name) const;
  void matchTensors(const std::filesystem::path& name, InputStream& input, const Layout& layout,
                    BaseFiles& files);

  std::filesystem::path path_;
  bool isFolder_ = false;
  std::mutex mutex_;
  std::map<std::filesystem::path, Contents> shards_;
};

}  // namespace packscope::pst
