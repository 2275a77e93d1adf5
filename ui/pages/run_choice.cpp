#include "ui/pages/run_choice.h"

#include <QAction>

#include "core/runs/comparison.h"
#include "ui/pages/same_selection.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

constexpr const char* eachSaved = "each other saved run";
constexpr const char* eachMachine = "each other machine";

bool sharesData(const StoredRun& a, const StoredRun& b) {
  return std::ranges::any_of(datasetsOf(a.keys()),
                             [others = Counterparts(datasetsOf(b.keys()))](const DatasetPtr& dataset) {
                               return others.of(*dataset) != nullptr;
                             });
}

// The oldest that another can be compared with.
int usualBaseline(const std::vector<OpenRun>& runs) {
  for (const OpenRun& run : runs) {
    if (std::ranges::any_of(
            runs, [&](const OpenRun& other) { return &other != &run && sharesData(run.run, other.run); }))
      return static_cast<int>(&run - runs.data());
  }
  return 0;
}

}  // namespace

RunChoice::RunChoice(Workbench& workbench)
    : workbench_(workbench),
      from_(makeCombo("From run")),
      to_(makeCombo("To run")),
      repeat_(makeButton("Measure the same here",
                         "Tick the first run's datasets, codecs and chunk size on that machine, measure them "
                         "afresh, and compare the two")) {
  remembered(named(this, "Runs"));
  for (QWidget* widget : std::initializer_list<QWidget*>{from_, to_, repeat_}) widget->setMaximumWidth(190);
  setLayout(makeRow({makeLabel(" From", "muted"), from_, makeLabel("to", "muted"), to_, repeat_}));

  connect(repeat_, &QToolButton::clicked, this, &RunChoice::measureTheSame);
  connect(&workbench.runs, &RunList::changed, this, &RunChoice::listRuns);
  connect(&workbench.machines, &MachineList::changed, this, &RunChoice::listRuns);
  connect(&workbench.runs, &RunList::opened, this, [this] {
    // The new run is to be compared too.
    chosen_ = isLive(from_->currentIndex()) && isLive(to_->currentIndex()) ? "" : chosen_.section('\n', 0, 0);
    listRuns();
  });
  for (QComboBox* box : {from_, to_}) connect(box, &QComboBox::activated, this, &RunChoice::keepChoice);
  const auto nameTarget = [this] { repeat_->setText(repeatText()); };
  connect(this, &RunChoice::changed, repeat_, nameTarget);
  connect(&workbench.datasets, &DatasetList::changed, repeat_, nameTarget);
  listRuns();
}

void RunChoice::listRuns() {
  saved_ = byMachine(workbench_.runs.all());
  hosts_ = {""};
  for (const Host& host : workbench_.machines.hosts()) hosts_.push_back(host.name);
  for (QComboBox* box : {from_, to_}) {
    box->clear();
    for (const OpenRun& run : saved_) box->addItem(run.name);
    for (const std::string& host : hosts_) box->addItem(liveRunName(host));
    box->setEnabled(hasChoice());
  }
  repeat_->setVisible(hasChoice());
  if (hosts_.size() > 2) to_->addItem(eachMachine);
  if (saved_.size() > 2) to_->addItem(eachSaved);
  from_->setCurrentIndex(usualBaseline(saved_));
  from_->setCurrentText(chosen_.section('\n', 0, 0));
  to_->setCurrentIndex(saved_.size() == 1           ? 1
                       : saved_.size() != 2         ? to_->count() - 1
                       : from_->currentIndex() == 1 ? 0
                                                    : 1);
  // One run of another machine is best held against that machine.
  if (saved_.size() == 1 && !saved_[0].run.keys().empty())
    to_->setCurrentText(liveRunName(saved_[0].run.keys()[0].dataset->siteName()));
  to_->setCurrentText(chosen_.section('\n', 1));
  emit changed();
}

void RunChoice::keepChoice() {
  chosen_ = from_->currentText() + '\n' + to_->currentText();
  emit changed();
}

// Of live runs alone, "Measure the same" starts from the first that has any data ticked.
std::vector<int> RunChoice::sourceFirst() const {
  std::vector<int> all = indices();
  if (!std::ranges::all_of(all, [this](int index) { return isLive(index); })) return all;
  const std::vector<std::string> ticked = distinct(workbench_.datasets.ticked(), &Dataset::siteName);
  std::stable_partition(all.begin(), all.end(), [&](int index) {
    return std::ranges::count(ticked, hosts_[index - saved_.size()]) > 0;
  });
  return all;
}

// The run that it fills.
int RunChoice::liveTarget() const {
  const std::vector<int> all = sourceFirst();
  const auto found =
      std::ranges::find_if(all.begin() + 1, all.end(), [this](int index) { return isLive(index); });
  return found != all.end() ? *found : isLive(all[0]) ? all[0] : static_cast<int>(saved_.size());
}

QString RunChoice::repeatText() const {
  const std::string& host = hosts_.at(liveTarget() - saved_.size());
  return host.empty() ? "Measure the same here" : "Measure the same on " + qt(host);
}

void RunChoice::measureTheSame() {
  const std::vector<int> all = sourceFirst();
  if (all.size() > 1 && isLive(all[0]) && isLive(all[1])) {
    const std::string from = hosts_[all[0] - saved_.size()];
    if (runAt(all[0]).run.keys().empty())
      return emit workbench_.messages.noticed("First tick a dataset on one of these machines.");
    workbench_.runs.show(nullptr);
    for (const int to : std::span(all).subspan(1))
      tickTheSame(workbench_.datasets, from, hosts_[to - saved_.size()]);
    return;
  }
  if (saved_.empty()) return emit workbench_.messages.noticed("First choose two different runs.");
  const int live = liveTarget();
  const int from = isLive(all[0]) ? 0 : all[0];
  const OpenRun theirs = saved_.at(from);
  const SameSelection same = selectTheSame(workbench_, theirs.run.keys(), hosts_[live - saved_.size()]);
  const QString names = same.leftOut.mid(0, 12).join(", ") + (same.leftOut.size() > 12 ? "…" : ".");
  if (!same.hasData)
    return emit workbench_.messages.failed("First add the data that " + theirs.name + " measured: " + names);
  if (!same.leftOut.isEmpty())
    emit workbench_.messages.failed("This much of " + theirs.name + " is not measured here: " + names);
  from_->setCurrentIndex(from);
  to_->setCurrentIndex(live);
  workbench_.runs.show(nullptr);
  // The saved run may hold the very samples that are still here.
  workbench_.measurer.measureAfresh(workbench_.plannedRows());
  keepChoice();
}

std::vector<int> RunChoice::indices() const {
  std::vector<int> all{from_->currentIndex()};
  const int to = to_->currentIndex();
  for (int i = 0; i < count(); ++i) {
    if (i != all[0] && (to < count() ? i == to : isLive(i) == (to_->currentText() == eachMachine)))
      all.push_back(i);
  }
  return all;
}

OpenRun RunChoice::runAt(int index) const {
  if (!isLive(index)) return saved_[index];
  const std::string& host = hosts_[index - saved_.size()];
  std::vector<RowKey> keys = workbench_.plannedRows();
  std::erase_if(keys, [&](const RowKey& key) { return key.dataset->siteName() != host; });
  return {liveRunName(host), {}, workbench_.liveRun(keys), true};
}

std::vector<OpenRun> RunChoice::runs() const {
  std::vector<OpenRun> all;
  for (const int index : indices()) all.push_back(runAt(index));
  return all;
}

}  // namespace packscope
