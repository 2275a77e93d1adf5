#pragma once

#include <filesystem>

#include "core/base/units.h"
#include "core/os/descriptor.h"

namespace packscope {

// An exclusive lock that lasts as long as the descriptor, and so ends with a crash too. It is empty
// if another holds the lock. Throws an Error if the file cannot be made.
Descriptor tryLock(const std::filesystem::path& path);

// Keeps other Packscopes from replacing a file meanwhile, however they spell it. It is a lock on a hidden
// file beside it, which goes with this object. Where the file system has no locks, nobody is kept out.
class WriteLock {
 public:
  explicit WriteLock(const std::filesystem::path& file, Seconds patience = {});
  WriteLock(const WriteLock&) = delete;
  ~WriteLock();

  // Another held it for all of the patience.
  bool isRefused() const { return isRefused_; }

 private:
  std::filesystem::path path_;
  Descriptor lock_;
  bool isRefused_ = false;
};

}  // namespace packscope
