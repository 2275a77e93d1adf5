#include "ui/pages/question_controls.h"

#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/words/advice_words.h"
#include "ui/pages/controls.h"
#include "ui/pages/route_controls.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

// In the order of Goal.
constexpr std::array<std::pair<const char*, const char*>, 3> goalsAndAims{
    {{"Transfer", "The least time to compress, send and decompress"},
     {"Download", "The reader's least wait: compressed once, fetched and decompressed often"},
     {"Storage", "The least money: bytes kept, and CPU time to write them once and read them"}}};

}  // namespace

QuestionControls::QuestionControls(Workbench& workbench)
    : workbench_(workbench),
      goal_(remembered(named(new QTabBar, "Goal"))),
      aim_(new ElidedLabel("muted")),
      figures_(new QStackedWidget),
      format_(remembered(makeCombo("File format", {"any"}))),
      find_(named(new QPushButton("Find the best"), "Find the best")) {
  goal_->setProperty("role", "pills");
  goal_->setDrawBase(false);
  goal_->setExpanding(false);
  goal_->setUsesScrollButtons(false);
  for (const auto& [title, aim] : goalsAndAims) goal_->addTab(title);
  for (const RecipeTarget& target : recipeTargets()) {
    if (target.isFileFormat()) format_->addItem(qt(titleOf(target)), qt(target.name));
  }
  format_->setToolTip("Only what this format can store is considered");
  rules_ = makeField("Require", "say, decompress>=1GB/s, memory<=100MB",
                     qt("Rules with commas between, on " + metricNames()), 0);
  time_ = makeField("Search time", {}, "A longer search measures more of the slow codecs in full", 64);
  find_->setProperty("role", "primary");
  figures_->addWidget(new RouteControls(workbench.route, true));
  figures_->addWidget(new RouteControls(workbench.route, false));
  figures_->addWidget(makeStorageRow());
  figures_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);

  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(6, 2, 2, 2);
  rows->setSpacing(5);
  rows->addLayout(makeRow({goal_, aim_, nullptr, makeDatasetBox(workbench)}));
  rows->addWidget(figures_);
  rows->addLayout(makeRow({makeLabel("Format", "muted"), format_, makeLabel(" Require", "muted"), rules_,
                           makeLabel(" Search for", "muted"), time_, find_}));

  const auto takeAll = [this] { take(false); };
  connect(goal_, &QTabBar::currentChanged, this, takeAll);
  connect(format_, &QComboBox::currentIndexChanged, this, takeAll);
  connect(&workbench.route, &RouteChoice::changed, this, takeAll);
  connect(find_, &QPushButton::clicked, this, takeAll);
  connect(find_, &QPushButton::clicked, this, &QuestionControls::searchWanted);
  take(false);
}

// An empty field stands for what is usual, which it shows.
QLineEdit* QuestionControls::makeField(const QString& name, const QString& usual, const QString& tooltip,
                                       int width) {
  auto* field = remembered(named(new QLineEdit, name));
  field->setPlaceholderText(usual);
  field->setToolTip(tooltip);
  if (width) field->setFixedWidth(width);
  connect(field, &QLineEdit::textChanged, this, [this, field] { take(field->isModified()); });
  connect(field, &QLineEdit::editingFinished, this, [this] { take(false); });
  return field;
}

QWidget* QuestionControls::makeStorageRow() {
  const auto term = [this](const char* name, const char* tooltip, double StorageTerms::*figure,
                           double (*parse)(std::string_view)) {
    const QString usual = QString::number(StorageTerms().*figure);
    QLineEdit* field = makeField(name, usual, tooltip, 68);
    const QSignalBlocker untilAllAreMade(field);
    field->setText(usual);
    terms_.push_back({field, figure, parse});
    return field;
  };
  const auto usualVolume = static_cast<double>(Question{.goal = Goal::Storage}.modelled().volumeBytes);
  volume_ = makeField("Volume kept", withoutTrailingZeros(qt(formatBytes(usualVolume))),
                      "What all such data takes on disk now", 76);
  const auto caption = [](const char* text) { return makeLabel(text, "muted"); };
  auto* row = new QWidget;
  row->setLayout(
      makeRow({caption("Keep"), volume_, caption("for"),
               term("Months", "How long the data is kept", &StorageTerms::months, parseMonths),
               caption("months and read it"),
               term("Reads", "How often all of it is read in that time", &StorageTerms::reads, parseAmount),
               caption("times, at $"),
               term("Storage price", "Of a TB for a month, or such as 0.02/GB",
                    &StorageTerms::pricePerTBMonth, parseStoragePrice),
               caption("a TB a month and $"),
               term("CPU price", "Of a core for an hour", &StorageTerms::pricePerCoreHour, parseAmount),
               caption("a core-hour"), nullptr}));
  return row;
}

void QuestionControls::startOn(Goal goal) {
  goal_->setCurrentIndex(static_cast<int>(goal));
  // The Transfer view answers for that goal itself, unless there are rules.
  (goal == Goal::Transfer ? static_cast<QWidget*>(rules_) : find_)->setFocus();
}

void QuestionControls::setCanSearch(bool can) {
  if (!can && find_->hasFocus()) setFocus();  // Or it would pass to a field.
  find_->setEnabled(can);
}

// Half a number is no mistake yet, so while the user types only what makes sense is taken.
void QuestionControls::take(bool isTyping) {
  const int goal = goal_->currentIndex();
  aim_->setText(goalsAndAims.at(goal).second);
  figures_->setCurrentIndex(goal);
  time_->setPlaceholderText(QString("%1 s").arg(usualBudgetOf(static_cast<Goal>(goal)).count()));
  QLineEdit* wrong = nullptr;
  try {
    read(wrong);
    wrong = nullptr;
    problem_.clear();
  } catch (const UsageError& failure) {
    if (isTyping) return;
    problem_ = wrong->accessibleName() + ": " + qt(failure.what());
  }
  for (QLineEdit* field : findChildren<QLineEdit*>()) {
    if (field == wrong || field->property("role") == "problem")
      setRole(field, field == wrong ? "problem" : "");
  }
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
  Question asked{.goal = static_cast<Goal>(goal_->currentIndex())};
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
  if (format_->currentIndex() > 0)
    asked.format = parseRecipeTarget(format_->currentData().toString().toStdString());
  if (isFilled(rules_)) {
    for (const std::string& rule : split(text, ',')) {
      if (!rule.empty()) asked.requirements.push_back(parseRequirement(rule));
    }
    asked.check();
  }
  const Seconds budget = isFilled(time_) ? parseDuration(text) : usualBudgetOf(asked.goal);
  if (budget.count() == 0) throw UsageError("a search needs some time");
  question_ = std::move(asked);
  budget_ = budget;
}

}  // namespace packscope
