#pragma once

#include "ui/charts/figure_view.h"
#include "ui/models/workbench.h"
#include "ui/support/text.h"
#include "ui/support/throttle.h"
#include "ui/support/widgets.h"
#include "ui/tables/grid_view.h"
#include "ui/views/view.h"

namespace packscope {

// Controls that set a view's options, and widgets that show its result. Only the page in front is measured
// for and redrawn.
class Page : public QWidget {
  Q_OBJECT

 public:
  const View& view() const { return view_; }

  // These follow the controls at once, also while the page is not in front.
  ViewInput input() const;
  std::vector<RowKey> wantedRows() const { return view_.rows(input()); }
  // The open saved run, or the wanted rows as far as they are measured.
  StoredRun shownRun() const { return runFor(input()); }
  Run run() const { return shownRun().read(); }
  virtual bool isCalledFor() const {
    return !view_.isCalledFor || view_.isCalledFor(input(), workbench_.savedRun());
  }
  // For a shell; empty if no command repeats what is shown.
  virtual QString command() const { return commandFor(input()); }
  // Begins to look for what input() needs besides rows. If it returns false, wantedRowsChanged follows.
  virtual bool prepare() { return true; }

  // These are of what is shown.
  const ViewResult& result() const { return shown_.result; }
  bool hasResults() const { return static_cast<bool>(result().figure); }
  Figure figure(const Theme& theme) const;  // As it is zoomed.
  // Counted from 1, if it shows one of its figure's panels at a time. Otherwise 0.
  int panelInFront() const;
  LazyTable table() const { return result().table; }
  LazyTable readableTable() const;
  // The selection as far as this view has it. Without any, what the view suggests.
  const Choices& inspected() const { return inspected_; }
  bool showsPicks() const { return showsPicks_; }
  Choices choicesCalled(const QStringList& ids) const;

  // For the row at the top of its tab. It may be null.
  QWidget* controls() const { return controls_; }

 signals:
  void wantedRowsChanged();
  void frontWanted();
  void inspectedChanged();
  void picked(const QString& id);  // By the user, of something that is no choice, such as a link.

 protected:
  struct Shown {
    ViewInput input{};
    ViewResult result{};
    QList<Figure> charts{};
    Choices choices{};
  };

  Page(const View& view, Workbench& workbench);

  // Puts the values of its controls into `input`.
  virtual void ask(ViewInput& input) const = 0;
  // Called once the verdict, the charts and the grid are filled, for any other widgets.
  virtual void present() {}
  virtual void refresh() { draw(input()); }

  void refreshSoon();
  void draw(ViewInput asked);
  // In two steps, for a page that has a second thread of work.
  std::function<Shown()> workFor(ViewInput asked) const;
  void display(Shown shown);
  const ViewInput& shownInput() const { return shown_.input; }
  // For the exports, without showing it.
  void keep(ViewResult result) { shown_ = {.result = std::move(result)}; }

  QString commandFor(ViewInput asked) const;
  static QString plotCommand(const std::filesystem::path& run, const ViewOptions& options);

  // Runs `work` beside the GUI thread and hands what it returns to `then`. The next refresh waits until then.
  template <class Work, class Then>
  void analyse(Work work, Then then) {
    slowTimer_.start();
    refresher_.compute(
        std::move(work),
        [this, then](auto analysis) {
          endAnalysis();
          then(std::move(analysis));
        },
        [this](const QString& message) {
          endAnalysis();
          emit workbench_.messages.failed(message);
        });
  }
  bool isAnalysing() const { return refresher_.isWaiting(); }

  // The widgets that display() fills. Charts are added in the order of the figure's panels.
  VerdictLabel* addVerdict(const QString& name) { return verdictLabel_ = named(new VerdictLabel, name); }
  FigureView* addChart(const QString& name, bool picksRows = true);
  GridView* addGrid(const QString& name);

  // A change of `control` then draws the view again, or also changes the rows that it needs.
  template <class Control>
  Control* redraws(Control* control) {
    onChange(control, [this] { refreshSoon(); });
    return control;
  }
  template <class Control>
  Control* replans(Control* control) {
    onChange(control, [this] { emit wantedRowsChanged(); });
    return control;
  }

  void setControls(std::initializer_list<QWidget*> controls);
  // A head over a body, or over two parts with a handle between them.
  void layOutPage(std::initializer_list<QWidget*> head, QWidget* body);
  void layOutPage(std::initializer_list<QWidget*> head, QWidget* upper, QWidget* lower,
                  int upperPercent = 72);

  Workbench& workbench() const { return workbench_; }
  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  StoredRun runFor(const ViewInput& asked) const;
  std::vector<Zoom> zooms() const;
  void onChange(QWidget* control, const std::function<void()>& call);
  void pick(const QStringList& ids);
  void showPicks();
  Choices suggested() const;
  void highlight(const QStringList& ids);
  void showBusy();
  void endAnalysis();

  const View& view_;
  Workbench& workbench_;
  VerdictLabel* verdictLabel_ = nullptr;
  QList<FigureView*> chartViews_;
  GridView* gridView_ = nullptr;
  QWidget* controls_ = nullptr;
  Shown shown_;
  Choices inspected_;
  bool showsPicks_ = false;
  QTimer slowTimer_;
  QLabel* busy_;
  Throttle refresher_{this, [this] { refresh(); }};
};

}  // namespace packscope
