#include "core/runs/merge.h"

#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "app/cli/sweep.h"
#include "app/named_files.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/runs/run_source.h"
#include "core/tables/result_tables.h"
#include "core/words/run_words.h"

namespace packscope {
namespace {

// As the bench that had this --baseline would show them.
Table tableOfMerged(const Run& run) {
  std::vector<Result> results = resultsOf(run.rows);
  if (const std::string baseline = run.onlyBaseline(); !baseline.empty()) keepPairsWith(baseline, results);
  return benchTable(results);
}

struct Merge {
  std::vector<std::string> inputs;
  SweepOptions sweep;
  Output output;

  int run() const {
    sweep.check();
    const std::string& jsonPath = sweep.jsonPath;
    if (jsonPath.empty() && output.csvPath().empty())
      throw UsageError("merge needs --json RUN.json or --csv FILE");
    const std::unique_ptr<WriteLock> lock = lockRunFile(jsonPath);
    std::vector<Run> runs;
    std::vector<std::string> names;
    for (const std::string& input : inputs) {
      try {
        runs.push_back(loadRun(input));
        names.push_back(input);
      } catch (const Error& failure) {
        printError(failure.what());
      }
    }
    if (runs.empty()) return somethingFailed;
    const auto [merged, warnings] = mergeRuns(std::move(runs), names);
    printWarnings(warnings);
    const bool saved = jsonPath.empty() || trySave(jsonPath, merged);
    std::string text = summaryOfMerge(merged, names.size()) + '\n';
    if (!merged.rows.empty()) text += printable(captionOf(merged)) + '\n';
    const bool written = output.write(output.csvPath().empty() ? Table() : tableOfMerged(merged),
                                      isStandardOutput(jsonPath) ? "" : text);
    return saved && written && names.size() == inputs.size() ? success : somethingFailed;
  }
};

}  // namespace

Command mergeCommand() {
  const auto merge = std::make_shared<Merge>();
  return {
      "merge",
      "Join shards or other saved runs into one",
      "  packscope-cli merge shard-*.json --json run.json\n"
      "  packscope-cli merge monday.json tuesday.json --json both.json --csv both.csv",
      {reading({"RUN", "", "A shard, or any saved run", appendTo(merge->inputs), Option::RequiredList}),
       sweepOptions().only({"--json"}).storingIn(merge->sweep)[0], merge->output.csvOption()},
      [merge] { return merge->run(); },
  };
}

}  // namespace packscope
