#include "ui/models/workbench.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/runs/run_source.h"
#include "ui/support/text.h"

namespace packscope {

static std::set<Input> tickedAmong(const std::vector<DatasetChoice>& choices) {
  std::set<Input> inputs;
  for (const DatasetChoice& choice : choices) {
    if (choice.hasTicks()) inputs.insert(choice.source.whole());
  }
  return inputs;
}

Workbench::Workbench() {
  connect(&datasets, &DatasetList::changed, this, [this] {
    hasFloats_ = std::ranges::any_of(datasets.ticked(), &Dataset::hasFloats);
    followInputs();
    announceData();
  });
  connect(&datasets, &DatasetList::previewEnded, &measurer, &Measurer::carryOver);
  connect(&datasets, &DatasetList::dropped, &measurer, &Measurer::forget);
  connect(&datasets, &DatasetList::picked, this,
          [this](const QModelIndex& index) { subjectName_ = datasets.nameAt(index); });
  connect(&datasets, &DatasetList::opened, this, &Workbench::noteRecent);
  connect(&codecs, &CodecSelection::changed, this, &Workbench::selectionChanged);
  connect(&codecLoader, &CodecLoader::replaced, &measurer, &Measurer::forgetCodec);
  connect(&machines, &MachineList::changed, this, [this] { codecs.setOtherCatalogs(machines.catalogs()); });
  connect(&measurer, &Measurer::rowFailed, &messages, &Messages::failed);
  connect(&runs, &RunList::shownChanged, this, &Workbench::selectionChanged);
  connect(&runs, &RunList::opened, this, &Workbench::noteRecent);
}

void Workbench::start(const Paths& inputs, const Paths& plugins, const std::optional<Selection>& before,
                      const std::optional<Host>& on) {
  connect(&codecLoader, &CodecLoader::ready, this, [this, plugins] { codecLoader.loadPlugins(plugins); });
  codecLoader.start(
      before.value_or(Selection()).builds, before.value_or(Selection()).plugins,
      [this, chosen = before.value_or(Selection())] { codecs.restore(chosen.codecs, chosen.variants); });

  Selection first;
  for (const BundledDataset& bundled : allBundled()) {
    if (bundled.isExample)
      first.datasets.push_back({bundledPath(bundled.name), bundled.name == firstExample});
  }
  usualTerms_.bounds = loss_.bounds;
  if (before) {
    for (const Host& host : before->machines) machines.add(host);
    measurer.settings = before->engine;
    route.setRoute(before->route);
    setChunkBytes(before->chunkBytes);
    if (loss_.bounds.empty()) setLoss(before->loss);  // Those of the command line come first.
    termsAreFor_ = tickedAmong(before->datasets);
    for (const DatasetChoice& choice : before->datasets) {
      if (choice.terms) termsPutAway_[choice.source] = *choice.terms;
    }
    figures = before->figures;
    recent_ = before->recent;
    emit recentChanged();
    // With inputs the user has come for something else, and the runs stay among the recent files.
    for (const std::filesystem::path& path : inputs.empty() ? before->runs : Paths())
      runs.open(path, path == before->shownRun ? RunList::Then::Show : RunList::Then::Keep);
  }
  if (on) machines.add(*on);
  listDatasets(before.value_or(first), inputs.empty());
  open(inputs, on ? on->name : "");
  route.loadLinks();
}

void Workbench::listDatasets(const Selection& before, bool keepTicks) {
  datasets.setSampleBytes(before.sampleBytes);
  std::vector<DatasetChoice> choices = before.datasets;
  for (DatasetChoice& choice : choices) {
    if (!keepTicks) choice = {choice.source, false, choice.reading, {}, choice.title};
  }
  datasets.list(choices);
}

Selection Workbench::selection() const {
  Selection now{datasets.choices(),
                datasets.sampleBytes(),
                {},
                codecs.choices(),
                codecs.variants(),
                chunkBytes_,
                measurer.settings,
                route.route(),
                {},
                runs.shown() ? runs.shown()->path : std::filesystem::path(),
                recent_};
  std::erase_if(now.datasets, [this](const DatasetChoice& choice) { return datasets.isPipe(choice.source); });
  for (DatasetChoice& choice : now.datasets) {
    const auto terms = termsPutAway_.find(choice.source);
    choice.terms = terms == termsPutAway_.end() ? std::nullopt : std::optional(terms->second);
  }
  std::vector<CodecPtr> ticked = codecs.catalog().codecs();
  std::erase_if(ticked, [this](const CodecPtr& codec) { return !codecs.choice(*codec).ticked; });
  std::ranges::copy(CodecSources::of(ticked).plugins, std::back_inserter(now.plugins));
  now.loss = loss_;
  now.figures = figures;
  now.machines = machines.hosts();
  now.builds = buildsIn(distinct(codecs.specs(), &Spec::codec));
  for (const OpenRun& run : runs.all()) {
    if (!run.path.empty()) now.runs.push_back(run.path);
  }
  return now;
}

Paths Workbench::inputs() const {
  Paths paths;
  for (const DatasetChoice& choice : datasets.choices()) {
    if (choice.source.isRemote()) continue;
    paths.push_back(choice.source.path);
    if (!choice.reading.base.empty()) paths.push_back(choice.reading.base);
  }
  for (const OpenRun& run : runs.all()) {
    if (!run.path.empty()) paths.push_back(run.path);
  }
  for (const CodecPtr& codec : codecs.catalog().codecs()) {
    if (codec->isPlugin) paths.push_back(codec->module);
  }
  return paths;
}

void Workbench::open(const Paths& inputs, const std::string& host) {
  Inputs data;
  for (const std::filesystem::path& input : inputs) {
    if (host.empty() && looksLikeRun(input)) {
      runs.open(input, RunList::Then::Announce);
    } else {
      data.emplace_back(input, host);
    }
  }
  if (data.empty()) return;
  runs.show(nullptr);
  datasets.openAlone(data);
}

void Workbench::measurePart(const DatasetPtr& of, const Part& part) {
  runs.show(nullptr);
  datasets.openPart(of, part);
}

// The codecs come first, so that nothing starts to measure the new data with the old ones.
void Workbench::announceData() {
  codecs.setData(datasets.ticked(), chunkBytes_, !loss_.bounds.empty());
  emit selectionChanged();
}

void Workbench::setChunkBytes(uint64_t bytes) {
  if (std::exchange(chunkBytes_, bytes) != bytes) announceData();
}

void Workbench::followInputs() {
  const std::set<Input> ticked = tickedAmong(datasets.choices());
  if (ticked.empty() ||
      std::ranges::any_of(ticked, [this](const Input& one) { return termsAreFor_.contains(one); }))
    return;
  const std::set<Input> before = std::exchange(termsAreFor_, ticked);
  if (before.empty()) return;
  Route next = route.route();
  for (const Input& input : before) termsPutAway_[input] = {loss_.bounds, next.volumeBytes};
  const Terms terms = termsPutAway_.try_emplace(*ticked.begin(), usualTerms_).first->second;
  loss_.bounds = terms.bounds;
  if (std::exchange(next.volumeBytes, terms.volumeBytes) != terms.volumeBytes) route.setRoute(next);
}

void Workbench::setLoss(Loss loss) {
  if (loss.bounds != loss_.bounds) termsAreFor_ = tickedAmong(datasets.choices());
  if (std::exchange(loss_, loss) != loss) announceData();
}

std::vector<DatasetPtr> Workbench::shownDatasets() const {
  return savedRun() ? datasetsOf(savedRun()->keys()) : datasets.ticked();
}

DatasetPtr Workbench::subject() const {
  const std::vector<DatasetPtr> shown = shownDatasets();
  auto found = std::ranges::find(shown, subjectName_, &Dataset::label);
  if (found == shown.end())
    found = std::ranges::find(shown, subjectName_, [](const DatasetPtr& one) { return fullNameOf(*one); });
  if (found != shown.end()) return *found;
  return shown.empty() || (!savedRun() && datasets.isLoading()) ? nullptr : shown[0];
}

void Workbench::setSubject(const DatasetPtr& dataset) {
  if (!savedRun()) emit datasets.picked(datasets.indexOf(dataset));
  subjectName_ = savedRun() ? dataset->label() : fullNameOf(*dataset);
  emit selectionChanged();
}

void Workbench::tryOut(const FindingTrial& trial) try {
  const DatasetPtr dataset = subject();
  if (!dataset) return;
  std::vector<Spec> specs;
  for (const std::string& text : trial.specs) specs.push_back(parseSpecs(text, codecs.offered()).at(0));
  codecs.tickBesides(specs);
  if (Loss more = loss_; trial.bound && std::ranges::count(more.bounds, trial.bound) == 0) {
    more.bounds.push_back(trial.bound);
    setLoss(more);
  }
  picks.set({Pick::of({dataset, specs.back(), chunkBytes_, 0, trial.bound})});
  emit chartWanted();
} catch (const Error& failure) {
  emit messages.failed(qt(failure.what()));
}

std::vector<RowKey> Workbench::plannedRows() const {
  return loss_.addTo(planRows(datasets.ticked(), codecs.specsWithCopy(), chunkBytes_));
}

void Workbench::noteRecent(const std::filesystem::path& path) {
  constexpr size_t mostRecent = 10;
  std::erase(recent_, path);
  recent_.insert(recent_.begin(), path);
  recent_.resize(std::min(recent_.size(), mostRecent));
  emit recentChanged();
}

void Workbench::clearRecent() {
  recent_.clear();
  emit recentChanged();
}

QString Workbench::whyEmpty() const {
  if (savedRun()) return "This run has no results to show here. Choose another under Showing, or close it.";
  if (const QString host = qt(datasets.awaitedHost()); !host.isEmpty() && datasets.ticked().empty())
    return datasets.isLoading()
               ? "Connecting to " + host + "…"
               : host + " cannot be reached. Click its dataset to try again, or tick another.";
  if ((datasets.rowCount() == 0 && !hasStarted()) || datasets.isLoading()) return "Reading the data…";
  if (datasets.ticked().empty()) return "Tick a dataset, or drop a file or folder here.";
  if (codecs.catalog().codecs().empty()) return "Looking for codecs…";
  if (codecs.specs().empty()) return "Tick a codec, or pick a preset under More.";
  if (measurer.isRunning()) return "Measuring…";
  const bool wasRefused = std::ranges::any_of(results->findAll(plannedRows()), [](const RowPtr& row) {
    return row->status == Status::Failed || row->status == Status::Timeout ||
           row->status == Status::Unsupported;
  });
  return wasRefused ? "No codec could measure this. Explore's table says why; try a size under Cut into, or "
                      "other codecs."
                    : "Nothing is measured yet. Press Run.";
}

}  // namespace packscope
