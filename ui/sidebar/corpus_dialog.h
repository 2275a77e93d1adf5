#pragma once

#include <QDialog>
#include <QTimer>
#include <mutex>

#include "core/corpora/fetch.h"
#include "ui/models/workbench.h"
#include "ui/support/latest_job.h"

class QCheckBox;
class QLabel;
class QProgressBar;
class QPushButton;
class QTreeWidget;

namespace packscope {

// Downloads public corpora and adds them to the datasets. It deletes itself when closed.
class CorpusDialog : public QDialog {
  Q_OBJECT

 public:
  CorpusDialog(Workbench& workbench, QWidget* parent);

  // Starts the download. The dialog closes when that has succeeded.
  void accept() override;

 private:
  struct SharedProgress {
    std::mutex mutex;
    FetchProgress latest{.files = 1};
  };

  void list(std::vector<Corpus> corpora);
  void showFetched();
  std::vector<CorpusFile> tickedFiles() const;
  void setBusy(bool busy);
  void showProblem(const QString& message);
  void addToDatasets();

  Workbench& workbench_;
  std::vector<Corpus> corpora_;
  QTreeWidget* tree_;
  QLabel* credit_;
  QCheckBox* eachFile_;
  QProgressBar* bar_;
  QLabel* status_;
  QPushButton* download_ = nullptr;
  std::shared_ptr<SharedProgress> progress_ = std::make_shared<SharedProgress>();
  QTimer ticker_;
  LatestJob fetching_;
};

}  // namespace packscope
