#pragma once

#include "ui/page/page.h"

class QStackedLayout;

namespace packscope {

// Several pages behind one tab.
class PageGroup : public Page {
  Q_OBJECT

 public:
  // The choice between them lies at the foot of the sidebar or, if there are `sideControls`, above them.
  PageGroup(const QString& title, const QString& choiceName, Workbench& workbench, const QList<Page*>& pages,
            QWidget* sideControls = nullptr);

  Page* front() override;
  QWidget* sideControls() const override { return sideControls_; }

  // Only the page in front is ever asked for these.
  std::vector<RowKey> wantedRows() const override { return {}; }
  Figure figure(const Theme& theme) const override { return {theme}; }
  LazyTable table() const override { return {}; }
  bool hasResults() const override { return false; }

 private:
  void refresh() override {}
  template <class Choice>
  void listPages(Choice* choice, const QList<Page*>& pages);

  QStackedLayout* stack_;
  QWidget* sideControls_;
};

}  // namespace packscope
