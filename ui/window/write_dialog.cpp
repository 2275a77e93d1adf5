#include "ui/window/write_dialog.h"

#include <QCoreApplication>
#include <QLineEdit>
#include <QPointer>
#include <QProgressBar>
#include <QPushButton>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/datasets/overwriting.h"
#include "core/words/plan_words.h"
#include "ui/support/background.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/window/file_dialogs.h"

namespace packscope {

WriteDialog::WriteDialog(Task task, FileDialogs& dialogs)
    : QDialog(dialogs.window()),
      task_(std::move(task)),
      suggested_(absolute(suggestedOutput(task_.input, task_.plan->format))),
      path_(named(new QLineEdit(qt(suggested_.string())), "Output")),
      headline_(named(makeWrappedLabel({}, "verdict"), "Write outcome")),
      bar_(named(new QProgressBar, "Write progress")),
      details_(named(makeWrappedLabel({}, "muted"), "Write details")),
      write_(named(new QPushButton("Write"), "Write")),
      replace_(named(new QPushButton("Replace"), "Replace")),
      close_(named(new QPushButton, "Stop or close")) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(task_.isFolder ? "Write the files" : "Write the file");
  auto* choose = named(new QPushButton("Choose…"), "Choose the output");
  pathRow_ = makeRowWidget({captionFor(task_.isFolder ? "Into" : "As", path_), path_, choose});
  bar_->setRange(0, 1000);
  bar_->setTextVisible(false);
  for (QLabel* label : {headline_, details_}) {
    label->setFixedWidth(600);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  }
  for (QPushButton* button : {choose, replace_, close_}) button->setAutoDefault(false);
  write_->setProperty("role", "primary");
  write_->setDefault(true);
  auto* layout = new QVBoxLayout(this);
  layout->setSizeConstraint(QLayout::SetFixedSize);
  for (QWidget* part : std::initializer_list<QWidget*>{pathRow_, headline_, bar_, details_})
    layout->addWidget(part);
  layout->addLayout(makeRow({nullptr, close_, replace_, write_}));

  connect(path_, &QLineEdit::textChanged, this, &WriteDialog::ask);
  connect(choose, &QPushButton::clicked, this, [this, &dialogs] { browse(dialogs); });
  connect(close_, &QPushButton::clicked, this, &QDialog::reject);
  connect(write_, &QPushButton::clicked, this, [this] { write(false); });
  connect(replace_, &QPushButton::clicked, this, [this] { write(true); });
  ask();
}

// A bare name lies beside the input.
std::filesystem::path WriteDialog::output() const {
  QString text = path_->text().trimmed();
  if (text == qt(suggested_.string())) return suggested_;  // Its name need not be UTF-8.
  if (text.startsWith("~/")) text.replace(0, 1, QDir::homePath());
  return suggested_.parent_path() / text.toStdString();
}

void WriteDialog::browse(FileDialogs& dialogs) {
  QFileDialog* dialog =
      dialogs.make(windowTitle(), task_.isFolder ? QFileDialog::Directory : QFileDialog::AnyFile);
  dialog->setParent(this, dialog->windowFlags());
  if (!task_.isFolder) {
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setLabelText(QFileDialog::Accept, "Choose");
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    dialog->selectFile(qt(output().string()));
  }
  connect(dialog, &QFileDialog::fileSelected, path_, &QLineEdit::setText);
}

void WriteDialog::ask() {
  const FilePlan::Total& total = task_.plan->total;
  tell(
      qt(lossOf(*task_.plan)), "verdict",
      qt(fmt::format("It will take {}. {} appears only once every value has been read back and compared, and "
                     "the input stays as it is.",
                     promiseText(total.bytes, total.intervalBytes), task_.isFolder ? "Each file" : "It")));
}

void WriteDialog::tell(const QString& headline, const char* role, const QString& details) {
  headline_->setText(headline);
  headline_->setHidden(headline.isEmpty());
  setRole(headline_, role);
  details_->setText(details);
  details_->setHidden(details.isEmpty() && !isWriting_);
  bar_->setValue(0);
  bar_->setVisible(isWriting_);
  pathRow_->setDisabled(isWriting_);
  write_->setHidden(isWriting_);
  write_->setDisabled(path_->text().trimmed().isEmpty());
  replace_->hide();
  close_->setText(isWriting_ ? "Stop" : "Cancel");
}

WriteDialog::Outcome WriteDialog::carryOut(const Task& task, const Destination& destination,
                                           const Effort& effort) {
  const auto isTaken = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return exists(symlink_status(path, ignored));
  };
  checkApart(task.input, destination.path);
  checkSparesInputs(destination.path, task.spared);
  if (!task.isFolder) {
    if (formatNamedBy(destination.path, task.plan->format) != task.plan->format)
      throw UsageError("the plan is for {}, which {} is not named like", titleOf(task.plan->format),
                       destination.path.string());
    if (!destination.mayReplace && isTaken(destination.path)) return {.inTheWay = 1};
  }
  Outcome outcome{applyPlan(task.input, *task.plan, destination, effort)};
  for (WrittenFile& file : outcome.files) {
    if (file.problem.empty() || destination.mayReplace || !isTaken(file.output)) continue;
    file.problem = file.name + " exists already";
    ++outcome.inTheWay;
  }
  return outcome;
}

void WriteDialog::write(bool mayReplace) {
  isWriting_ = true;
  stop_ = {};
  tell({}, "verdict", {});
  close_->setFocus();
  computeInBackground(
      this,
      [task = task_, destination = Destination{output(), mayReplace}, stop = stop_.get_token(),
       self = QPointer(this)] {
        const auto show = [&](double fraction, const std::string& what) {
          QMetaObject::invokeMethod(qApp, [self, stop, fraction, what] {
            if (!self || !self->isWriting_ || stop.stop_requested()) return;
            self->bar_->setValue(static_cast<int>(fraction * self->bar_->maximum()));
            self->details_->setText(qt(what));
          });
        };
        return carryOut(task, destination, {.stop = stop, .onProgress = show});
      },
      [this](const Outcome& outcome) { finish(outcome); },
      [this](const QString& message) {
        isWriting_ = false;
        const QString left = task_.isFolder ? "The files that are whole stay, and Write goes on from there."
                                            : "Nothing was written.";
        stop_.stop_requested() ? tell("Stopped.", "early", left) : tell(message, "refusal", left);
      });
}

void WriteDialog::finish(const Outcome& outcome) {
  isWriting_ = false;
  std::vector<std::string> problems;
  for (const WrittenFile& file : outcome.files) {
    if (!file.problem.empty()) problems.push_back(file.problem);
  }
  if (outcome.files.empty()) {
    tell(qt(output().string()) + " exists already.", "refusal",
         "If you replace it, it stays until the new one is whole and checked.");
  } else if (problems.empty()) {
    tell(qt(summaryOf(outcome.files)), "verdict", {});
    close_->setText("Close");
    close_->setFocus();
    write_->hide();
  } else {
    tell(qt(counted(problems.size(), "file was", "files were") + " not written."), "refusal",
         qt(firstFew(problems, "\n", 5) + "\n\n" + summaryOf(outcome.files)));
  }
  replace_->setVisible(outcome.inTheWay > 0);
  if (outcome.files.empty()) write_->hide();
}

// It stays until the work has ended, since a stop may come too late.
void WriteDialog::reject() {
  if (!isWriting_) return QDialog::reject();
  stop_.request_stop();
  details_->setText("Stopping…");
}

}  // namespace packscope
