#include "ui/inspector/inspector.h"

#include <fmt/format.h>

#include <QAction>
#include <QPushButton>
#include <QScrollArea>

#include "core/base/text.h"
#include "ui/inspector/fact_table.h"
#include "ui/inspector/winner_list.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

// What the parts of its name mean.
std::string meaningOf(const Spec& spec) {
  const Steps& steps = spec.steps;
  std::string text;
  if (steps.rounds) text += "round+ rounds the values within the bound. ";
  if (steps.narrows) text += "narrow+ gives the numbers the smallest type that holds them exactly. ";
  if (steps.usesEarlier) text += "prev+ keeps only the difference from an earlier message. ";
  if (!steps.filter.empty()) text += steps.filter + "+ recasts the numbers first, without loss. ";
  if (steps.dictionaryBytes) text += "dict+ uses a dictionary that is trained on such data. ";
  if (steps.isStream) text += "stream+ lets each message refer to those before it. ";
  return fmt::format(
      "{}{}: {}.{}\n", text, spec.codec->name, spec.codec->description,
      spec.needsOurCode() ? " This is Packscope's own, so its readers need Packscope's code." : "");
}

QString noteOnOne(const Result& result) {
  const CodecInfo& codec = *result.spec.codec;
  std::string note = noteOn(result);
  if (!note.empty()) note[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(note[0])));
  const std::string timing = !result.measured()
                                 ? ""
                                 : fmt::format(", {}{}", counted(result.samples, "timing", "timings"),
                                               result.status == Status::Ok ? "" : " so far");
  return qt(fmt::format("{}{}{}{} {}{}.", meaningOf(result.spec), note, note.empty() ? "" : ".\n",
                        codec.library, codec.versionText(), timing));
}

}  // namespace

Inspector::Name Inspector::makeName(const QString& name) {
  QLabel* marker = makeLabel();
  QLabel* label = named(makeWrappedLabel({}, "strong"), name);
  marker->setFixedWidth(18);
  return {makeRowWidget({marker, label}, 4), marker, label};
}

Inspector::Inspector(Picks& picks, QAction* use)
    : winners_(new WinnerList),
      names_{makeName("Inspected"), makeName("Inspected second")},
      comparison_(named(makeWrappedLabel(), "Comparison")),
      figures_(new FactTable("Figures")),
      meaning_(new FactTable("Meaning")),
      note_(named(makeWrappedLabel({}, "small"), "Inspected note")),
      hint_(makeWrappedLabel({}, "small")),
      showError_(named(new QPushButton("See the error"), "See the error")),
      use_(named(new QPushButton, "Use this…")) {
  setObjectName("inspector");
  setMinimumWidth(244);
  use_->setProperty("role", "primary");
  use_->setToolTip(use->toolTip());
  auto* rest = new QWidget;
  QWidget* content = makeColumn({winners_, makeColumn({names_[0].row, names_[1].row}, nullptr, 2),
                                 comparison_, figures_, meaning_, note_, rest},
                                rest, 9);
  content->layout()->setContentsMargins(10, 10, 10, 0);
  auto* scroller = new QScrollArea;
  scroller->setWidget(content);
  scroller->setWidgetResizable(true);
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setFocusPolicy(Qt::NoFocus);
  scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroller->viewport()->setAutoFillBackground(false);
  content->setAutoFillBackground(false);
  QWidget* foot = makeColumn({hint_, showError_, use_}, nullptr, 6);
  foot->layout()->setContentsMargins(10, 6, 10, 10);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(scroller, 1);
  layout->addWidget(foot);

  showError_->setToolTip("The values before and after, and their difference");
  connect(showError_, &QPushButton::clicked, this,
          [this] { emit errorWanted(RowKey(*choices_.front().result)); });
  connect(use_, &QPushButton::clicked, use, &QAction::trigger);
  connect(winners_, &WinnerList::clicked, &picks, [this, &picks](const RowKey& winner, bool adding) {
    picks.set(adding && !choices_.empty() ? std::vector{choices_.front().pick, Pick::of(winner)}
                                          : std::vector{Pick::of(winner)});
  });
  inspect({}, {}, {});
}

void Inspector::inspect(Choices choices, const ViewResult& view, const Route& route) {
  if (choices.size() > 2) choices = {choices.back()};
  std::ranges::reverse(choices);  // The last to be selected is the one in question.
  const bool areTheSame = std::ranges::equal(choices, choices_, {}, &Choice::pick, &Choice::pick);
  choices_ = std::move(choices);
  results_ = view.results;
  route_ = route;
  winners_->setHeadlines(choices_.size() == 2 ? std::vector<Headline>() : view.headlines);
  showNames();

  QList<FactList> figures;
  for (const Choice& choice : choices_) figures << (choice.result ? factsOf(*choice.result) : FactList());
  for (qsizetype i = 0; figures.size() > 1 && i < figures.size(); ++i)
    figures[i].lines.prepend({"", choices_[i].label});
  figures_->setFacts(figures);
  const Result* subject = choices_.empty() ? nullptr : choices_.front().result.get();
  const Result* other = choices_.empty() ? nullptr : choices_.back().result.get();
  const bool compares = choices_.size() == 2;
  comparison_->setText(compares && subject && other ? qt(compareInWords(*subject, *other)) : "");
  note_->setText(subject && !compares ? noteOnOne(*subject) : "");
  hint_->setText(choices_.empty() ? "The point that you select shows here."
                 : compares       ? "Green is better by more than a second run would differ."
                                  : "Click a point or a row. Ctrl-click a second one to compare them.");
  for (QLabel* label : {comparison_, note_}) label->setHidden(label->text().isEmpty());
  showError_->setVisible(subject && subject->isLossy() && !subject->dataset->isTotal);
  use_->setEnabled(subject);
  use_->setText(
      compares && subject
          ? "Use " +
                fontMetrics().elidedText(choices_.front().label, Qt::ElideMiddle, 150).replace('&', "&&") +
                "…"
          : "Use this…");

  if (!areTheSame) {
    simulator_.cancel();
    meaning_->setFacts({});
  }
  simulator_.requestNow();
}

void Inspector::showNames() {
  const bool namesData = choices_.size() == 2 && choices_[0].pick.input != choices_[1].pick.input;
  for (size_t i = 0; i < names_.size(); ++i) {
    names_[i].row->setVisible(i < choices_.size());
    if (i >= choices_.size()) continue;
    const Result* result = choices_[i].result.get();
    names_[i].label->setText((i ? "against " : "") + choices_[i].label +
                             (result && namesData ? qt(" on " + result->dataset->title) : ""));
    names_[i].label->setToolTip(result ? plainTooltip(qt(result->spec.codec->description)) : "");
    names_[i].marker->setPixmap(result ? markerIcon(markerOf(*result, currentTheme())).pixmap(16, 16)
                                       : QPixmap());
  }
}

void Inspector::workOutMeaning() {
  simulator_.compute(
      [choices = choices_, results = results_, route = route_] {
        QList<FactList> ofEach;
        for (const Choice& choice : choices)
          ofEach << (choice.meaning ? choice.meaning()
                                    : factsOnLink(*choice.result, results->run.rows, route));
        return ofEach;
      },
      [this](const QList<FactList>& ofEach) { meaning_->setFacts(ofEach); },
      [this](const QString& message) { note_->setText(message); });
}

}  // namespace packscope
