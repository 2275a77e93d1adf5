#include "app/cli/sweep.h"

#include "app/cli/output.h"
#include "app/cli/progress_bar.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/output_files.h"
#include "core/runs/checkpoints.h"
#include "core/runs/resumed_run.h"
#include "core/runs/run_file.h"

namespace packscope {
namespace {

Shard parseShard(const std::string& text) {
  const std::vector<std::string> parts = split(text, '/');
  if (parts.size() != 2) throw UsageError("'{}' is not a shard such as 2/8", text);
  const unsigned count = parseCount(parts[1], mostShards);
  return {parseCount(parts[0], count), count};
}

}  // namespace

std::unique_ptr<WriteLock> lockRunFile(const std::string& jsonPath) {
  if (jsonPath.empty() || isWrittenInPlace(jsonPath)) return nullptr;
  auto lock = std::make_unique<WriteLock>(jsonPath);
  if (lock->isRefused())
    throw Error("another Packscope is measuring into {}; wait for it, or choose another --json", jsonPath);
  return lock;
}

void Swept::keepOtherRows(Run all, const std::string& jsonPath) {
  if (all.rows.size() <= run.rows.size()) return;
  printNote(fmt::format("{} also keeps {} not asked for this time.", jsonPath,
                        counted(all.rows.size() - run.rows.size(), "row that was", "rows that were")));
  withOtherRows = std::move(all);
}

std::vector<Option> SweepOptions::options() {
  return {writing({"--json", "RUN.json", "Save the run, for the window to open", storeIn(jsonPath)}),
          {"--resume", "", "Keep the rows that RUN.json has, and measure only what is missing",
           setFlag(resumes), Option::Flag},
          {"--shard", "I/N", "Measure the Ith of N fair shares, from 1; merge joins them",
           [this](const std::string& text) { shard = parseShard(text); }}};
}

void SweepOptions::check() const {
  if (jsonPath == "-") throw UsageError("--json needs a file's name");
  if (resumes && (jsonPath.empty() || isWrittenInPlace(jsonPath)))
    throw UsageError("--resume needs --json with the file to go on from");
}

std::optional<Run> SweepOptions::earlierRun() const try {
  if (!resumes || stampOf(jsonPath).value_or(FileStamp()).bytes == 0) return std::nullopt;
  Run run = readRunFile(jsonPath);
  if (run.isImported()) throw Error("{}: its rows are lzbench's", jsonPath);
  return run;
} catch (const Error& failure) {
  throw Error("cannot resume from {}", failure.what());
}

Swept SweepOptions::measure(const Plan& plan, const EngineSettings& settings,
                            const std::stop_token& stop) const {
  std::optional<Run> earlier = earlierRun();
  const bool hasEarlier = earlier.has_value();
  ResumedRun resumed(plan, shard, std::move(earlier));
  for (const std::string& note : resumed.notes()) printError(note);
  if (shard)
    printNote(fmt::format("Shard {} of {} has {} of {}.", shard->index, shard->count,
                          formatCount(resumed.rowsAsked()), counted(plan.keys().size(), "row", "rows")));
  if (hasEarlier && resumed.rowsKept() > 0)
    printNote(fmt::format("Resuming with {} of {} measured.", formatCount(resumed.rowsKept()),
                          counted(resumed.rowsAsked(), "row", "rows")));

  Swept swept;
  {
    ProgressBar bar;
    bool hasComplained = false;
    std::optional<Checkpoints> checkpoints;
    if ((shard || resumes) && !jsonPath.empty() && !isWrittenInPlace(jsonPath)) {
      checkpoints.emplace([&] {
        try {
          writeFileAtomically(jsonPath, toJsonText(resumed.read(true).run).json);
        } catch (const std::exception& failure) {
          bar.clear();
          if (!std::exchange(hasComplained, true))
            printError(fmt::format("{}; measuring goes on", failure.what()));
        }
      });
    }
    measureInto(resumed.store(), resumed.toMeasure(), settings,
                checkpoints ? checkpoints->listener(bar.listener()) : bar.listener(), stop);
    swept.hasFailed = bar.hasLostMachine();
  }
  if (swept.hasFailed)
    printError(jsonPath.empty() ? "with --json RUN.json, --resume can go on after a lost connection"
                                : "the same command with --resume measures the rest");

  MergedRun all = resumed.read(swept.hasFailed || (stop.stop_requested() && !resumed.toMeasure().empty()));
  printWarnings(all.warnings);
  swept.run = all.run;
  std::erase_if(swept.run.rows, [&](const Row& row) { return !resumed.isAskedFor(row); });
  swept.keepOtherRows(std::move(all.run), jsonPath);
  return swept;
}

}  // namespace packscope
