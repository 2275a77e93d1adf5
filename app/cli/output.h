#pragma once

#include "app/arguments.h"
#include "core/analysis/steadiness.h"
#include "core/base/table.h"
#include "core/runs/run.h"

namespace packscope {

// Where a command's results go: CSV to a file or to standard output, and text for people otherwise.
class Output {
 public:
  Option csvOption();
  const std::string& csvPath() const { return csvPath_; }

  // Returns false, having said why, if either could not be written; the other still is.
  bool write(const Table& table, const std::string& textForPeople) const;
  // The same, with a word on the machine. An unsteady one gets it even if the text is not shown.
  bool write(const Table& table, const std::string& textForPeople, const Steadiness& steadiness) const;

 private:
  std::string csvPath_;
};

// Says what it leaves out. Returns false, having said why, if it could not be written.
bool trySave(const std::string& path, const Run& run);

void printWarnings(const std::vector<std::string>& warnings);

// Writes to a file, or to standard output for "-". Returns false, having said why, if it could not.
bool tryWrite(const std::string& path, const std::string& content);

}  // namespace packscope
