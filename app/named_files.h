#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace packscope {

// "-" is standard output.
std::filesystem::path outputPath(const std::string& name);
bool isStandardOutput(const std::string& name);

// The files of one command line.
struct NamedFiles {
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> outputs;

  // Throws a UsageError if an output would take the place of another file, and an Error if it cannot be
  // written.
  void check() const;
};

}  // namespace packscope
