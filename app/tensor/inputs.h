#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace packscope::pst {

struct Input {
  std::string name;
  std::filesystem::path withinFolder{};  // The one that was named, or else its own.
  bool isSmall = false;
  std::string whyLeftOut{};
  std::string problem{};
};

// The input itself, or the files in a folder by their names: the compressed ones, or else the others.
std::vector<Input> inputsAt(const std::string& name, bool takesFolders, bool compresses);

}  // namespace packscope::pst
