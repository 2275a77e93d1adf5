#include <cstdio>

#include "app/cli/commands.h"
#include "core/base/error.h"
#include "core/os/host.h"
#include "core/recording/cuda_program.h"

namespace packscope {
namespace {

struct Record {
  RecordingSettings settings;
  std::vector<std::string> command;

  int run() const {
    if (settings.folder.empty()) throw UsageError("--output: the folder needs a name");
    if (settings.mostBytes == 0) throw UsageError("--limit: it must be more than 0");
    const RecordedRun recorded = recordProgram(command, CudaRecorder::find(libraryFolder()), settings);
    std::fputs(recorded.report.c_str(), stderr);  // Standard output is the program's.
    return recorded.status;
  }
};

}  // namespace

Command recordCommand() {
  const auto record = std::make_shared<Record>();
  RecordingSettings& settings = record->settings;
  return {
      "record",
      "Record a CUDA program's traffic with its GPU as a trace, which holds its real data",
      "  packscope-cli record -o my-trace -- ./simulation --steps 100\n"
      "  packscope-cli record -o my-trace --delay 30s --duration 5s -- python train.py",
      {
          {"-o,--output", "TRACE", "A new or empty folder for the trace",
           [&settings](const std::string& text) { settings.folder = text; }, Option::Required},
          {"--delay", "TIME", "Record nothing for this long after the program starts",
           [&settings](const std::string& text) { settings.delay = parseDuration(text); }},
          {"--duration", "TIME", "Stop recording this long after the first recorded call",
           [&settings](const std::string& text) { settings.duration = parseDuration(text); }},
          {"--limit", "SIZE", "Stop recording before the trace passes this size (1GiB)",
           [&settings](const std::string& text) { settings.mostBytes = parseSize(text); }},
          {"PROGRAM", "", "After --, the program and its arguments", appendTo(record->command),
           Option::AfterDashes},
      },
      [record] { return record->run(); },
  };
}

}  // namespace packscope
