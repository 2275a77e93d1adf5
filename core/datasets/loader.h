#pragma once

#include <optional>
#include <set>
#include <stop_token>

#include "core/base/units.h"
#include "core/datasets/dataset.h"

namespace packscope {

constexpr uint64_t defaultSampleBytes = 128 * MiB;
constexpr uint64_t wholeInput = UINT64_MAX;
constexpr size_t mostFiles = 1'000'000;

struct LoadOptions {
  uint64_t sampleBytes = defaultSampleBytes;
  std::stop_token stop{};
  // When set, every file is read as it lies, as elements of this type. Traces ignore it.
  std::optional<packscope_element> element{};
};

// `input` is a file, a folder, a trace or, if nothing has that path, the name of a bundled dataset or a
// downloaded corpus. Throws an Error that names it.
Dataset loadDataset(const std::string& input, const LoadOptions& options = {});

std::vector<std::string> bundledDatasets();
std::filesystem::path bundledPath(const std::string& name);

// A bundled dataset's name, which holds wherever Packscope is installed, or else the path.
std::string inputFor(const std::filesystem::path& source);

// Where `input` lies: the same for every way to spell it.
std::filesystem::path locateInput(const std::string& input);

// The input's last part in UTF-8, with as many of its folders as it takes to differ from the names `taken`.
std::string nameInput(const std::string& input, const std::set<std::string>& taken = {});

// "bytes", "uint8", "int32", "bf16", "float32" and the like.
packscope_element parseElement(std::string_view text);

// "all", or a size above zero.
uint64_t parseSampleSize(std::string_view text);

// "whole", or a size; 0 stands for whole messages.
uint64_t parseChunkSize(std::string_view text);

}  // namespace packscope
