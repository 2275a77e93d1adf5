#include <cmath>

#include <fmt/ranges.h>

#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/runs/comparison.h"
#include "core/runs/run_source.h"
#include "core/tables/result_tables.h"
#include "core/words/run_words.h"

namespace packscope {
namespace {

const std::vector<std::string> watchable{"ratio", "compress", "decompress", "memory", "absent"};

double parsePercent(std::string_view text) {
  const std::string_view digits = trimmed(text.substr(0, text.rfind('%')));
  const auto percent = parseNumber<double>(digits);
  if (!percent || !std::isfinite(*percent) || *percent < 0 || !trimmed(text).ends_with('%'))
    throw UsageError("'{}' is not a percentage such as 5%", text);
  return *percent / 100;
}

Gate parseWatched(const std::string& text) {
  Gate gate{.metrics = {}};
  for (const std::string& name : split(lowercase(text), ',')) {
    if (std::ranges::count(watchable, name) == 0)
      throw UsageError("'{}' is not one of {}", name, fmt::join(watchable, ", "));
    if (name != "absent" && std::ranges::count(gate.metrics, parseMetric(name)) == 0)
      gate.metrics.push_back(parseMetric(name));
  }
  return gate;
}

struct Compare {
  std::string before;
  std::string after;
  std::optional<double> allowed;
  std::optional<Gate> watched;
  bool allowsAbsent = false;
  Output output;

  int run() const {
    const Comparison comparison(loadRun(before), loadRun(after));
    printWarnings(warningsOn(comparison));
    if (!comparison.hasCommonRows()) throw Error("{} and {} have no measured row in common", before, after);
    Gate gate = watched.value_or(Gate());
    gate.allowed = allowed.value_or(0);
    gate.allowsAbsent = allowsAbsent;
    std::vector<Metric> shown = usuallyCompared;
    if (std::ranges::count(gate.metrics, Metric::Memory) > 0) shown.push_back(Metric::Memory);
    const Table table = comparisonTable(comparison, shown);
    const bool written = output.write(table, toAligned(table) + summaryOf(comparison, shown) + '\n');
    if (!allowed && !watched) return written ? success : somethingFailed;

    if (!comparison.hasCommonCodecs())
      throw Error("the runs have only memcpy in common, so the gate has checked nothing");
    const size_t failures = comparison.countFailures(gate);
    if (failures)
      printError(fmt::format("{} worse by more than {:g}%, or gone",
                             counted(failures, "figure is", "figures are"), gate.allowed * 100));
    const std::vector<std::string> broken(comparison.brokenCodecs.begin(), comparison.brokenCodecs.end());
    if (!broken.empty()) printError(fmt::format("{} has no figures for {}", after, firstFew(broken, ", ")));
    std::vector<std::string> absent;
    for (const Match& match : comparison.matches) {
      if (failures && !match.before.spec.isPlainCopy() &&
          std::ranges::any_of(gate.metrics, std::bind_front(&Match::hasOutgrownItsBudget, &match)))
        printError(match.before.name() + " is now too slow to get its samples, which counts as gone");
      if (match.isAbsent && !allowsAbsent && !match.before.spec.isPlainCopy())
        absent.push_back(match.before.name());
    }
    if (!absent.empty())
      printError(fmt::format("{} lacks rows of {}; if that is meant, add --allow-absent", after,
                             firstFew(distinct(absent, std::identity()), ", ")));
    return written && failures == 0 && broken.empty() ? success : somethingFailed;
  }
};

}  // namespace

Command compareCommand() {
  const auto compare = std::make_shared<Compare>();
  return {
      "compare",
      "Show what changed between two saved runs",
      "  packscope-cli compare old.json new.json\n"
      "  packscope-cli compare main.json branch.json --fail-over 5%\n"
      "  packscope-cli compare main.json branch.json --fail-over 1% --fail-on ratio,memory",
      {reading({"BEFORE", "", "A saved run, or the CSV of lzbench -o4", storeIn(compare->before),
                Option::Required}),
       reading({"AFTER", "", "A later one", storeIn(compare->after), Option::Required}),
       {"--fail-over", "PERCENT", "Exit with 1 if a figure gets worse by more than this and the noise",
        [compare](const std::string& text) { compare->allowed = parsePercent(text); }},
       {"--fail-on", "WHAT,...",
        "Of ratio, compress, decompress and memory (the first three), or only absent rows",
        [compare](const std::string& text) { compare->watched = parseWatched(text); }, Option::Value,
        oneOf(watchable)},
       {"--allow-absent", "", "Pass although AFTER lacks rows of BEFORE", setFlag(compare->allowsAbsent),
        Option::Flag},
       compare->output.csvOption()},
      [compare] { return compare->run(); },
  };
}

}  // namespace packscope
