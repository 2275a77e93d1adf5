#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>

#include "core/base/error.h"

namespace packscope {

inline std::string_view textOf(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline void require(bool holds) {
  if (!holds) std::abort();
}

// Refusing is right; any other exception ends the fuzzer.
template <class Parse>
auto unlessRefused(Parse parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const Error&) {
    return std::nullopt;
  }
}

// For the parsers that read files.
struct FuzzFolder {
  FuzzFolder() { std::filesystem::create_directory(path); }
  ~FuzzFolder() { std::filesystem::remove_all(path); }

  std::filesystem::path write(const char* name, std::string_view content) const {
    std::ofstream(path / name, std::ios::binary) << content;
    return path / name;
  }

  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / fmt::format("packscope-fuzz-{}", getpid());
};

}  // namespace packscope
