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

QPushButton* makeRunOrStop(QAction* run, QAction* stop) {
  auto* button = named(new QPushButton, "Run or stop");
  button->setFixedWidth(84);
  const auto show = [=] {
    const QAction* action = stop->isEnabled() ? stop : run;
    button->setText(action->iconText());
    button->setIcon(QIcon(action == stop ? ":/icons/stop.svg" : ":/icons/run.svg"));
    button->setToolTip(action->toolTip());
  };
  QObject::connect(button, &QPushButton::clicked, button,
                   [=] { (stop->isEnabled() ? stop : run)->trigger(); });
  QObject::connect(stop, &QAction::enabledChanged, button, show);
  show();
  return button;
}

// A line for each machine.
QStringList steadinessOf(const Run& run) {
  const std::vector<Run> parts = run.byMachine();
  QStringList lines;
  for (const Run& part : parts) {
    const std::string sentence = describe(Steadiness(part.rows));
    if (sentence.empty()) continue;
    const std::string site = part.rows[0].dataset->siteName();
    lines << qt((!site.empty() ? site + ": " : parts.size() > 1 ? "Here: " : "") + sentence);
  }
  return lines;
}

}  // namespace

RunBar::RunBar(QAction* run, QAction* stop, QMenu* exports)
    : bar_(named(new QProgressBar, "Progress")),
      status_(named(new ElidedLabel("muted"), "Status")),
      tabs_(remembered(named(new QTabBar, "Views"))) {
  setObjectName("runBar");
  auto* exportButton = named(new QPushButton("Export"), "Export");
  exportButton->setToolTip("Take it home: a figure, a table, a report, or the command that repeats it");
  exportButton->setMenu(exports);
  status_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  bar_->setRange(0, barSteps);
  bar_->setTextVisible(false);
  bar_->setFixedWidth(130);
  bar_->hide();
  tabs_->setDrawBase(false);
  tabs_->setUsesScrollButtons(false);
  QHBoxLayout* row = makeRow({tabs_, status_, bar_, makeRunOrStop(run, stop), exportButton}, 10);
  row->setStretchFactor(status_, 1);
  row->setContentsMargins(6, 0, 10, 0);
  setLayout(row);
  ticker_.callOnTimeout(this, &RunBar::tick);
}

void RunBar::showProgress(const Progress& progress) {
  progress_ = progress;
  sinceProgress_.start();
  if (ticker_.isActive()) return;
  judgingSteadiness_.cancel();
  status_->setAccessibleDescription({});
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
    parts.insert(status == Status::Ok ? 0 : parts.size(),
                 QString::number(count) + ' ' + (status == Status::Ok ? "measured" : qt(nameOf(status))));
  }
  if (counts.contains(Status::Provisional) || counts.contains(Status::Estimated) ||
      counts.contains(Status::Cancelled))
    parts << "Run finishes them";
  status_->setText(parts.join(" · "));
  status_->setAccessibleDescription({});
  judgingSteadiness_.start([shown](const std::stop_token& /*stop*/) { return steadinessOf(shown.read()); },
                           [this, parts](const QStringList& steadiness) {
                             QStringList brief = parts;
                             for (const QString& line : steadiness) brief << line.section(". ", 0, 0);
                             status_->setText(brief.join(" · "));
                             status_->setAccessibleDescription((parts + steadiness).join(" · "));
                           },
                           [](const QString& /*message*/) {});
}

}  // namespace packscope
