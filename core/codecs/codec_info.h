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
  uint64_t maxDictionary = 0;
  bool takesStreams = false;
  int lowestBoundedLevel = 0;
  // XXH3 of its module and its libraries, since a new build often keeps its version. 0 if a run does not
  // tell.
  uint64_t buildHash = 0;

  std::filesystem::path module;  // Empty in a saved run, which never loads code.
  bool isPlugin = false;
  // Plug-ins that give themselves one name go by their files' instead. Each has that name, and all their
  // modules.
  std::string sharedName;
  std::vector<std::filesystem::path> namesakes;
  // Of another build, whose name is such as "zstd@new": where it is, and what is loaded before the module.
  std::filesystem::path prefix;
  std::vector<std::string> libraries;
  std::string whyUnavailable;

  bool available() const { return whyUnavailable.empty(); }
  std::string plainName() const { return name.substr(0, name.find('@')); }
  bool isOtherBuild() const { return name.find('@') != std::string::npos; }
  bool hasLevels() const { return minLevel != maxLevel; }
  bool namesLevel(int level) const;
  std::string specAt(int level) const;  // "zstd:3", "snappy" or "tensor".
  bool takesBoundAt(int level) const {
    return flags & PACKSCOPE_TAKES_ERROR_BOUND && level >= lowestBoundedLevel;
  }
  bool needsBound() const { return flags & PACKSCOPE_NEEDS_ERROR_BOUND; }
  bool gainsFromFilters() const;  // One that models numbers or pictures has its own.
  std::vector<int> levelsBetween(int low, int high) const;
  std::string levelsText() const;
  std::string versionText() const;  // Marked where it comes from the build.
  double roughBytesPerSecond(int level) const;
};

using CodecPtr = std::shared_ptr<const CodecInfo>;

constexpr std::string_view copyCodec = "memcpy";
constexpr std::string_view ownCodec = "tensor";

}  // namespace packscope
