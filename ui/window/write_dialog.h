#pragma once

#include <QDialog>

#include "core/rewriting/archive.h"
#include "ui/support/paths.h"

class QLabel;
class QLineEdit;
class QProgressBar;

namespace packscope {

class FileDialogs;

// Asks where a plan's output goes, writes it, and tells what came of that. It deletes itself.
// It has a field of its own, since a file dialog would enter a store that exists and not choose it.
class WriteDialog : public QDialog {
  Q_OBJECT

 public:
  struct Task {
    std::filesystem::path input;
    std::shared_ptr<const FilePlan> plan;
    bool isFolder;
    Paths spared;  // None of these is replaced, and anything else only if the user says so.
  };

  WriteDialog(Task task, FileDialogs& dialogs);
  ~WriteDialog() override { stop_.request_stop(); }

  void reject() override;

 private:
  struct Outcome {
    std::vector<WrittenFile> files{};
    size_t inTheWay = 0;  // Outputs that exist already.
  };

  static Outcome carryOut(const Task& task, const Destination& destination, const Effort& effort);
  std::filesystem::path output() const;
  void browse(FileDialogs& dialogs);
  void ask();
  void write(bool mayReplace);
  void finish(const Outcome& outcome);
  void tell(const QString& headline, const char* role, const QString& details);

  Task task_;
  std::filesystem::path suggested_;
  std::stop_source stop_;
  bool isWriting_ = false;
  QLineEdit* path_;
  QWidget* pathRow_;
  QLabel* headline_;
  QProgressBar* bar_;
  QLabel* details_;
  QPushButton* write_;
  QPushButton* replace_;
  QPushButton* close_;
};

}  // namespace packscope
