#pragma once

#include "ui/pages/page.h"

class QStackedLayout;

namespace packscope {

// The pages behind one tab of the window, below one row of controls.
class Tab : public QWidget {
  Q_OBJECT

 public:
  // The row starts with `lead`, goes on with the controls of the page in front, and ends with `trail`.
  // `below` lies between it and the page. Each may be null, and a page without any fills the tab.
  struct Head {
    QWidget* lead = nullptr;
    QWidget* trail = nullptr;
    QWidget* below = nullptr;
  };
  Tab(const QString& name, Workbench& workbench, const QList<Page*>& pages, const Head& head);

  Page* front() const;
  void setFront(Page* page);

  QString title;

 signals:
  void frontWanted();
  void frontChanged();

 private:
  void showControls();

  const Workbench& workbench_;
  QStackedLayout* stack_;
  QWidget* datasetRow_ = nullptr;
};

}  // namespace packscope
