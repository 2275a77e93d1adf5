#pragma once

#include <QDialog>
#include <QTimer>

#include "ui/page/page.h"

class QLabel;
class QProgressBar;

namespace packscope {

// Brings each view of the user's data to the front in turn, since only that one is measured for, and writes
// its figure, tables and run once it has all its points. It deletes itself when closed.
class ExportTour : public QDialog {
  Q_OBJECT

 public:
  ExportTour(Workbench& workbench, Page* front, const QString& folder, QWidget* window);

 private:
  void visitNext();
  void writeWhenComplete();
  void finish();

  Workbench& workbench_;

  QList<Page*> views_;
  qsizetype visited_ = 0;
  QString folder_;
  QStringList empty_;
  QString commands_ = "#!/bin/sh\n# These measure or draw again what each view shows.\n";
  QLabel* status_;
  QProgressBar* bar_;
  QTimer poll_;
};

}  // namespace packscope
