#pragma once

#include <QThreadPool>
#include <QTimer>
#include <set>

#include "ui/session/session_file.h"

namespace packscope {

class MainWindow;

// Brings the window back as it was left, and keeps saving it so that a crash loses a second or two.
// Of several windows, only the first saves.
class Session : public QObject {
  Q_OBJECT

 public:
  Session(Workbench& workbench, MainWindow& window);
  // Saves for the last time, as after an orderly end.
  ~Session() override;

  // In place of Workbench::start. Call it before the window is shown.
  void start(const Paths& inputs, const Paths& plugins = {}, const std::optional<Host>& on = {});

 private:
  void takeLastResults(Run run);
  void adoptRows();
  void offerLastResults(const QString& reason);
  void offerToResume(const Selection& before, bool hasOtherInputs);
  void setAside(const std::filesystem::path& path, const QString& problem);
  void save(bool isLast);
  void finishSaving(const QString& problem, std::chrono::milliseconds pause);

  Workbench& workbench_;
  MainWindow& window_;
  Descriptor lock_;
  bool wasInterrupted_ = false;
  std::shared_ptr<const Run> lastResults_;
  std::set<std::string> adopted_;  // By full name.
  bool resultsChanged_ = false;
  bool hasComplained_ = false;
  bool hasOfferedResults_ = false;
  std::string savedState_;
  QTimer timer_;
  QThreadPool writer_;
};

}  // namespace packscope
