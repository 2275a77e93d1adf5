#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace packscope {

// How a format is recognised, which has to work without its reader, and what that reader's items are.
struct Format {
  enum class Kind {
    Items,
    Wrapper,  // Its items are files.
    Index,    // Its items name files beside it.
    Folder,   // It is a folder with one of `names` in it.
  };

  const char* title;  // "a NumPy file"
  const char* reader;
  bool (*hasSignature)(std::string_view start);
  Kind kind = Kind::Items;
  std::vector<std::string_view> names{};  // Endings that are enough if no signature is found.
  const char* role = "reader";            // Of that program, which may be a "writer".

  bool isTar() const { return kind == Kind::Wrapper && !names.empty(); }
};

// Every signature lies within so many bytes, but for that of HDF5 behind a large user block.
constexpr size_t signatureBytes = 4096 + 8;

std::span<const Format> formats();

// By the signature before the name. Null for a file of no known format.
const Format* formatOfFile(std::string_view name, std::string_view start);

// HDF5, if `textAt` gives its signature at a power of two. Otherwise null.
const Format* formatBehindUserBlock(uint64_t fileBytes, const std::function<std::string(uint64_t)>& textAt);

bool isGitLfsPointer(std::string_view start);

}  // namespace packscope
