#include "app/cli/commands.h"
#include "app/cli/measuring.h"
#include "app/cli/sweep.h"
#include "app/named_files.h"
#include "core/base/text.h"
#include "core/os/signals.h"
#include "core/runs/repetition.h"
#include "core/runs/run_source.h"

namespace packscope {
namespace {

// Plug-ins, builds, hosts and outputs come only from the command line, never from the run.
class Repeat {
 public:
  std::vector<Option> options();
  int run();

 private:
  struct Place {
    Workplace workplace;
    Catalog catalog;
  };

  void settleHosts(std::vector<RunInput>& inputs, const Request& asked) const;
  const Place& placeOf(const Host& host, const std::stop_token& stop);
  std::string locate(const std::string& path, const std::string& name, const Host& host) const;
  void checkCodecs(const Run& saved, const std::vector<RunInput>& inputs, const std::stop_token& stop);
  void load(RunInput input, const ReaderLimits& limits);
  std::vector<RowKey> plan(const Run& saved);

  std::string runPath_;
  Request typed_;
  GivenFlags given_;
  std::map<std::string, Host> hosts_;
  std::map<std::string, std::string> newPaths_;
  SweepOptions sweep_;
  Output output_;

  std::map<std::string, Place> places_;        // By host.
  std::map<DatasetPtr, DatasetPtr> reloaded_;  // By the run's.
  bool failed_ = false;
};

std::vector<Option> Repeat::options() {
  Option on = inputOptions().at("--on");
  on.help = "Call this host of the run again; it may be repeated";
  on.kind = Option::Repeated;
  on.take = [this](const std::string& text) { hosts_[Host::parse(text).name] = Host::parse(text); };
  Options<Request> limits = limitOptions();
  for (Option& limit : limits)
    limit.help.replace(limit.help.rfind('('), std::string::npos, "(as in the run)");
  const auto takeInput = [this](const std::string& text) {
    const size_t sign = text.find('=', 1);
    if (sign == text.npos) throw UsageError("'{}' is not like model.bin=/data/model.bin", text);
    newPaths_[text.substr(0, sign)] = text.substr(sign + 1);
  };
  return joined({{reading({"RUN", "", "A saved run", storeIn(runPath_), Option::Required}),
                  {"--input", "NAME=PATH", "Where an input or a base lies now; it may be repeated", takeInput,
                   Option::Repeated},
                  on},
                 (sourceOptions() + limits).storingIn(typed_, &given_),
                 {output_.csvOption()},
                 sweepOptions().only({"--json"}).storingIn(sweep_)});
}

// An input whose host is not named again is measured here, if the caller says where it lies.
void Repeat::settleHosts(std::vector<RunInput>& inputs, const Request& asked) const {
  std::set<std::string> names;
  for (RunInput& input : inputs) {
    names.insert({input.name, nameInput(input.asked.reading.base)});
    Host& host = input.asked.host;
    if (!host.name.empty() && !hosts_.contains(host.name) && !newPaths_.contains(input.name))
      throw UsageError(
          "{} was measured on a host, which is called only if you name it. If you trust it, add{}; or{} for "
          "a copy here",
          input.name, commandLine({}, argumentsToNameAgain({asked.inputs}, false)),
          commandLine(" --input", {input.name + "=PATH"}));
    host = hosts_.contains(host.name) ? hosts_.at(host.name) : Host();
  }
  for (const auto& [name, host] : hosts_) {
    if (std::ranges::count(inputs, host, [](const RunInput& input) { return input.asked.host; }) == 0)
      throw UsageError("--on: the run measured nothing on {}", name);
  }
  for (const auto& [name, path] : newPaths_) {
    if (!names.contains(name))
      throw UsageError("--input: the run has no input '{}', but {}", name,
                       firstFew(distinct(inputs, &RunInput::name), ", "));
  }
}

const Repeat::Place& Repeat::placeOf(const Host& host, const std::stop_token& stop) {
  if (places_.contains(host.name)) return places_.at(host.name);
  const Workplace workplace(host);
  return places_[host.name] = {workplace, workplace.catalog(typed_.sources, stop)};
}

void Repeat::checkCodecs(const Run& saved, const std::vector<RunInput>& inputs, const std::stop_token& stop) {
  Words lacking = distinct(codecsOf(saved.rows), &CodecInfo::name);
  for (const RunInput& input : inputs) {
    const Catalog& catalog = placeOf(input.asked.host, stop).catalog;
    std::erase_if(lacking, [&](const std::string& name) { return catalog.find(name) != nullptr; });
  }
  if (lacking.empty()) return;
  const std::string named = commandLine({}, argumentsToNameAgain({.sources = saved.request.sources}, false));
  throw UsageError(
      "the run has rows of {}, and a plug-in or a build is loaded only if you name it. {}",
      firstFew(lacking, ", "),
      named.empty() ? "Add --plugin FILE or --library NAME=PREFIX" : "If you trust them, add" + named);
}

// Empty, having said so, if it is not there.
std::string Repeat::locate(const std::string& path, const std::string& name, const Host& host) const {
  std::string found = newPaths_.contains(name) ? newPaths_.at(name)
                      : host.name.empty()      ? findAgain(path)
                                               : path;
  if (found.empty())
    printError(fmt::format("{} is not a file or a folder here;{} says where it lies",
                           path.empty() ? name : path, commandLine(" --input", {name + "=PATH"})));
  for (const std::string& output : {sweep_.jsonPath, output_.csvPath()}) {
    if (!found.empty() && !output.empty() && host.name.empty())
      NamedFiles{{found}, {outputPath(output)}}.check();
  }
  return found;
}

void Repeat::load(RunInput input, const ReaderLimits& limits) {
  InputRequest& asked = input.asked;
  std::string& base = asked.reading.base;
  asked.path = locate(asked.path, input.name, asked.host);
  const bool lacksBase = !base.empty() && (base = locate(base, nameInput(base), asked.host)).empty();
  if (lacksBase || asked.path.empty()) return void(failed_ = true);
  const std::vector<DatasetPtr> loaded =
      places_.at(asked.host.name)
          .workplace.loadOrReport({asked.path, input.name}, asked.reading, {limits}, failed_);
  if (loaded.empty()) return;
  std::map<std::pair<std::string, Cutting>, DatasetPtr> byName;
  for (const DatasetPtr& now : loaded) byName[{now->name, now->cutting}] = now;
  std::map<std::pair<std::string, Cutting>, DatasetPtr> made;  // Those of a merged run's CPUs become one.
  for (const DatasetPtr& before : input.datasets) {
    const DatasetPtr now = byName[{before->inputName(), before->cutting}];
    if (!now) {
      printError(fmt::format("{} is no longer in {}", before->label(), asked.path));
      failed_ = true;
      continue;
    }
    const auto [same, isNew] = made.try_emplace({before->name, before->cutting}, inPlaceOf(*before, *now));
    reloaded_[before] = same->second;
    if (isNew && !before->isPreview() &&
        (!now->hasSameMessages(*before) || now->totalBytes != before->totalBytes))
      printWarnings({fmt::format("the bytes of {}{} have changed since the run, so its results may differ",
                                 before->label(), before->base ? " or its base" : "")});
  }
}

std::vector<RowKey> Repeat::plan(const Run& saved) {
  std::vector<RowKey> keys;
  std::set<std::string> problems;
  for (const Row& row : saved.rows) {
    if (!reloaded_.contains(row.dataset)) continue;
    const DatasetPtr& dataset = reloaded_.at(row.dataset);
    try {
      keys.push_back(
          row.with(dataset).with(remote::specIn(places_.at(dataset->siteName()).catalog, row.spec.text)));
    } catch (const UsageError& lacking) {
      if (problems.insert(lacking.what()).second)
        printError(fmt::format("{} is left out: {}", row.spec.text, lacking.what()));
      failed_ = true;
    }
  }
  return distinct(keys, std::identity());
}

int Repeat::run() {
  sweep_.check();
  const std::stop_token stop = stopOnInterrupt();
  const Run saved = loadRun(runPath_);
  if (saved.isImported())
    throw Error("{} is lzbench's, which does not tell how its data was read; bench measures such files",
                runPath_);
  if (saved.rows.empty()) throw Error("{} has no rows", runPath_);
  Request request = saved.wholeRequest();
  request.sources = typed_.sources;
  for (const OptionOf<Request>& limit : limitOptions()) {
    if (given_.contains(limit.flag())) limit.parse(request, limit.print(typed_).at(0));
  }

  std::vector<RunInput> inputs = inputsOf(saved);
  settleHosts(inputs, request);
  checkCodecs(saved, inputs, stop);
  for (const RunInput& input : inputs) load(input, readerLimitsOf(request.engine, stop));
  const std::vector<RowKey> keys = plan(saved);
  if (keys.empty()) return somethingFailed;
  const auto baseline =
      std::ranges::find(keys, request.baseline, [](const RowKey& key) { return key.spec.text; });
  if (baseline != keys.end()) request.engine.baseline = baseline->spec;

  const std::unique_ptr<WriteLock> lock = lockRunFile(sweep_.jsonPath);
  const SweepResult swept = measureSweep(Plan(keys, request.engine.baseline), request, sweep_, stop);
  failed_ |= !swept.save(sweep_.jsonPath);
  failed_ |= !swept.report(request, output_, sweep_.jsonPath);
  return failed_ || stop.stop_requested() ? somethingFailed : success;
}

}  // namespace

Command repeatCommand() {
  const auto repeat = std::make_shared<Repeat>();
  return {"repeat", "Measure a saved run again",
          "  packscope-cli repeat run.json --json again.json\n"
          "  packscope-cli repeat theirs.json --input model.bin=/data/model.bin --plugin ./mine.so --csv -",
          repeat->options(), [repeat] { return repeat->run(); }};
}

}  // namespace packscope
