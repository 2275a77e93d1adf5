#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace packscope {

// Afterwards the file holds either all of `content` or, if this throws, what it held before. A pipe, a
// device or one of this program's own descriptors, such as /dev/stdout, is written to where it stands.
void writeFileAtomically(const std::filesystem::path& path, std::string_view content);

// Throws what writeFileAtomically would, as far as that can be known before the work is done.
void checkWritable(const std::filesystem::path& path);

// With its parents, unless it is there.
void createFolder(const std::filesystem::path& path);

// 1 for /dev/stdout, /dev/fd/1 and links to them.
std::optional<int> ownDescriptorAt(const std::filesystem::path& path);

// Whether both lead to one regular file, however they are spelt, or will once it is written.
bool isSameFile(const std::filesystem::path& one, const std::filesystem::path& other);

}  // namespace packscope
