#pragma once

#include <packscope/codec.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace packscope {

struct Parameter {
  std::string name;
  std::string description;
  int64_t min = 0;
  int64_t max = 0;
  int64_t byDefault = 0;
  std::vector<std::string> choices;  // Names for min, min + 1, ...; empty for a number.

  std::string spell(int64_t value) const;
  std::string rangeText() const;
};

// A codec's descriptor as plain data, so that only workers need its module.
struct CodecInfo {
  std::string name;
  std::string library;
  std::string version;
  std::string description;
  std::string family;
  uint32_t flags = 0;
  int minLevel = 0;
  int maxLevel = 0;
  int defaultLevel = 0;
  std::vector<Parameter> parameters;
  uint64_t maxInput = 0;
  uint32_t elementTypes = 0;
  uint32_t marker = 0;
  double minLevelMBs = 0;
  double maxLevelMBs = 0;

  std::filesystem::path module;  // Empty in a saved run, which never loads code.
  bool isPlugin = false;
  std::string whyUnavailable;

  bool available() const { return whyUnavailable.empty(); }
  bool hasLevels() const { return minLevel != maxLevel; }
  bool gainsFromFilters() const;  // One that models numbers or pictures has its own.
  std::vector<int> levelsBetween(int low, int high) const;
  std::string levelsText() const;
  std::string versionText() const;  // Marked where it comes from the build.
  double roughBytesPerSecond(int level) const;
};

using CodecPtr = std::shared_ptr<const CodecInfo>;

constexpr std::string_view copyCodec = "memcpy";

}  // namespace packscope
