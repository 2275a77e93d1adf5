#include "ui/window/run_bar.h"

#include <QAction>
#include <QProgressBar>
#include <QPushButton>
#include <QTabBar>
#include <map>

#include "core/words/run_words.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

constexpr int barSteps = 1000;

QPushButton* buttonFor(QAction* action, const QString& icon) {
  auto* button = named(new QPushButton(QIcon(icon), action->iconText()), action->iconText());
  button->setToolTip(action->toolTip());
  button->setEnabled(action->isEnabled());
  QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
  return button;
}

std::string steadinessOf(const Run& run) {
  const std::vector<Run> parts = run.byMachine();
  std::string text;
  for (const Run& part : parts) {
    const std::string sentence = describe(Steadiness(part.rows));
    if (sentence.empty()) continue;
    const std::string site = part.rows[0].dataset->siteName();
    text += (text.empty() ? "" : " ") +
            (!site.empty()      ? site + ": "
             : parts.size() > 1 ? "Here: "
                                : "") +
            sentence;
  }
  return text;
}

}  // namespace

RunBar::RunBar(QAction* run, QAction* stop)
    : bar_(named(new QProgressBar, "Progress")),
      status_(named(new ElidedLabel("muted"), "Status")),
      tabs_(remembered(named(new QTabBar, "Views"))) {
  setObjectName("runBar");
  QPushButton* runButton = buttonFor(run, ":/icons/run.svg");
  runButton->setProperty("role", "primary");
  bar_->setRange(0, barSteps);
  bar_->setTextVisible(false);
  bar_->setFixedWidth(170);
  bar_->hide();
  tabs_->setDrawBase(false);
  tabs_->setUsesScrollButtons(false);
  QHBoxLayout* row =
      makeRow({runButton, buttonFor(stop, ":/icons/stop.svg"), bar_, status_, nullptr, tabs_}, 10);
  row->setContentsMargins(12, 2, 12, 0);
  setLayout(row);
  ticker_.callOnTimeout(this, &RunBar::tick);
}

void RunBar::addButton(QAction* action) {
  QPushButton* button = buttonFor(action, {});
  static_cast<QBoxLayout*>(layout())->insertWidget(layout()->indexOf(bar_), button);
  button->setVisible(action->isVisible());
  connect(action, &QAction::visibleChanged, button, [=] { button->setVisible(action->isVisible()); });
}

void RunBar::showProgress(const Progress& progress) {
  progress_ = progress;
  sinceProgress_.start();
  if (ticker_.isActive()) return;
  judgingSteadiness_.cancel();
  ticker_.start(200);
  bar_->show();
  tick();
}

// The clock goes on during a long job.
void RunBar::tick() {
  Progress now = progress_;
  const Seconds passed(static_cast<double>(sinceProgress_.elapsed()) / 1000);
  now.elapsed += passed;
  now.left = std::max(now.left - passed, Seconds(0.5));
  bar_->setValue(static_cast<int>(now.fraction() * barSteps));
  status_->setText(qt(describe(now)));
}

void RunBar::showIdle(const std::vector<RowPtr>& rows, const StoredRun& shown) {
  ticker_.stop();
  bar_->hide();
  std::map<Status, int> counts;
  for (const RowPtr& row : rows) ++counts[row->status];
  QStringList parts;
  for (const auto& [status, count] : counts) {
    parts.insert(status == Status::Ok ? 0 : parts.size(), QString::number(count) + ' ' + qt(nameOf(status)));
  }
  if (counts.contains(Status::Provisional) || counts.contains(Status::Estimated) ||
      counts.contains(Status::Cancelled))
    parts << "Run goes on with them";
  status_->setText(parts.join(" · "));
  judgingSteadiness_.start([shown](const std::stop_token& /*stop*/) { return steadinessOf(shown.read()); },
                           [this, parts](const std::string& steadiness) {
                             if (!steadiness.empty())
                               status_->setText((parts + QStringList(qt(steadiness))).join(" · "));
                           },
                           [](const QString& /*message*/) {});
}

}  // namespace packscope
