#pragma once

#include "ui/window/page.h"

class QComboBox;
class QStackedLayout;

namespace packscope {

// Several pages behind one tab, with the choice between them at the foot of the sidebar.
class PageGroup : public Page {
  Q_OBJECT

 public:
  PageGroup(const QString& title, const QString& choiceName, Workbench& workbench, const QList<Page*>& pages);

  std::vector<Row> wantedRows() const override { return current()->wantedRows(); }
  Figure figure(const Theme& theme) const override { return current()->figure(theme); }
  Table table() const override { return current()->table(); }
  QWidget* sideControls() const override { return sideControls_; }

 private:
  void refresh() override {}
  Page* current() const;

  QStackedLayout* stack_;
  QWidget* sideControls_;
};

}  // namespace packscope
