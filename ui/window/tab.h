#pragma once

#include "ui/pages/page.h"

class QStackedLayout;
class QTabBar;

namespace packscope {

// The pages behind one tab of the window.
class Tab : public QWidget {
  Q_OBJECT

 public:
  // What is `beside` it goes to the foot of the sidebar.
  explicit Tab(Page* page, QWidget* beside = nullptr);
  // The choice between them lies there too or, if something else is `beside` them, above them.
  Tab(const QString& name, const QString& choiceName, const QList<Page*>& pages, QWidget* beside = nullptr);

  Page* front() const;
  // Otherwise the data gives it nothing to show, and it stays away.
  bool isCalledFor() const;
  // Lists those of its pages that the data calls for. One that comes takes the place of one that goes.
  void offerPages();

  QString title;
  QWidget* sideControls;

 signals:
  void frontWanted();

 private:
  QStackedLayout* stack_;
  QTabBar* pills_ = nullptr;
};

}  // namespace packscope
