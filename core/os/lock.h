#pragma once

#include <filesystem>

#include "core/os/descriptor.h"

namespace packscope {

// An exclusive lock that lasts as long as the descriptor, and so ends with a crash too. It is empty
// if another holds the lock. Throws an Error if the file cannot be made.
Descriptor tryLock(const std::filesystem::path& path);

}  // namespace packscope
