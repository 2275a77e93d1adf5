#include "ui/sidebar/corpus_dialog.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTreeWidget>
#include <QUrl>
#include <QVBoxLayout>

#include "core/base/text.h"
#include "ui/style/theme.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

constexpr int downloadSteps = 1000;

}  // namespace

CorpusDialog::CorpusDialog(Workbench& workbench, QWidget* parent)
    : QDialog(parent),
      workbench_(workbench),
      tree_(named(new QTreeWidget, "Corpora")),
      credit_(named(makeWrappedLabel({}, "muted"), "Credit")),
      eachFile_(named(new QCheckBox("Add each file as a dataset of its own"), "A dataset for each file")),
      bar_(named(new QProgressBar, "Download progress")),
      status_(named(
          makeWrappedLabel("Tick a corpus, or open it to pick files. Nothing is downloaded before you ask.",
                           "small"),
          "Download status")) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Get datasets");
  tree_->setColumnCount(2);
  tree_->setHeaderHidden(true);
  tree_->setColumnWidth(0, 280);
  tree_->setMinimumHeight(190);
  for (QLabel* label : {credit_, status_}) {
    label->setAlignment(Qt::AlignTop);
    label->setMinimumHeight(52);
  }
  bar_->setRange(0, downloadSteps);
  bar_->setTextVisible(false);
  bar_->hide();
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(makeCard(tree_), 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{credit_, eachFile_, bar_, status_})
    layout->addWidget(widget);
  setMinimumWidth(540);
  download_ = addDialogButtons(*this, "Download and add");
  download_->setEnabled(false);

  connect(tree_, &QTreeWidget::itemChanged, this, [this] { download_->setEnabled(!tickedFiles().empty()); });
  connect(tree_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
    if (!item) return;
    const Corpus& corpus = corpora_.at(tree_->indexOfTopLevelItem(item->parent() ? item->parent() : item));
    credit_->setText(qt(corpus.credit) + " It comes from " + QUrl(qt(corpus.files[0].url)).host() + '.');
  });
  connect(this, &QDialog::rejected, this, [this] { fetching_.cancel(); });
  ticker_.setInterval(std::chrono::milliseconds(80));
  ticker_.callOnTimeout(this, [this] {
    const std::lock_guard lock(progress_->mutex);
    bar_->setValue(static_cast<int>(progress_->latest.fraction() * downloadSteps));
    status_->setText(qt(progress_->latest.text()));
  });
  computeInBackground(
      this, knownCorpora, [this](std::vector<Corpus> corpora) { list(std::move(corpora)); },
      [this](const QString& message) { showProblem(message); });
}

void CorpusDialog::list(std::vector<Corpus> corpora) {
  corpora_ = std::move(corpora);
  {
    const QSignalBlocker quiet(tree_);
    for (const Corpus& corpus : corpora_) {
      auto* top = new QTreeWidgetItem(tree_, {qt(corpus.name)});
      top->setFlags(top->flags() | Qt::ItemIsAutoTristate);
      top->setFont(0, uiFont(13, QFont::DemiBold));
      for (const CorpusFile& file : corpus.files)
        (new QTreeWidgetItem(top, {qt(file.path().filename().string())}))->setCheckState(0, Qt::Unchecked);
    }
  }
  showFetched();
  tree_->setCurrentItem(tree_->topLevelItem(0));
}

void CorpusDialog::showFetched() {
  const QSignalBlocker quiet(tree_);
  const auto note = [](QTreeWidgetItem* item, const std::string& text) {
    item->setText(1, qt(text));
    item->setForeground(1, currentTheme().muted);
  };
  for (int i = 0; i < tree_->topLevelItemCount(); ++i) {
    const Corpus& corpus = corpora_[i];
    QTreeWidgetItem* top = tree_->topLevelItem(i);
    const size_t fetched = corpus.countFetched();
    note(top, counted(corpus.files.size(), "file", "files") +
                  (fetched ? ", " + std::to_string(fetched) + " downloaded" : ""));
    for (int j = 0; j < top->childCount(); ++j)
      note(top->child(j), corpus.files[j].isFetched() ? "downloaded" : "");
  }
}

std::vector<CorpusFile> CorpusDialog::tickedFiles() const {
  std::vector<CorpusFile> files;
  for (int i = 0; i < tree_->topLevelItemCount(); ++i) {
    for (int j = 0; j < tree_->topLevelItem(i)->childCount(); ++j) {
      if (tree_->topLevelItem(i)->child(j)->checkState(0) == Qt::Checked)
        files.push_back(corpora_[i].files[j]);
    }
  }
  return files;
}

void CorpusDialog::accept() {
  setBusy(true);
  fetching_.start(
      [wanted = Corpus{{}, {}, tickedFiles()}, progress = progress_](const std::stop_token& stop) {
        fetch(
            wanted,
            [&](const FetchProgress& now) {
              const std::lock_guard lock(progress->mutex);
              progress->latest = now;
            },
            stop);
        return std::monostate();
      },
      [this](std::monostate) { addToDatasets(); }, [this](const QString& message) { showProblem(message); });
}

void CorpusDialog::setBusy(bool busy) {
  for (QWidget* widget : std::initializer_list<QWidget*>{tree_, eachFile_}) widget->setEnabled(!busy);
  download_->setEnabled(!busy && !tickedFiles().empty());
  bar_->setVisible(busy);
  setRole(status_, "small");
  busy ? ticker_.start() : ticker_.stop();
}

void CorpusDialog::showProblem(const QString& message) {
  setBusy(false);
  showFetched();
  setRole(status_, "problem");
  status_->setText(
      message + (corpora_.empty() ? "" : "\nThe files that were whole are kept. Try again to get the rest."));
}

void CorpusDialog::addToDatasets() {
  const std::vector<CorpusFile> files = tickedFiles();
  Paths paths;
  for (int i = 0; i < tree_->topLevelItemCount(); ++i) {
    const std::filesystem::path folder = corpora_[i].folder();
    const bool asOne = tree_->topLevelItem(i)->checkState(0) == Qt::Checked && !eachFile_->isChecked();
    if (asOne) paths.push_back(folder);
    for (const CorpusFile& file : files) {
      if (!asOne && file.path().parent_path() == folder) paths.push_back(file.path());
    }
  }
  workbench_.datasets.setTicks({});
  workbench_.open(paths);
  QDialog::accept();
}

}  // namespace packscope
