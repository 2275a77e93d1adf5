#pragma once

#include <QWidget>

#include "core/base/table.h"
#include "ui/charts/figure.h"
#include "ui/models/workbench.h"
#include "ui/support/background.h"
#include "ui/support/throttle.h"

class QLabel;

namespace packscope {

class FigureView;
class GridView;

// Holds all that it needs, so that a long table can be made beside the GUI thread.
using LazyTable = std::function<Table()>;

// One view of the window. Only the page in front is measured for and redrawn.
class Page : public QWidget {
  Q_OBJECT

 public:
  Page(const QString& title, Workbench& workbench);

  // Itself or, in a group, the page that is shown.
  virtual Page* front() { return this; }

  // The rows that it needs measured.
  virtual std::vector<RowKey> wantedRows() const = 0;
  // The configuration that they are timed in pairs with.
  virtual std::optional<Spec> baseline() const { return std::nullopt; }

  // What the exports write. A figure without plots means that there is nothing yet.
  virtual Figure figure(const Theme& theme) const = 0;
  virtual LazyTable table() const = 0;
  // figure() and readableTable() without the names of hosts, for what others get to see.
  Figure figureToShare(const Theme& theme) const;
  LazyTable tableToShare() const;
  virtual bool hasResults() const = 0;
  // What to do about having none.
  virtual QString whyEmpty() const { return workbench_.whyEmpty(); }
  // Whether it is drawn with every point that it is going to have.
  virtual bool isComplete() const;
  // Whether it tells of the user's datasets, and not of a scenario or of other runs.
  virtual bool isAboutTheData() const { return true; }

  // Otherwise the data gives it nothing to show, and its tab stays away.
  virtual bool isCalledFor() const { return true; }

  // For a shell; empty if no command repeats what is shown.
  virtual QString command() const { return {}; }
  QString fileStem() const { return objectName().toLower().replace(' ', '-'); }

  // For a paper or a message: the table with only the columns that people read.
  virtual LazyTable readableTable() const;

  // The open saved run, or the wanted rows as far as they are measured.
  virtual StoredRun shownRun() const;
  Run run() const { return shownRun().read(); }

  // Where its results are meant to be used, if it knows.
  virtual std::optional<RecipeTarget> recipeTarget() const { return std::nullopt; }

  // Settings of its own for the foot of the sidebar, or null.
  virtual QWidget* sideControls() const { return nullptr; }

  virtual bool wantsSidebar() const { return true; }

 signals:
  void wantedRowsChanged();
  void frontWanted();

 protected:
  virtual void refresh() = 0;
  void refreshSoon();

  // For refresh(): runs `work` beside the GUI thread and hands what it returns to `present`. The next
  // refresh waits until then.
  template <class Work, class Present>
  void analyse(Work work, Present present) {
    slowTimer_.start();
    refresher_.compute(
        std::move(work),
        [this, present](auto analysis) {
          endAnalysis();
          present(std::move(analysis));
        },
        [this](const QString& message) {
          endAnalysis();
          emit workbench_.messages.failed(message);
        });
  }
  bool isAnalysing() const { return refresher_.isWaiting(); }

  // A head over a body, or over two parts with a handle between them.
  void layOutPage(QWidget* head, QWidget* body);
  void layOutPage(QWidget* head, QWidget* upper, QWidget* lower, double upperShare = 0.72);
  // A click in one selects in the other.
  static void shareSelection(FigureView* chart, GridView* grid);
  // Makes it the readable table, as it is shown.
  GridView* mainGrid(GridView* grid) { return mainGrid_ = grid; }
  Workbench& workbench() const { return workbench_; }

  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  void showBusy();
  void endAnalysis();

  Workbench& workbench_;
  QTimer slowTimer_;
  QLabel* busy_;
  GridView* mainGrid_ = nullptr;
  Throttle refresher_{this, [this] { refresh(); }};
};

}  // namespace packscope
