#include <cmath>

#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/runs/comparison.h"
#include "core/runs/run_source.h"

namespace packscope {
namespace {

double parsePercent(std::string_view text) {
  const std::string_view digits = trimmed(text.substr(0, text.rfind('%')));
  const auto percent = parseNumber<double>(digits);
  if (!percent || !std::isfinite(*percent) || *percent < 0 || !trimmed(text).ends_with('%'))
    throw UsageError("'{}' is not a percentage such as 5%", text);
  return *percent / 100;
}

struct Compare {
  std::string before;
  std::string after;
  std::optional<double> allowed;
  Output output;

  int run() const {
    const Comparison comparison(loadRun(before), loadRun(after));
    for (const std::string& warning : comparison.warnings) printError("warning: " + warning);
    if (comparison.matches.empty()) throw Error("{} and {} have no measured row in common", before, after);
    const Table table = comparison.table();
    const bool written = output.write(table, toAligned(table) + comparison.summary() + '\n');
    const size_t regressions = allowed ? comparison.countRegressions(*allowed) : 0;
    if (regressions)
      printError(fmt::format("{} worse by more than {:g}%", counted(regressions, "figure is", "figures are"),
                             *allowed * 100));
    return written && regressions == 0 ? success : somethingFailed;
  }
};

}  // namespace

Command compareCommand() {
  const auto compare = std::make_shared<Compare>();
  return {
      "compare",
      "Show what changed between two saved runs",
      "  packscope-cli compare old.json new.json\n"
      "  packscope-cli compare main.json branch.json --fail-over 5%",
      {reading({"BEFORE", "", "A saved run, or the CSV of lzbench -o4", storeIn(compare->before),
                Option::Required}),
       reading({"AFTER", "", "A later one", storeIn(compare->after), Option::Required}),
       {"--fail-over", "PERCENT", "Exit with 1 if a ratio or speed falls by more than this and the noise",
        [compare](const std::string& text) { compare->allowed = parsePercent(text); }},
       compare->output.csvOption()},
      [compare] { return compare->run(); },
  };
}

}  // namespace packscope
