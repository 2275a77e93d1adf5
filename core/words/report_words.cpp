#include "core/words/report_words.h"

#include <fmt/ranges.h>

#include <array>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/words/result_words.h"
#include "core/words/run_words.h"

namespace packscope {

Introduction introductionTo(ReportTopic topic) {
  static const std::array<Introduction, 10> all{{
      {"Trade-offs",
       "Each point is a codec at one setting. The thick line joins those that no other beats on both axes, "
       "so the choice lies along it."},
      {"By dataset", "Each codec at whichever of its settings does best on that dataset."},
      {"Lossy", "What it gains to let each value move, by no more than a bound that was checked."},
      {"Evidence",
       "What the smallest lossy result does to the values. Errors should lie evenly about zero, and the "
       "spectrum after should follow the one before, down to the shortest waves that matter."},
      {"Chunk size", "The same data in chunks of several sizes, each compressed on its own."},
      {"Batches",
       "Lines that are compressed together shrink more, but the first has to wait for the last. The delay is "
       "that wait, and the time to compress the batch."},
      {"Threads", "Several threads at once, each with its share of the chunks."},
      {"Transfer",
       "Compressing, sending and decompressing, against sending the data raw. The link is simulated, with "
       "the measured size and times of each chunk."},
      {"Advice",
       "What each choice costs, with the shortest bar the best, and how far your figures may be "
       "off before another one wins."},
      {"Changes",
       "An arrow leads from each result of the first run to the same one in a later run. The runs are never "
       "ranked together."},
  }};
  return all.at(static_cast<size_t>(topic));
}

std::string noteOnDrawn(size_t drawn, size_t all) {
  return drawn < all ? fmt::format("The first {} of {} datasets are drawn; the table has all.", drawn, all)
                     : "";
}

std::string headingOf(Goal goal) {
  return std::array{"To send it", "To download it", "To store it"}.at(static_cast<size_t>(goal));
}

std::string reportTitleOf(const Run& run) {
  const auto titles = distinct(run.rows, [](const Row& row) { return titleOfInput(*row.dataset); });
  return "Compressing " + (titles.size() > 2 ? counted(titles.size(), "dataset", "datasets")
                                             : fmt::format("{}", fmt::join(titles, " and ")));
}

std::string bylineOf(const Run& run) {
  const auto specs =
      distinct(run.rows, [](const Row& row) { return row.spec.isPlainCopy() ? "" : row.name(); });
  return fmt::format("{} on {} · {}",
                     counted(specs.size() - std::ranges::count(specs, ""), "configuration", "configurations"),
                     counted(run.datasets().size(), "dataset", "datasets"),
                     run.isImported() ? "measured by lzbench" : run.machine.cpu + " · " + daysMeasured(run));
}

std::vector<std::string> cautionsOn(const std::vector<Result>& results) {
  std::vector<std::string> failures;
  std::vector<std::string> early;
  for (const Result& result : results) {
    if (result.status == Status::Provisional) early.push_back(result.label());
    if (result.status != Status::Failed && result.status != Status::Timeout) continue;
    failures.push_back(
        fmt::format("{} on {} ({})", result.label(), result.dataset->title, result.caveats.problem));
  }
  std::vector<std::string> cautions;
  if (!failures.empty())
    cautions.push_back(fmt::format("{} not ranked: {}.",
                                   counted(failures.size(), "row failed and is", "rows failed and are"),
                                   firstFew(failures, "; ", 3)));
  if (const size_t rough = std::ranges::count(results, Status::Estimated, &Result::status))
    cautions.push_back(
        fmt::format("{} estimated from a part of the data, with a faint point and a ratio after ≈.",
                    counted(rough, "row is", "rows are")));
  if (!early.empty())
    cautions.push_back(
        fmt::format("A hollow point has an exact size but provisional speeds, from too few samples: {}.",
                    firstFew(distinct(early, std::identity()), ", ", 4)));
  if (const size_t open = std::ranges::count(results, Status::Pending, &Result::status) +
                          std::ranges::count(results, Status::Cancelled, &Result::status))
    cautions.push_back(counted(open, "row was", "rows were") + " not measured yet.");
  return cautions;
}

std::string withoutFolders(const std::string& text) {
  std::string kept;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '/' && (at == 0 || std::string_view(" '\"(=").find(text[at - 1]) != std::string::npos)) {
      // A folder's name may have spaces, so a path reaches to the last slash of its clause.
      at = text.rfind('/', std::min({text.find(": ", at), text.find("; ", at), text.find(" /", at)}));
    } else {
      kept += text[at];
    }
  }
  return kept;
}

Facts dataOf(const Run& run) {
  constexpr size_t mostListed = 40;
  const std::vector<DatasetPtr> datasets = run.datasets();
  Facts facts;
  for (const DatasetPtr& dataset : datasets) {
    if (facts.size() == mostListed) {
      facts.emplace_back("…", fmt::format("and {} more", datasets.size() - mostListed));
      break;
    }
    facts.emplace_back(dataset->title,
                       dataset->sizeText() + (dataset->base ? "; prev+ against " + dataset->base->name : "") +
                           (dataset->hash ? fmt::format("; XXH3 {:016x}", dataset->hash) : ""));
  }
  return facts;
}

Facts machineOf(const Run& run) {
  std::set<std::string> libraries;
  for (const CodecPtr& codec : codecsOf(run.rows))
    libraries.emplace(trimmed(codec->library + ' ' + codec->versionText()));
  const std::string versions = fmt::format("{}", fmt::join(libraries, ", "));
  if (run.isImported()) return {{"Machine", "lzbench does not name it."}, {"Libraries", versions}};
  const Machine& machine = run.machine;
  Facts facts{{"CPU", machine.cpu + ", " + counted(machine.cores, "core", "cores")},
              {"Memory", formatBytes(static_cast<double>(machine.memoryBytes))},
              {"System", machine.system},
              {"Libraries", versions},
              {"Measured", daysMeasured(run) + ", by Packscope " + run.packscopeVersion}};
  if (const std::string steadiness = describe(Steadiness(run.rows)); !steadiness.empty())
    facts.emplace_back("Steadiness", steadiness);
  return facts;
}

Facts methodOf(const std::vector<Row>& rows) {
  Facts facts{{"Ratio", "Original bytes ÷ compressed bytes, in each library's own standard format."},
              {"Speed", "Original bytes a second, in both directions and in memory. A MB is 10⁶ bytes."}};
  const auto addIf = [&](auto applies, const char* name, const char* text) {
    if (std::ranges::any_of(rows, applies)) facts.emplace_back(name, text);
  };
  const auto isOwn = [](const Row& row) { return !row.isImported; };
  addIf(isOwn, "Timing",
        "A first pass of each configuration gives its size. Samples are then timed one at a time, in rounds, "
        "on one thread unless a row says otherwise. A speed is the median of those that other work did not "
        "disturb, and is provisional until there are three.");
  addIf(isOwn, "Interval (±)",
        "A second run on the same machine should find the speed within this much. Two figures whose "
        "intervals meet are a tie, and neither is called better.");
  addIf(isOwn, "Check",
        "What is compressed is decompressed and compared with the original. A configuration that fails is "
        "never ranked. memcpy is the limit, and does not compete.");
  addIf(isOwn, "Memory", "The codec's own peak, without the input and output buffers.");
  addIf(&Row::isLossy, "Lossy rows",
        "They have their bound in their name, such as ±0.1% of each array's range, and a ring around their "
        "point. Every value was checked against it. Each bound has a frontier of its own.");
  addIf([](const Row& row) { return row.dataset->isSample(); }, "Samples of data",
        "A large input is measured on windows that are spread evenly from its start to its end. Sizes are "
        "those of the sample.");
  addIf(&Row::isImported, "lzbench",
        "Its rows have one time each, by default its fastest, and so no interval.");
  return facts;
}

std::string howToRepeat(const Run& run) {
  const bool hasBuilds = std::ranges::any_of(codecsOf(run.rows), &CodecInfo::isOtherBuild);
  const bool hasHosts = std::ranges::any_of(
      run.datasets(), [](const DatasetPtr& one) { return !one->asked.host.name.empty(); });
  return std::string(
             "With Packscope installed, run this in the folder that has the data, with the saved run as "
             "run.json.") +
         (hasBuilds ? " PREFIX stands for the folder of the other build." : "") +
         (hasHosts ? " HOST stands for a machine that the run names." : "");
}

}  // namespace packscope
