#pragma once

#include <QDialog>

#include "ui/models/workbench.h"
#include "ui/support/latest_job.h"

class QLabel;
class QLineEdit;
class QProgressBar;
class QStackedWidget;

namespace packscope {

class CodecVersions;
class FolderBrowser;

// Connects to another machine, shows what it has, and adds its files to the list. A machine is known from its
// first answer on.
class MachineDialog : public QDialog {
  Q_OBJECT

 public:
  // With a `host` it connects at once.
  MachineDialog(Workbench& workbench, QWidget* parent, const std::optional<Host>& host = {});

  void accept() override;

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QWidget* makeWaitingPane();
  QWidget* makeMachinePane();
  void offerHosts();
  void connectToHost();
  void invite();
  void tell(const QString& title, const QString& text, bool isProblem = false);
  void showMachine();
  void showButtons();

  Workbench& workbench_;
  QLineEdit* host_;
  QPushButton* connect_;
  QStackedWidget* panes_;
  QLabel* title_;
  QLabel* advice_;
  QProgressBar* busy_;
  QLabel* cpu_;
  QLabel* facts_;
  FolderBrowser* browser_;
  CodecVersions* versions_;
  QPushButton* forget_;
  QPushButton* add_ = nullptr;
  std::string name_;  // Of the machine that was last called.
  LatestJob connecting_;
};

}  // namespace packscope
