#include "app/cli/commands.h"
#include "app/cli/measuring.h"
#include "app/cli/output.h"
#include "core/base/text.h"
#include "core/os/signals.h"
#include "core/request/request_options.h"
#include "core/tables/evidence_tables.h"
#include "core/words/bound_words.h"
#include "core/words/evidence_words.h"

namespace packscope {
namespace {

struct Evidence {
  Request request;
  WantedSize wanted;
  Output output;

  std::stop_token stop;
  std::vector<ArrayEvidence> arrays;
  std::string text;
  bool failed = false;

  int run();
  ErrorBound boundToTry(const DatasetPtr& dataset);
  void examine(const DatasetPtr& dataset, const std::vector<Spec>& specs, const ErrorBound& bound);
  void add(const Result& row);
};

ErrorBound Evidence::boundToTry(const DatasetPtr& dataset) {
  ErrorBound usual{true, 0.1};
  if (wanted) return usual;
  ErrorBound suggested = SuggestedBounds(dataset, stop).all;
  text +=
      printable(suggested ? "The bits that carry information suggest --error " + shellWord(suggested.text())
                          : "The bits suggest no bound, so this tries " + usual.text() + '.') +
      '\n';
  return suggested ? suggested : usual;
}

// Without -c, only the codec that does best within the bound is looked at.
void Evidence::examine(const DatasetPtr& dataset, const std::vector<Spec>& specs, const ErrorBound& bound) {
  std::vector<RowKey> rows =
      planBounds(planRows({dataset}, specs, request.chunkBytes().value_or(0)), {bound});
  std::erase_if(rows, std::not_fn(&RowKey::isLossy));
  if (rows.empty()) throw Error("{} lets none of its values move", bound.text());
  std::vector<Result> results = measureOnce(rows, request.engine, stop);
  if (request.codecs.empty())
    results = {
        std::ranges::max(results, {}, [](const Result& one) { return one.measured() ? one.ratio() : 0; })};
  for (Result& result : results) {
    if (wanted) result = searchBound(result, wanted, request.engine, stop);
    if (!result.measured()) {
      printError(fmt::format("{} on {}: {}", result.name(), dataset->label(), result.caveats.problem));
      failed = true;
      continue;
    }
    const std::string outcome = wanted ? describeSearch(result, wanted) : describeSize(result);
    text += printable(outcome) + '\n';
    // Whoever takes only the CSV has to learn this too.
    if (wanted && (!result.isLossy() || !wanted.isMetBy(result)) && !output.csvPath().empty())
      printError(dataset->label() + ": " + outcome);
    failed |= wanted && !wanted.isMetBy(result);
    if (result.isLossy()) add(result);
  }
}

void Evidence::add(const Result& row) {
  constexpr size_t mostPrinted = 40;
  const std::vector<ArrayEvidence> each = evidenceOf(row, largestArraysOf(*row.dataset), stop);
  text += toAligned(readableEvidenceTable(std::span(each).first(std::min(each.size(), mostPrinted))));
  if (each.size() > mostPrinted)
    text += fmt::format("These are the largest of {} arrays; --csv has all.\n", formatCount(each.size()));
  arrays.insert(arrays.end(), each.begin(), each.end());
}

int Evidence::run() {
  if (wanted && request.bounds.size() > 1)
    throw UsageError("--size finds the bound, and takes only the named items' from one --error");
  stop = stopOnInterrupt();
  const Workplace workplace;
  const Catalog catalog = workplace.catalog(request.sources, stop);
  // Files are opened and codecs chosen as for any bound.
  Request lossy = request;
  lossy.bounds = {{true, 1}};
  checkCodecs(lossy, catalog);
  const std::vector<DatasetPtr> datasets = workplace.loadAll(lossy, stop, failed);
  if (datasets.empty()) return somethingFailed;
  for (const ErrorBound& bound : request.bounds) bound.checkRules(datasets);
  const std::vector<Spec> specs = specsOf(lossy, catalog, datasets, SpecsFor::Chart);
  if (!request.codecs.empty() && !std::ranges::all_of(specs, &Spec::takesBound))
    throw UsageError("{} takes no bound; tensor:2 and zfp do, and round+ before any codec",
                     std::ranges::find_if_not(specs, &Spec::takesBound)->text);

  for (const DatasetPtr& dataset : datasets) {
    try {
      if (largestArraysOf(*dataset, 1).empty()) throw Error("{}", whyNoArrays(*dataset));
      text += fmt::format("{}{}: {}\n", text.empty() ? "" : "\n", printable(dataset->label()),
                          dataset->sizeText());
      if (const std::string outliers = describeOutliers(dataset->items); !outliers.empty())
        text += printable(outliers) + '\n';
      for (const ErrorBound& bound :
           request.bounds.empty() ? std::vector{boundToTry(dataset)} : request.bounds)
        examine(dataset, specs, bound);
    } catch (const Error& failure) {
      printError(dataset->label() + ": " + failure.what());
      failed = true;
      if (stop.stop_requested()) break;
    }
  }
  return !text.empty() && output.write(evidenceTable(arrays), text) && !failed ? success : somethingFailed;
}

}  // namespace

Command evidenceCommand() {
  const auto evidence = std::make_shared<Evidence>();
  Options<Request> options =
      inputOptions() + codecOptions("") + limitOptions().only({"--timeout", "--memory"});
  std::erase_if(options, [](const Option& option) {
    return option.flag() == "--on" || option.flag() == "--base" || option.flag() == "--preset";
  });
  options.at("INPUT").kind = Option::RequiredList;
  options.at("--codecs").help = "Such as sz3, zfp or round+zstd (the smallest of the usual ones)";
  options.at("--error").help =
      "0.01, or 0.1% of the range, or by item: 0.1%,pr=1e-8; it may be repeated (what the bits suggest)";
  return {
      "evidence",
      "Show what an error bound does to each array, suggest one, or find the one that reaches a size",
      "  packscope-cli evidence climate.nc\n"
      "  packscope-cli evidence climate.nc --error 0.1% -c zfp,sz3 --csv evidence.csv\n"
      "  packscope-cli evidence climate.nc --size 10MB",
      joined(
          {options.storingIn(evidence->request),
           {{"--size", "SIZE", "Find the bound that makes each input this small: 10MB, or a ratio such as 8x",
             [evidence](const std::string& text) { evidence->wanted = WantedSize::parse(text); }},
            evidence->output.csvOption()}}),
      [evidence] { return evidence->run(); },
  };
}

}  // namespace packscope
