// For tests of sweeps that are shared out, cut short and resumed.
#pragma once

#include <fstream>

#include "core/runs/run_file.h"
#include "tests/support/cli_test.h"

// Options for these codecs and one more, which waits as long as the temporary folder has a file "wait-now".
inline std::string waitingSweep(const std::string& codecs) {
  return fmt::format("--jobs 2 --timeout 5min --plugin {} -c faulty:fault=wait,{}",
                     (buildFolder() / "tests/modules/faulty.so").string(), codecs);
}

// Makes that codec wait.
class HeldCodec {
 public:
  HeldCodec() { std::ofstream{path_}; }
  HeldCodec(const HeldCodec&) = delete;
  ~HeldCodec() { release(); }
  void release() const { std::filesystem::remove(path_); }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() / "wait-now";
};

// Each row of a CSV, as far as any run must agree on it.
inline std::vector<std::string> sizesIn(const Finished& finished) {
  std::vector<std::string> lines;
  for (const CsvRow& row : parseCsv(finished.output)) {
    std::string& line = lines.emplace_back();
    for (const char* column : {"dataset", "spec", "chunk_bytes", "cutting", "contexts", "error_bound",
                               "machine", "original_bytes", "compressed_bytes"})
      line += row.at(column) + ' ';
  }
  EXPECT_FALSE(lines.empty()) << finished.errors;
  return lines;
}

// The survey's time of each measured row, which no second survey would repeat.
inline std::map<std::string, double> measuredIn(const std::filesystem::path& path) {
  std::map<std::string, double> times;
  if (!std::filesystem::exists(path)) return times;
  for (const Row& row : readRunFile(path).rows) {
    if (isMeasured(row.status)) times[row.id()] = row.survey.compress;
  }
  return times;
}
