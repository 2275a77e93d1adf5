#pragma once

#include <QWidget>

#include "core/remote/remote_machine.h"
#include "ui/support/latest_job.h"
#include "ui/support/paths.h"

class QLabel;
class QLineEdit;
class QToolButton;
class QTreeWidget;

namespace packscope {

// Another machine's folders and bundled datasets. It lists them beside the GUI thread.
class FolderBrowser : public QWidget {
  Q_OBJECT

 public:
  explicit FolderBrowser(bool takesSeveral);

  // An empty `start` is the home folder.
  void browse(std::shared_ptr<RemoteMachine> machine, std::vector<std::string> bundled,
              const std::filesystem::path& start);
  Paths selected() const;  // As that machine names them.

 signals:
  void selectionChanged();
  void chosen();  // A file was double-clicked.

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  using Folder = RemoteMachine::Folder;

  void goTo(const std::filesystem::path& path);
  void listBundled();
  void list(Folder folder, const std::filesystem::path& selection);
  void tell(const QString& text, const char* role = "small");

  QToolButton* up_;
  QLineEdit* path_;
  QToolButton* bundledButton_;
  QTreeWidget* entries_;
  QLabel* status_;
  std::shared_ptr<RemoteMachine> machine_;
  std::vector<std::string> bundled_;
  Folder shown_{};  // The bundled datasets have no path.
  std::filesystem::path lastFolder_;
  LatestJob listing_;
};

// Opens a dialog for one file or folder there.
void askForPathOn(std::shared_ptr<RemoteMachine> machine, const std::filesystem::path& start,
                  const QString& title, QWidget* parent,
                  const std::function<void(const std::filesystem::path&)>& take);

}  // namespace packscope
