#include "core/runs/repetition.h"

#include <numeric>

#include "core/datasets/inputs.h"
#include "core/datasets/loader.h"
#include "core/os/output_files.h"
#include "core/request/request_options.h"

namespace packscope {

std::vector<RunInput> inputsOf(const Run& run) {
  std::vector<RunInput> inputs;
  std::map<std::pair<std::string, std::string>, size_t> places;
  for (const DatasetPtr& dataset : run.datasets()) {
    InputRequest asked = dataset->asked;
    asked.reading.cuttings = {{}};
    const std::string name = nameOfInput(*dataset, asked.reading);
    // The cuttings of one input are read together, as a pipe has to be.
    const auto [place, isNew] = places.try_emplace({name, Json(asked).dump()}, inputs.size());
    if (isNew) inputs.push_back({name, asked, {}});
    inputs[place->second].datasets.push_back(dataset);
  }
  for (RunInput& input : inputs) input.asked.reading.cuttings = distinct(input.datasets, &Dataset::cutting);
  return inputs;
}

std::string findAgain(const std::string& path) {
  const std::filesystem::path whole = path;
  for (auto first = whole.begin(); first != whole.end(); ++first) {
    const auto rest = std::accumulate(std::next(first), whole.end(), *first, std::divides());
    const std::filesystem::path place = locateInput(rest);
    if (isWrittenInPlace(place)) return "";
    if (std::error_code absent; exists(place, absent)) return rest;
  }
  return "";
}

DatasetPtr inPlaceOf(const Dataset& saved, Dataset now) {
  const auto onSite = [](const Dataset& dataset) { return dataset.site ? " on " + dataset.siteName() : ""; };
  const size_t ending = saved.title.ends_with(onSite(saved)) ? onSite(saved).size() : 0;
  now.name = saved.name;
  now.formerName = saved.formerName;
  now.title = saved.title.substr(0, saved.title.size() - ending) + onSite(now);
  return std::make_shared<const Dataset>(std::move(now));
}

DatasetPtr withBytesAgain(const DatasetPtr& saved, const std::stop_token& stop) try {
  Reading reading = saved->asked.reading;
  const std::string path =
      saved->hasBytes() || !saved->asked.host.name.empty() ? "" : findAgain(saved->asked.path);
  if (path.empty()) return saved;
  reading.base = findAgain(reading.base);
  for (Dataset& now : loadInput(path, reading, {{.stop = stop}}).datasets) {
    now.site = saved->site;
    if (now.isSameSample(*saved)) return inPlaceOf(*saved, std::move(now));
  }
  return saved;
} catch (const Error&) {
  return saved;
}

Words argumentsToNameAgain(Request request, bool isForOthers) {
  if (isForOthers) {
    for (std::string& plugin : request.sources.plugins)
      plugin = "." / std::filesystem::path(plugin).filename();
    for (Build& build : request.sources.builds) build.prefix = "PREFIX";
  }
  Words words = sourceOptions().arguments(request);
  for (const std::string& host :
       distinct(request.inputs, [](const InputRequest& input) { return input.host.text(); })) {
    if (!host.empty()) inputOptions().at("--on").addTo(words, {isForOthers ? "HOST" : host});
  }
  return words;
}

}  // namespace packscope
