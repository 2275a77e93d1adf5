#include "ui/pages/question_controls.h"

#include <QLineEdit>
#include <QPushButton>

#include "core/base/error.h"
#include "core/base/options.h"
#include "core/base/text.h"
#include "core/request/shortlist_options.h"
#include "core/words/advice_words.h"
#include "ui/models/file_planner.h"
#include "ui/pages/route_fields.h"

namespace packscope {
namespace {

// Those of Goal, in its order, and then the scenario.
enum GoalEntry { Send, Download, Store, Halo };
constexpr std::array<std::pair<const char*, const char*>, 4> goalsAndAims{
    {{"Send it", "The least time to compress it, send it over the link and decompress it"},
     {"Offer it for download", "The reader's least wait: compressed once, fetched and decompressed often"},
     {"Store it", "The least money: bytes kept, and CPU time to write them once and read them"},
     {"Halo exchange", "What compressing does for several GPUs that swap the boundary planes of a lattice"}}};

}  // namespace

QuestionControls::QuestionControls(Workbench& workbench, FilePlanner& planner)
    : workbench_(workbench),
      planner_(planner),
      goal_(remembered(makeCombo("Goal"))),
      format_(remembered(makeCombo("File format", {"any"}))),
      newFormat_(makeCombo("New format")),
      find_(named(new QPushButton, "Find the best")),
      problemLabel_(named(makeWrappedLabel({}, "warning"), "Question problem")) {
  for (const auto& [title, aim] : goalsAndAims) {
    goal_->addItem(title);
    goal_->setItemData(goal_->count() - 1, aim, Qt::ToolTipRole);
  }
  for (const RecipeTarget& target : recipeTargets()) {
    if (target.isFileFormat()) format_->addItem(qt(titleOf(target)), qt(target.name));
  }
  format_->setToolTip("Only what this file format can store is considered");
  newFormat_->setToolTip(
      "The format of the new file. With any, all codecs are ranked and no file is planned.");
  newFormat_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  find_->setProperty("role", "primary");
  find_->setToolTip("Try every codec, level, filter and chunk size, ticked or not");

  QWidget* lead = makeLead();
  QWidget* panel = makeAdvanced();
  advanced_ = remembered(makeDisclosure("Advanced", "The bus, threads, prices, rules and more", panel));
  head_ = {lead, makeRowWidget({advanced_, only({Send, Download, Store}, {find_})}),
           makeColumn({panel, problemLabel_}, nullptr, 8)};

  const auto takeAll = [this] { take(false); };
  connect(goal_, &QComboBox::currentIndexChanged, this, takeAll);
  connect(format_, &QComboBox::currentIndexChanged, this, takeAll);
  connect(&workbench.route, &RouteChoice::changed, this, takeAll);
  connect(format_, &QComboBox::activated, this, &QuestionControls::turnToFormat);
  connect(newFormat_, &QComboBox::activated, this, [this] {
    FilePlanner::Wishes wishes = planner_.wishes();
    wishes.format = static_cast<FileFormat>(newFormat_->currentData().toInt());
    planner_.setWishes(wishes);
    take(false);
  });
  connect(&planner, &FilePlanner::inputChanged, this, &QuestionControls::offerNewFormats);
  connect(&planner, &FilePlanner::opened, this, [this](const StorageTerms& terms) {
    takeTerms(terms);
    offerNewFormats();
  });
  connect(&planner, &FilePlanner::wanted, this, &QuestionControls::turnToPlan);
  connect(find_, &QPushButton::clicked, this, &QuestionControls::search);
  connect(advanced_, &QToolButton::toggled, this, &QuestionControls::showSearch);
  connect(&workbench, &Workbench::selectionChanged, this, &QuestionControls::showSearch);
  connect(&workbench.searches, &Searches::changed, this, &QuestionControls::showSearch);
  connect(&workbench.runs, &RunList::opened, this, &QuestionControls::takeSavedQuestion);
  take(false);
}

QWidget* QuestionControls::only(std::initializer_list<int> goals, std::initializer_list<QWidget*> widgets) {
  return byGoal_.emplace_back(makeRowWidget(widgets), goals).first;
}

QWidget* QuestionControls::makeLead() {
  const auto usualVolume = static_cast<double>(Question{.goal = Goal::Storage}.modelled().volumeBytes);
  QWidget* sent = makeVolumeField(workbench_.route);
  volume_ = makeField("Volume kept", withoutTrailingZeros(qt(formatBytes(usualVolume))),
                      "What all such data takes on disk now", 68);
  QLineEdit* months = makeTerm("Months", "How long the data is kept", &StorageTerms::months, parseMonths);
  months->setFixedWidth(44);
  return makeRowWidget(
      {makeLabel("Goal", "muted"), goal_, only({Send, Download}, {captionFor(" Volume", sent), sent}),
       only({Store}, {volume_, captionFor("for", months), months, captionFor("months", months)}),
       only({Send, Download, Store}, {captionFor(" Format", format_), format_, newFormat_})});
}

QWidget* QuestionControls::makeAdvanced() {
  QLineEdit* reads =
      makeTerm("Reads", "How often all of it is read in that time", &StorageTerms::reads, parseAmount);
  QLineEdit* disk = makeTerm("Storage price", "Of a TB for a month, or such as 0.02/GB",
                             &StorageTerms::pricePerTBMonth, parseStoragePrice);
  QLineEdit* cpu =
      makeTerm("CPU price", "Of a core for an hour", &StorageTerms::pricePerCoreHour, parseAmount);
  rules_ = makeField("Require", "say, decompress>=1GB/s, memory<=100MB",
                     qt("Rules with commas between, on " + metricNames()), 0);
  time_ = makeField("Search time", {}, "A longer search measures more of the slow codecs in full", 64);
  QWidget* threads = makeThreadsField(workbench_.route);
  forTransfer_ = makeRowWidget({});
  return makeCard(
      makeColumn(
          {only({Send, Halo}, {makeBusFields(workbench_.route), nullptr}),
           only({Send, Download, Halo}, {captionFor("Threads", threads), threads, forTransfer_, nullptr}),
           only({Store},
                {captionFor("Read", reads), reads, captionFor("times, at $", disk), disk,
                 captionFor("a TB a month and $", cpu), cpu, captionFor("a core-hour", cpu), nullptr}),
           only({Send, Download, Store},
                {captionFor("Require", rules_), rules_, captionFor(" Search for", time_), time_})},
          nullptr, 6),
      8);
}

void QuestionControls::addForTransfer(QWidget* controls) { forTransfer_->layout()->addWidget(controls); }

// An empty field stands for what is usual, which it shows.
QLineEdit* QuestionControls::makeField(const QString& name, const QString& usual, const QString& tooltip,
                                       int width) {
  auto* field = remembered(named(new QLineEdit, name));
  field->setPlaceholderText(usual);
  field->setToolTip(tooltip);
  if (width) field->setFixedWidth(width);
  connect(field, &QLineEdit::textChanged, this, [this, field] { take(field->isModified()); });
  connect(field, &QLineEdit::editingFinished, this, [this] { take(false); });
  fields_ << field;
  return field;
}

QLineEdit* QuestionControls::makeTerm(const QString& name, const QString& tooltip,
                                      double StorageTerms::*figure, double (*parse)(std::string_view)) {
  const QString usual = QString::number(StorageTerms().*figure);
  QLineEdit* field = makeField(name, usual, tooltip, 68);
  const QSignalBlocker untilAllAreMade(field);
  field->setText(usual);
  terms_.push_back({field, figure, parse});
  return field;
}

bool QuestionControls::isHalo() const { return goal_->currentIndex() == Halo; }

bool QuestionControls::isPlainTransfer() const {
  return goal_->currentIndex() == Send && !question().format && question().requirements.empty();
}

bool QuestionControls::asksForNewFile() const {
  return goal_->currentIndex() == Store && !planner_.formats().empty();
}

bool QuestionControls::isPlan() const {
  return asksForNewFile() && question().format && question().requirements.empty();
}

void QuestionControls::offerNewFormats() {
  newFormat_->clear();
  for (const FileFormat format : planner_.formats())
    newFormat_->addItem(qt(titleOf(format)), static_cast<int>(format));
  newFormat_->addItem("any", static_cast<int>(FileFormat::None));
  newFormat_->setCurrentIndex(newFormat_->findData(static_cast<int>(planner_.wishes().format)));
  take(false);
}

void QuestionControls::takeTerms(const StorageTerms& terms) {
  for (const Term& term : terms_) term.field->setText(qt(spellNumber(terms.*term.figure)));
}

void QuestionControls::turnToPlan() {
  if (planner_.formats().empty()) return;
  FilePlanner::Wishes wishes = planner_.wishes();
  if (wishes.format == FileFormat::None) wishes.format = planner_.formats().front();
  planner_.setWishes(wishes);
  goal_->setCurrentIndex(Store);
  offerNewFormats();
  if (!question().requirements.empty()) {
    advanced_->setChecked(true);
    emit workbench_.messages.noticed("A plan follows no rules. Empty Require to see it.");
  }
}

bool QuestionControls::canSearch() const {
  const DatasetPtr dataset = workbench_.subject();
  return dataset && dataset->canBeMeasured() && !workbench_.codecs.catalog().codecs().empty();
}

// A run that was saved with a question opens on that.
void QuestionControls::takeSavedQuestion() {
  if (!workbench_.savedRun() || !workbench_.savedRun()->withoutRows().asked) return;
  const Question asked = workbench_.savedRun()->withoutRows().asked->question;
  if (asked.goal != Goal::Storage) {
    workbench_.route.setRoute(asked.route);
  } else {
    volume_->setText(asked.route.volumeBytes ? qt(spellSize(asked.route.volumeBytes)) : "");
    takeTerms(asked.storage);
  }
  rules_->setText(
      qt(fmt::format("{}", fmt::join(requireOption(&Question::requirements).print(asked), ", "))));
  format_->setCurrentIndex(asked.format ? format_->findData(qt(asked.format->name)) : 0);
  goal_->setCurrentIndex(static_cast<int>(asked.goal));
}

// Only a search knows what a format can do. It cuts the data as that format would, which ends with the
// format.
void QuestionControls::turnToFormat() {
  if (!canSearch()) return;
  if (question().format) {
    if (!workbench_.searches.find(question())) search();
    return;
  }
  const Input input = Input::of(*workbench_.subject());
  Reading reading = workbench_.datasets.readingOf(input);
  if (reading.cuttings[0].writtenAs == FileFormat::None) return;
  reading.cuttings[0] = {reading.cuttings[0].chunkShape};
  workbench_.datasets.setReading(input, reading);
}

void QuestionControls::search() {
  take(false);
  if (!canSearch() || !makesSense()) return;
  workbench_.picks.set({});  // So that its answer is the one that is inspected.
  workbench_.searches.start(question(), budget_);
}

void QuestionControls::showSearch() {
  const bool isSearching = workbench_.searches.isRunning(question());
  const bool can = canSearch() && !isSearching;
  if (!can && find_->hasFocus()) find_->window()->setFocus();  // Or it would pass to a field.
  find_->setEnabled(can);
  find_->setText(isSearching ? "Searching…" : "Find the best");
  problemLabel_->setText(!makesSense() ? problem_ : isPlan() ? "" : workbench_.searches.failure(question()));
  problemLabel_->setHidden(problemLabel_->text().isEmpty());
  if (head_.below->parent()) head_.below->setHidden(problemLabel_->isHidden() && !advanced_->isChecked());
}

// Half a number is no mistake yet, so while the user types only what makes sense is taken.
void QuestionControls::take(bool isTyping) {
  QLineEdit* wrong = nullptr;
  try {
    read(wrong);
    wrong = nullptr;
    problem_.clear();
  } catch (const UsageError& failure) {
    if (isTyping) return;
    problem_ = wrong->accessibleName() + ": " + qt(failure.what());
  }
  for (QLineEdit* field : std::as_const(fields_)) setRole(field, field == wrong ? "problem" : "");
  goal_->setToolTip(goal_->currentData(Qt::ToolTipRole).toString());
  time_->setPlaceholderText(QString("%1 s").arg(usualBudgetOf(question().goal).count()));
  for (const auto& [widget, goals] : byGoal_)
    widget->setVisible(std::ranges::count(goals, goal_->currentIndex()) > 0);
  forTransfer_->setVisible(isPlainTransfer());
  format_->setVisible(!asksForNewFile());
  newFormat_->setVisible(asksForNewFile());
  find_->setHidden(isPlan());
  planner_.setTime(budget_);
  planner_.follow();
  // What lies behind it changes the answer, so it must not be forgotten there.
  const Route& route = workbench_.route.route();
  const Route usual{.link = route.link, .volumeBytes = route.volumeBytes};
  const StorageTerms usualTerms{.months = question().storage.months};
  const bool isUnusual =
      !question().requirements.empty() ||
      (question().goal == Goal::Storage ? question().storage != usualTerms : route != usual);
  advanced_->setText(isUnusual ? "Advanced •" : "Advanced");
  showSearch();
  emit changed();
}

// If it throws, `field` is the one at fault.
void QuestionControls::read(QLineEdit*& field) {
  std::string text;
  const auto isFilled = [&](QLineEdit* next) {
    field = next;
    text = next->text().trimmed().toStdString();
    return !text.empty();
  };
  Question asked{.goal = isHalo() ? Goal::Transfer : static_cast<Goal>(goal_->currentIndex())};
  const Route& route = workbench_.route.route();
  if (asked.goal == Goal::Transfer) {
    asked.route = route;
  } else if (asked.goal == Goal::Download) {
    asked.route = {.link = route.link,
                   .bus = findBus("none"),
                   .threads = route.threads,
                   .volumeBytes = route.volumeBytes};
  } else {
    if (isFilled(volume_)) asked.route.volumeBytes = parseSize(text);
    for (const Term& term : terms_) {
      if (isFilled(term.field)) asked.storage.*term.figure = term.parse(text);
    }
  }
  if (asksForNewFile()) {
    if (const FileFormat format = planner_.wishes().format; format != FileFormat::None)
      asked.format = *std::ranges::find(recipeTargets(), format, &RecipeTarget::format);
  } else if (format_->currentIndex() > 0) {
    asked.format = parseRecipeTarget(format_->currentData().toString().toStdString());
  }
  if (isFilled(rules_)) {
    for (const std::string& rule : split(text, ',')) {
      if (!rule.empty()) asked.requirements.push_back(parseRequirement(rule));
    }
    asked.check();
  }
  const Seconds budget = isFilled(time_) ? parseDuration(text) : usualBudgetOf(asked.goal);
  if (budget.count() == 0) throw UsageError("a search needs some time");
  workbench_.question = std::move(asked);
  budget_ = budget;
}

}  // namespace packscope
