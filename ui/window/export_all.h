#pragma once

#include <QDialog>

#include "ui/pages/page.h"

class QLabel;
class QProgressBar;

namespace packscope {

// Takes each view of the user's data in turn, with the options that its page has: measures its rows, and
// writes its figure, tables and run. It deletes itself when closed.
class ExportAll : public QDialog {
  Q_OBJECT

 public:
  ExportAll(Workbench& workbench, Page* front, const QString& folder, QWidget* window);

 private:
  struct Drawn {
    Run run;
    Figure figure;  // Without plots if the view has nothing to show.
    LazyTable table;
    QString command;
  };

  void goOn();
  void draw(const Page& page);
  void write(const View& view, const Drawn& drawn);
  void fail(const QString& message);

  Workbench& workbench_;

  QList<Page*> pages_;
  qsizetype written_ = 0;
  std::optional<Drawn> drawn_;  // The next, until it is written.
  QString folder_;
  QStringList empty_;
  QString commands_ = "# These measure or draw again what each view shows.\n";
  QLabel* status_;
  QProgressBar* bar_;
  Throttle stepper_{this, [this] { goOn(); }};
};

}  // namespace packscope
