#include "ui/pages/invitation.h"

#include <QPushButton>

#include "core/words/advice_words.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

Invitation::Invitation()
    : title_(named(makeWrappedLabel({}, "title"), "Invitation")),
      text_(makeWrappedLabel({}, "tentative")),
      problem_(named(makeWrappedLabel({}, "warning"), "Advice problem")),
      search_(named(new QPushButton, "Start the search")) {
  setProperty("role", "card");
  search_->setProperty("role", "primary");
  connect(search_, &QPushButton::clicked, this, &Invitation::accepted);
  auto* column = new QVBoxLayout;
  column->setSpacing(14);
  column->addStretch(2);
  for (QLabel* label : {title_, text_, problem_}) {
    label->setAlignment(Qt::AlignCenter);
    column->addWidget(label);
  }
  column->addWidget(search_, 0, Qt::AlignHCenter);
  column->addStretch(3);
  auto* middle = new QWidget;
  middle->setLayout(column);
  middle->setMaximumWidth(680);
  QHBoxLayout* row = makeRow({nullptr, middle, nullptr});
  row->setStretchFactor(middle, 1);
  setLayout(row);
}

void Invitation::invite(const Dataset& dataset, const Question& question, Seconds budget,
                        const QString& failure) {
  constexpr std::array titles{"What sends %1 fastest?", "What gets %1 to its readers soonest?",
                              "What is the cheapest way to keep %1?"};
  tell(QString(titles.at(static_cast<size_t>(question.goal))).arg(qt(dataset.title)),
       "A search tries every codec, level and step, ticked or not. It compares the best with the data as it "
       "is "
       "stored now, and says over what range of " +
           QString(question.goal == Goal::Storage ? "months and reads" : "bandwidths") +
           " its answer holds." + qt(describeRules(question)),
       failure);
  search_->setText("Search for " + withoutTrailingZeros(qt(formatWait(budget.count()))));
  search_->show();
}

void Invitation::tellOfSearch() {
  tell("Searching…",
       "Every codec is tried on a sample, and the most promising then on all of the data. The bar at the top "
       "shows the time that is left, and Stop gives the search up.");
}

void Invitation::tell(const QString& title, const QString& text, const QString& problem) {
  title_->setText(title);
  text_->setText(text);
  text_->setHidden(text.isEmpty());
  problem_->setText(problem);
  problem_->setHidden(problem.isEmpty());
  if (search_->hasFocus()) setFocus();  // Or it would pass to a field.
  search_->hide();
}

}  // namespace packscope
