#include "ui/models/command_line.h"

#include <map>

#include "core/request/request_options.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

// A dataset is kept where another size of sample gives the same bytes.
InputRequest askedNow(const Workbench& workbench, const Dataset& dataset) {
  InputRequest input = dataset.asked;
  input.reading.sampleBytes = workbench.datasets.sampleBytes();
  return input;
}

// A sweep of batches has one input in several cuttings.
bool isOfOneInput(const std::vector<RowKey>& rows) {
  return distinct(datasetsOf(rows), &Dataset::nameAndSite).size() == 1;
}

// The rows are of one machine, and were read alike.
Request requestForLive(const Workbench& workbench, const std::vector<RowKey>& rows) {
  // The command would refuse a codec that its machine lacks.
  std::vector<RowKey> keys = rows;
  std::erase_if(keys, [&catalog = workbench.codecs.catalogFor(*rows[0].dataset)](const RowKey& key) {
    const CodecPtr codec = catalog.find(key.spec.codec->name);
    return !codec || !codec->available();
  });
  Request request = requestFor(keys, {.engine = workbench.measurer.settings});
  request.inputs.clear();
  for (const DatasetPtr& dataset : datasetsOf(rows)) request.inputs.push_back(askedNow(workbench, *dataset));
  if (isOfOneInput(rows)) {
    request.inputs.resize(1);
    request.inputs[0].reading.cuttings = distinct(datasetsOf(rows), &Dataset::cutting);
  }
  return request;
}

}  // namespace

QString benchCommandFor(const Workbench& workbench, const std::vector<RowKey>& rows, Shortlist shortlist,
                        const std::optional<Spec>& baseline, double linesPerSecond) {
  return benchCommandsFor(workbench, rows, std::move(shortlist), baseline, linesPerSecond).join('\n');
}

QStringList benchCommandsFor(const Workbench& workbench, const std::vector<RowKey>& rows, Shortlist shortlist,
                             const std::optional<Spec>& baseline, double linesPerSecond) {
  if (shortlist.by == Metric::LinkTime || !shortlist.top) {  // bench knows no link.
    shortlist.top = 0;
    shortlist.by = Shortlist().by;
  }
  std::map<DatasetPtr, std::string> ways;
  for (const DatasetPtr& dataset : isOfOneInput(rows) ? std::vector<DatasetPtr>() : datasetsOf(rows)) {
    InputRequest way = askedNow(workbench, *dataset);
    way.path.clear();
    ways[dataset] = Json(way).dump();
  }
  std::map<std::string, std::vector<RowKey>> byWay;
  for (const RowKey& row : rows) byWay[ways[row.dataset]].push_back(row);
  QStringList lines;
  for (const auto& [way, keys] : byWay) {
    Request request = requestForLive(workbench, keys);
    request.baseline = baseline.value_or(Spec()).text;
    request.shortlist = shortlist;
    request.linesPerSecond = linesPerSecond;
    lines << qt(commandLine("packscope-cli bench", benchOptions().arguments(request)));
  }
  return lines;
}

QString transferCommandFor(const Workbench& workbench, const std::vector<RowKey>& rows,
                           const DatasetPtr& farEnd) {
  if (rows.empty()) return {};
  Request request = requestForLive(workbench, rows);
  request.chunkSizes = {rows[0].chunkBytes};
  request.question.route = workbench.route.route();
  if (farEnd) {
    request.farEnd = farEnd->site ? farEnd->asked.host.text() : "here";
    if (farEnd->asked.path != request.inputs[0].path) request.farInput = farEnd->asked.path;
  }
  return qt(commandLine("packscope-cli transfer", transferOptions().arguments(request)));
}

QString recommendCommandFor(const Workbench& workbench, const SearchRequest& search) {
  Request request{.inputs = {askedNow(workbench, *search.dataset)},
                  .sources = CodecSources::of(search.catalog.codecs()),
                  .bounds = search.bounds,
                  .engine = workbench.measurer.settings,
                  .question = search.question};
  request.engine.refineBudget = search.budget;
  if (!search.dataset->isSample()) request.inputs[0].reading.sampleBytes = wholeInput;
  Options<Request> options = recommendOptions();
  options.at("--sample").isAlwaysPrinted = true;  // For some goals the command would take a smaller one.
  options.at("--link").isAlwaysPrinted = search.question.goal != Goal::Storage;
  return qt(commandLine("packscope-cli recommend", options.arguments(request)));
}

}  // namespace packscope
