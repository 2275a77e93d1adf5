#pragma once

#include <QWidget>

#include "core/base/table.h"
#include "ui/charts/figure.h"
#include "ui/models/workbench.h"
#include "ui/support/throttle.h"

namespace packscope {

// One tab of the window. Only the page in front is measured for and redrawn.
class Page : public QWidget {
  Q_OBJECT

 public:
  Page(const QString& title, Workbench& workbench);

  // The rows that it needs measured.
  virtual std::vector<Row> wantedRows() const = 0;

  // What the exports write. A figure without plots means that there is nothing yet.
  virtual Figure figure(const Theme& theme) const = 0;
  virtual Table table() const = 0;

  // The open saved run, or the wanted rows as far as they are measured.
  Run run() const;

  // Settings of its own for the foot of the sidebar, or null.
  virtual QWidget* sideControls() const { return nullptr; }

 signals:
  void wantedRowsChanged();

 protected:
  virtual void refresh() = 0;
  void refreshSoon();

  // A head over two parts with a handle between them.
  void layOutPage(QWidget* head, QWidget* upper, QWidget* lower);
  Workbench& workbench() const { return workbench_; }

  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  Workbench& workbench_;
  Throttle refresher_{this, [this] { refresh(); }};
};

}  // namespace packscope
