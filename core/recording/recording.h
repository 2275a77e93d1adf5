#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/base/units.h"
#include "core/os/memory.h"
#include "recorder/ledger.h"

namespace packscope {

struct RecordingSettings {
  std::filesystem::path folder{};
  Seconds delay{0};     // From the program's start.
  Seconds duration{0};  // From the first recorded call; 0 for no end.
  uint64_t mostBytes = GiB;
};

struct Recorded {
  recorder::Totals totals{};
  unsigned processes = 0;
  std::string stoppedBecause{};               // Empty if it ran to the program's end.
  std::map<std::string, uint64_t> missing{};  // What could not be recorded, and how often.
  int cuptiError = 0;                         // One for which the recorder has no words.
};

// A trace while other processes write it through a recorder::TraceWriter.
class Recording {
 public:
  // Refuses a folder that holds anything.
  Recording(const RecordingSettings& settings, std::string program, std::string gpu);
  Recording(const Recording&) = delete;
  // A trace without a copy cannot be opened, so its files are removed.
  ~Recording();

  std::filesystem::path ledgerPath() const;

  // Shuts out the writers that still run, and leaves only whole calls in both files.
  Recorded finish();

 private:
  void writeAbout(const Recorded& recorded) const;
  void removeFiles() const;

  std::filesystem::path folder_;
  std::string program_;
  std::string gpu_;
  bool folderIsNew_ = false;
  Descriptor ledgerFile_;
  Mapping ledgerMemory_;
  recorder::Ledger* ledger_;
};

std::string reportOf(const Recorded& recorded, const RecordingSettings& settings);

}  // namespace packscope
