#include <QAction>
#include <QHeaderView>
#include <QHideEvent>
#include <QProgressBar>
#include <QPushButton>

#include "core/base/text.h"
#include "core/request/plan_options.h"
#include "core/rewriting/archive.h"
#include "core/words/plan_words.h"
#include "ui/pages/pages.h"
#include "ui/pages/plan_controls.h"
#include "ui/pages/question_controls.h"
#include "ui/tables/cell_editor.h"
#include "ui/views/plan_view.h"

namespace packscope {
namespace {

QPushButton* makeButtonFor(QAction* action) {
  auto* button = named(new QPushButton(action->text()), action->text());
  button->setToolTip(action->toolTip());
  button->setEnabled(action->isEnabled());
  QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  QObject::connect(action, &QAction::enabledChanged, button, [button](bool isEnabled) {
    if (button->hasFocus()) button->window()->setFocus();  // Or it would pass to a field.
    button->setEnabled(isEnabled);
  });
  return button;
}

QString hintFor(const FilePlan& plan) {
  return "Click a codec, a chunk shape or a bound to change it. " +
         (plan.total.files > 1 ? "The rows are one file's."
                               : "The rest is copied: " + qt(promiseText(plan.total.otherBytes, 0)) + '.');
}

// After a failure its cells can still be changed, but it promises nothing.
FilePlanPtr withoutPromises(const FilePlan& plan) {
  const auto bare = std::make_shared<FilePlan>(plan);
  for (ItemPlan& item : bare->items) item.measuredAs = 0;
  return bare;
}

// How each array of a file is to be stored, in a table that the user can change.
class PlanPage : public Page {
 public:
  PlanPage(Workbench& workbench, QuestionControls& question, FilePlanner& planner, const PlanActions& actions)
      : Page(planView(), workbench), planner_(planner) {
    setControls({makePlanControls(planner, workbench.messages)});
    remark_->setContentsMargins(10, 0, 10, 0);
    grid_->horizontalHeader()->setStretchLastSection(false);
    bar_->setTextVisible(false);
    bar_->setFixedWidth(110);
    layOutPage({verdict_, refusal_, remark_}, makeCard(grid_), makeCard(chart_), 45);
    QPushButton* write = makeButtonFor(actions.write);
    write->setProperty("role", "primary");
    QHBoxLayout* foot =
        makeRow({bar_, status_, again_, makeButtonFor(actions.open), makeButtonFor(actions.save), write});
    foot->setStretchFactor(status_, 1);
    static_cast<QBoxLayout*>(layout())->addLayout(foot);

    connect(&question, &QuestionControls::changed, this, &PlanPage::refreshSoon);
    connect(&planner, &FilePlanner::changed, this, &PlanPage::refreshSoon);
    connect(&planner, &FilePlanner::progressed, this, [this](double fraction, const QString& what) {
      bar_->setValue(static_cast<int>(fraction * bar_->maximum()));
      status_->setText(what);
    });
    connect(again_, &QPushButton::clicked, this,
            [this] { planner_.isPlanning() ? planner_.stop() : planner_.startAgain(); });
    connect(this, &Page::picked, this, &PlanPage::select);
    connect(chart_, &FigureView::clicked, this, &PlanPage::takePoint);
    connect(new CellEditor(grid_, std::bind_front(&PlanPage::offersAt, this)), &CellEditor::edited, this,
            [this](const QString& id, int column, const QString& text) {
              edit(id, *partInColumn(column), text);
            });
  }

  QString command() const override {
    if (!planner_.hasInput()) return {};
    const std::string output = suggestedOutput(planner_.input(), planner_.wishes().format);
    if (!planner_.isEdited()) return qt(applyCommandFor(planner_.input(), output, planner_.question()));
    if (!planner_.isReady()) return {};
    // No option says what the table does.
    const std::string apply = applyCommandFor(planner_.input(), output, {});
    return qt(fmt::format("plan=$(mktemp) && cat >\"$plan\" <<'EOF' && {} --plan \"$plan\"\n{}\nEOF\n", apply,
                          trimmed(toJsonText(*planner_.plan()))));
  }

 private:
  void ask(ViewInput& input) const override { input.selected = selected_; }

  void refresh() override {
    const bool isPlanning = planner_.isPlanning(), hasFailed = !planner_.failure().isEmpty();
    const QString name = qt(planner_.inputName());
    const QString waiting = hasFailed              ? planner_.failure()
                            : !planner_.hasInput() ? "Reading the data…"
                            : planner_.isReady()   ? ""
                                                   : name + ": Planning…";
    refusal_->setText(planner_.refusal());
    refusal_->setHidden(refusal_->text().isEmpty());
    if (isPlanning != bar_->isVisible() || !isPlanning) {
      bar_->setValue(0);
      status_->setText(isPlanning || !planner_.isReady() ? "" : hintFor(*planner_.plan()));
    }
    bar_->setVisible(isPlanning);
    again_->setText(isPlanning ? "Stop" : "Start again");
    again_->setVisible(isPlanning || hasFailed || planner_.isEdited());
    analyse(
        [asked = input(), plan = planner_.hasInput() ? planner_.plan() : nullptr, name, waiting, hasFailed,
         volume = workbench().question.route.volumeBytes] {
          ViewResult result = plan ? drawPlan(hasFailed ? withoutPromises(*plan) : plan, name.toStdString(),
                                              volume, asked.selected)
                                   : ViewResult();
          QList<Figure> charts;
          if (result.figure && !hasFailed) charts << result.figure(asked.options.theme());
          result.isEarly = !waiting.isEmpty();
          if (result.isEarly) {
            result.verdict = waiting;
            result.figure = nullptr;  // What is out of date is not for export.
            result.whyEmpty =
                hasFailed ? "There is no plan." : "Trying codecs and chunk shapes on each array…";
          }
          return Shown{asked, result, charts};
        },
        [this](Shown shown) { display(std::move(shown)); });
  }

  void present() override {
    if (!planner_.failure().isEmpty()) setRole(verdict_, "refusal");
    remark_->setText(result().remark);
    remark_->setHidden(result().remark.isEmpty() || !planner_.failure().isEmpty());
  }

  void showEvent(QShowEvent* event) override {
    planner_.setWatched(true);
    Page::showEvent(event);
  }
  void hideEvent(QHideEvent* event) override {
    if (!event->spontaneous()) planner_.setWatched(false);  // It goes on in a minimised window.
  }

  void select(const QString& id) {
    if (std::exchange(selected_, id) == id) return;
    chart_->resetZoom();
    refreshSoon();
  }

  void takePoint(const QString& id) {
    if (!id.startsWith(tradeIdPrefix)) return id.isEmpty() ? void() : select(id);
    if (const QString chunk = id.mid(QString(tradeIdPrefix).size()).trimmed(); chunk.isEmpty()) {
      edit(*result().selected, FilePlanner::Part::Spec, qt(keptSpec));
    } else {
      edit(*result().selected, FilePlanner::Part::Chunk, chunk);
    }
  }

  const ItemPlan* itemAt(const QString& id) const {
    return planner_.hasInput() && planner_.plan() ? itemCalled(*planner_.plan(), id) : nullptr;
  }

  std::optional<QStringList> offersAt(const QString& id, int column) const {
    const std::optional<FilePlanner::Part> part = partInColumn(column);
    return part && itemAt(id) ? offersFor(*itemAt(id), *part) : std::nullopt;
  }

  void edit(const QString& id, FilePlanner::Part part, const QString& text) {
    if (const ItemPlan* item = itemAt(id)) planner_.edit(std::string(item->name), part, text.toStdString());
  }

  FilePlanner& planner_;
  QString selected_;
  VerdictLabel* verdict_ = addVerdict("Plan verdict");
  QLabel* refusal_ = named(makeWrappedLabel({}, "warning"), "Plan problem");
  QLabel* remark_ = named(makeWrappedLabel({}, "small"), "Plan remarks");
  GridView* grid_ = addGrid("Plan table");
  FigureView* chart_ = addChart("Plan chart", false);
  QProgressBar* bar_ = named(new QProgressBar, "Plan progress");
  QLabel* status_ = named(new ElidedLabel("muted"), "Plan status");
  QPushButton* again_ = named(new QPushButton, "Stop or start again");
};

}  // namespace

Page* makePlanPage(Workbench& workbench, QuestionControls& question, FilePlanner& planner,
                   const PlanActions& actions) {
  return new PlanPage(workbench, question, planner, actions);
}

}  // namespace packscope
