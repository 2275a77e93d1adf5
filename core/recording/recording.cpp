#include "core/recording/recording.h"

#include <algorithm>
#include <mutex>

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/datasets/trace.h"
#include "core/os/foreground.h"
#include "core/os/output_files.h"
#include "core/recording/empty_places.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;
using recorder::Ledger;
using recorder::State;

constexpr std::string_view callsHeader = "end_us,call,bytes\n";

// In the order of recorder::Gap.
constexpr std::array<const char*, static_cast<size_t>(recorder::Gap::count)> gapNames{
    "copies captured into a CUDA graph",
    "launches of CUDA graphs, whose copies, if they hold any, are invisible",
    "copies of a kind that the recorder does not know",
    "copies whose bytes could not be read",
    "asynchronous copies whose bytes were never certain",
    "allocations of managed memory, whose traffic is invisible",
    "mappings of host memory, whose traffic is invisible",
    "processes in which CUPTI did not start, as with a driver that is too old for it",
    "processes in which CUPTI refused the recorder, as it does beside a profiler",
    "processes that lack the privileges which CUPTI asks for",
    "processes in which CUPTI failed",
};

int64_t nanosecondsOf(Seconds time) { return static_cast<int64_t>(std::min(time.count(), 1e9) * 1e9); }

void store(const fs::path& path, std::array<char, PATH_MAX>& into) {
  if (path.native().size() >= into.size()) throw Error("the path {} is too long", path.string());
  std::ranges::copy(path.native(), into.begin());
}

void trim(const fs::path& path, uint64_t bytes) {
  std::error_code failure;
  fs::resize_file(path, bytes, failure);
  if (failure) throw Error("cannot trim {}: {}", path.string(), failure.message());
}

std::string whyNotWritten(int error) {
  return "the trace could not be written: " + std::generic_category().message(error);
}

std::string whyStopped(const Ledger& ledger) {
  switch (ledger.state.load()) {
    case State::TimeUp: return "its duration was over";
    case State::SizeLimit:
      return fmt::format("the next call would have passed the limit of {}",
                         formatExactSize(ledger.mostBytes));
    case State::CallLimit:
      return fmt::format("a trace holds at most {} calls", formatCount(ledger.mostCalls));
    case State::WriteFailed: return whyNotWritten(ledger.writeError);
    default: return {};
  }
}

}  // namespace

Recording::Recording(const RecordingSettings& settings, std::string program, std::string gpu)
    : folder_(fs::absolute(settings.folder)),
      program_(std::move(program)),
      gpu_(std::move(gpu)),
      ledgerFile_(createSharedMemory(sizeof(Ledger))),
      ledgerMemory_(Mapping::writable(ledgerFile_, sizeof(Ledger))),
      ledger_(new (ledgerMemory_.bytes().data()) Ledger) {
  store(folder_ / "calls.csv", ledger_->callsPath);
  store(folder_ / "payload.bin", ledger_->payloadPath);
  std::error_code ignored;
  folderIsNew_ = !fs::exists(folder_, ignored);
  if (!folderIsNew_ && !(fs::is_directory(folder_, ignored) && fs::is_empty(folder_, ignored)))
    throw Error("{} exists and is not an empty folder; a recording overwrites nothing",
                settings.folder.string());
  createFolder(folder_);
  try {
    writeFileAtomically(folder_ / "calls.csv", callsHeader);
    writeFileAtomically(folder_ / "payload.bin", {});
    // Now, because the disk may be full afterwards.
    writeAbout({.missing = {{"whatever was missed by a recording that broke off before it could tell", 1}}});
  } catch (const Error&) {
    removeFiles();
    throw;
  }
  ledger_->commit({.callsFileBytes = callsHeader.size()});
  ledger_->mostBytes = settings.mostBytes;
  ledger_->mostCalls = mostCalls;
  ledger_->durationNs = nanosecondsOf(settings.duration);
  ledger_->startNs = recorder::nowNs() + nanosecondsOf(settings.delay);
}

Recording::~Recording() {
  const std::lock_guard guard(*ledger_);
  ledger_->stop(State::Closed);
  ledger_->sealed = true;
  if (ledger_->totals().copies == 0) removeFiles();
}

fs::path Recording::ledgerPath() const { return pathForOtherProcesses(ledgerFile_); }

Recorded Recording::finish() {
  ledger_->stop(State::Closed);
  const std::lock_guard guard(*ledger_);
  ledger_->sealed = true;
  const ClosedUp closed = closeUpEmptyPlaces(folder_, ledger_->totals());
  ledger_->commit(closed.totals);
  ledger_->gaps[static_cast<size_t>(recorder::Gap::UncertainCopy)] += closed.emptyPlaces;
  Recorded recorded{closed.totals, ledger_->processes,
                    closed.error ? whyNotWritten(closed.error) : whyStopped(*ledger_)};
  recorded.cuptiError = ledger_->cuptiError;
  for (size_t gap = 0; gap < gapNames.size(); ++gap) {
    if (ledger_->gaps[gap]) recorded.missing[gapNames[gap]] = ledger_->gaps[gap];
  }
  trim(folder_ / "calls.csv", recorded.totals.callsFileBytes);
  trim(folder_ / "payload.bin", recorded.totals.payloadBytes);
  try {
    writeAbout(recorded);
  } catch (const Error&) {
    // The first version stays, which says that it does not know.
  }
  return recorded;
}

void Recording::writeAbout(const Recorded& recorded) const {
  Json about{{"format", traceFormat},
             {"title", program_},
             {"description", fmt::format("The traffic between {} and its GPU.", program_)},
             {"gpu", gpu_}};
  if (!recorded.stoppedBecause.empty()) about["stopped_because"] = recorded.stoppedBecause;
  if (!recorded.missing.empty()) about["not_recorded"] = recorded.missing;
  writeFileAtomically(folder_ / "about.json",
                      about.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

void Recording::removeFiles() const {
  std::error_code ignored;
  for (const char* name : {"calls.csv", "payload.bin", "about.json"}) fs::remove(folder_ / name, ignored);
  if (folderIsNew_) fs::remove(folder_, ignored);
}

std::string reportOf(const Recorded& recorded, const RecordingSettings& settings) {
  const recorder::Totals& totals = recorded.totals;
  std::string report;
  if (totals.copies) {
    report = fmt::format("Recorded {} in {} (copies: {}, calls: {}). It holds the program's real data.\n",
                         formatBytes(static_cast<double>(totals.payloadBytes)), settings.folder.string(),
                         formatCount(totals.copies), formatCount(totals.calls));
  } else if (recorded.processes == 0) {
    report = "No trace was written: no process of the program started CUDA with the recorder.\n";
  } else {
    report = fmt::format("No trace was written: no copy between host and GPU was recorded{}.\n",
                         settings.delay.count() > 0 ? " after the delay" : "");
  }
  if (!recorded.stoppedBecause.empty())
    report += fmt::format("The recording stopped before the program, because {}.\n", recorded.stoppedBecause);
  for (const auto& [what, count] : recorded.missing)
    report += fmt::format("Not recorded: {}: {}\n", what, formatCount(count));
  if (recorded.cuptiError) report += fmt::format("CUPTI failed with its error {}.\n", recorded.cuptiError);
  return report;
}

}  // namespace packscope
