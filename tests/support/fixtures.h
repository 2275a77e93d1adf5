#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "core/measuring/engine.h"

namespace packscope::test {

// A new folder that goes with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name = {}) const { return name.empty() ? folder_ : folder_ / name; }
  std::string write(const std::string& name, std::string_view content) const;

  // A trace in the folder `name`.
  std::string writeTrace(const std::string& name, std::string_view calls, std::string_view payload,
                         std::string_view about = R"({"format": 1, "title": "T", "description": "D"})") const;

 private:
  std::filesystem::path folder_;
};

std::string noise(size_t bytes, unsigned seed = 1);
std::string prose(size_t bytes);
// Lines that share their words with each other, and little within themselves.
std::string records(size_t count);
// A folder whose lib/ has a copy of zstd's library that calls its version "9.9.9".
std::string writeOtherZstd(const Scratch& scratch);
std::string contentOf(const std::string& path);
std::string bytesOf(const Dataset& dataset);
DatasetPtr datasetOf(std::string_view bytes, const std::string& name = "data");

std::filesystem::path sourceFolder();
std::filesystem::path buildFolder();

// The installed codecs, the example plug-in and "faulty".
const Catalog& catalog();
std::vector<Spec> specs(std::string_view text);

// Sizes and one verified pass, without refining.
std::vector<Row> survey(const DatasetPtr& dataset, std::string_view specText, uint64_t chunkBytes = 0);

constexpr Pace calmPace{1e-5, 1};

// A row as if it had been measured on a calm machine, with one sample for each of `compressSeconds`.
Row scriptedRow(const DatasetPtr& dataset, std::string_view spec, uint64_t compressedBytes,
                const std::vector<double>& compressSeconds, double decompressSeconds = 0.001);

// What `action` throws, or "nothing was thrown".
std::string failureOf(const std::function<void()>& action);

struct Finished {
  int status;
  std::string output;
  std::string errors;
};

// Runs a shell command with the built programs on its path.
Finished runCommand(const std::string& command, const Scratch& in);

// Puts packscope-cli and its worker under `prefix`, with links to only these `parts` of lib/packscope.
void installProgram(const Scratch& in, const std::string& prefix, const std::string& parts = "");

using CsvRow = std::map<std::string, std::string>;
std::vector<CsvRow> parseCsv(std::string_view text);

// Those whose name has `command`, and whose `file` in /proc has `mark`.
std::vector<int> processesWith(const char* command, const char* file, const std::string& mark);
// The worker processes that `parent` has started.
std::vector<int> workersOf(int parent);

// Waits generously; the tests assert what happens, never how soon.
bool eventually(const std::function<bool()>& condition);

}  // namespace packscope::test
