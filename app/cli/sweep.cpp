#include "app/cli/sweep.h"

#include "app/cli/measuring.h"
#include "app/cli/progress_bar.h"
#include "app/named_files.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/output_files.h"
#include "core/runs/checkpoints.h"
#include "core/runs/resumed_run.h"
#include "core/runs/run_file.h"
#include "core/tables/batch_tables.h"
#include "core/tables/result_tables.h"
#include "core/words/batch_words.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"

namespace packscope {
namespace {

std::string reportOnRun(const Run& run, const std::vector<Result>& results, const Request& request) {
  const Shortlist& shortlist = request.shortlist;
  std::string text;
  const bool namesChunks = hasSeveralChunkSizes(results);
  const bool isOpened = std::ranges::any_of(run.datasets(), &Dataset::isOpened);
  auto groups = byConditions(results);
  if (hasSeveralInputs(run.rows))
    std::ranges::move(byConditions(totals(results)), std::back_inserter(groups));
  for (const auto& group : groups) {
    text += fmt::format("{}\n{}{}\n", printable(labelOf(group[0], namesChunks)),
                        toAligned(readableTable(group, shortlist)), toText(headlines(leadersOf(group))));
    if (const auto saving = savingOf(group); saving && isOpened) text += printable(describe(*saving)) + '\n';
    text += '\n';
  }
  for (const BatchSweep& sweep : batchSweepsIn(results, request.linesPerSecond)) {
    text += fmt::format("{} in batches\n{}{}\n{} --lines-per-second sets the rate.\n\n",
                        printable(sweep.series[0][0].dataset->name), toAligned(readableTable(sweep)),
                        verdictOn(sweep), meaningOfDelay);
  }
  if (const auto paired =
          std::ranges::find_if(results, [](const Result& result) { return result.paired.has_value(); });
      paired != results.end())
    text += fmt::format("× is the speed over that of {}, from samples taken back to back.\n",
                        baselineOf(*paired->paired));
  for (const DatasetPtr& dataset : run.datasets()) {
    if (!dataset->notRecorded.empty()) text += printable(trimmed(gapsOf(*dataset))) + '\n';
  }
  if (const std::string disclosure = disclosureOn(run); !disclosure.empty()) text += disclosure + '\n';
  return text + printable(captionOf(run)) + '\n';
}

EngineSettings settingsFromNowOn(const Request& request) {
  EngineSettings settings = request.engine;
  using enum EngineSettings::Estimates;
  settings.estimates = settings.within ? First : request.codecs.empty() ? IfTooSlow : Never;
  if (settings.within) settings.within = timeLeftOf(*settings.within);
  return settings;
}

}  // namespace

std::unique_ptr<WriteLock> lockRunFile(const std::string& jsonPath) {
  if (jsonPath.empty() || isWrittenInPlace(jsonPath)) return nullptr;
  auto lock = std::make_unique<WriteLock>(jsonPath);
  if (lock->isRefused())
    throw Error("another Packscope is measuring into {}; wait for it, or choose another --json", jsonPath);
  return lock;
}

void SweepResult::keepOtherRows(Run all, const std::string& jsonPath) {
  if (all.rows.size() <= run.rows.size()) return;
  printNote(fmt::format("{} also keeps {} not asked for this time.", jsonPath,
                        counted(all.rows.size() - run.rows.size(), "row that was", "rows that were")));
  withOtherRows = std::move(all);
}

bool SweepResult::save(const std::string& jsonPath) const {
  return jsonPath.empty() || trySave(jsonPath, withOtherRows ? *withOtherRows : run);
}

bool SweepResult::report(const Request& request, const Output& output, const std::string& jsonPath) const {
  std::vector<Result> results = resultsOf(run.rows);
  if (const std::optional<Spec>& spec = request.engine.baseline) keepPairsWith(spec->text, results);
  const bool anyFailed = reportFailures(run.rows) || hasFailed;
  return output.write(
             benchTable(results, request.shortlist, request.linesPerSecond),
             isStandardOutput(jsonPath) || run.rows.empty() ? "" : reportOnRun(run, results, request),
             Steadiness(run.rows)) &&
         !anyFailed;
}

std::optional<Run> earlierRun(const SweepOptions& sweep) try {
  const std::string& jsonPath = sweep.jsonPath;
  if (!sweep.resumes || stampOf(jsonPath).value_or(FileStamp()).bytes == 0) return std::nullopt;
  Run run = readRunFile(jsonPath);
  if (run.isImported()) throw Error("{}: its rows are lzbench's", jsonPath);
  return run;
} catch (const Error& failure) {
  throw Error("cannot resume from {}", failure.what());
}

SweepResult measureSweep(const Plan& plan, const Request& request, const SweepOptions& sweep,
                         const std::stop_token& stop) {
  const std::string& jsonPath = sweep.jsonPath;
  const std::optional<Shard>& shard = sweep.shard;
  std::optional<Run> earlier = earlierRun(sweep);
  const bool hasEarlier = earlier.has_value();
  ResumedRun resumed(plan, shard, std::move(earlier), request);
  for (const std::string& note : resumed.notes()) printError(note);
  if (shard)
    printNote(fmt::format("Shard {} of {} has {} of {}.", shard->index, shard->count,
                          formatCount(resumed.rowsAsked()), counted(plan.keys().size(), "row", "rows")));
  if (hasEarlier && resumed.rowsKept() > 0)
    printNote(fmt::format("Resuming with {} of {} measured.", formatCount(resumed.rowsKept()),
                          counted(resumed.rowsAsked(), "row", "rows")));

  SweepResult swept;
  {
    ProgressBar bar;
    bool hasComplained = false;
    std::optional<Checkpoints> checkpoints;
    if ((shard || sweep.resumes) && !jsonPath.empty() && !isWrittenInPlace(jsonPath)) {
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
    measureInto(resumed.store(), resumed.toMeasure(), settingsFromNowOn(request),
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
