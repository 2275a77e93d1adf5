#pragma once

#include <filesystem>
#include <optional>

#include "core/os/descriptor.h"
#include "core/os/lock.h"

namespace packscope {

// A file or a folder that another program makes, in a hidden folder beside its target. That folder goes with
// this object or, if this program is killed, a moment after it. Every failure is an Error that names the
// target.
class Draft {
 public:
  Draft(const std::filesystem::path& target, bool mayReplace);
  Draft();  // One in the temporary folder, which is never committed.
  Draft(const Draft&) = delete;
  ~Draft();

  std::filesystem::path path() const { return folder_ / "draft"; }
  // On the same disk, without a name.
  Descriptor scratchFile() const;

  // Waits until the disk has all of it.
  void sync() const;
  // Gives it the target's name. Others get no right to it that they lack to `original`.
  void commit(const std::filesystem::path& original);

 private:
  void startCleaner();

  std::filesystem::path target_;
  bool mayReplace_ = false;
  std::filesystem::path folder_;
  std::optional<WriteLock> lock_;
  Descriptor cleaner_;
};

// Whether `path` is `folder`, or lies somewhere in it, however they are spelt.
bool liesIn(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace packscope
