#include "ui/machines/machine_dialog.h"

#include <QCompleter>
#include <QDialogButtonBox>
#include <QDir>
#include <QKeyEvent>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QRegularExpression>
#include <QStackedWidget>

#include "core/base/error.h"
#include "core/base/text.h"
#include "ui/machines/codec_versions.h"
#include "ui/machines/folder_browser.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

// Those of its Host lines that are no patterns.
QStringList hostsInSshConfig() {
  QFile file(QDir::home().filePath(".ssh/config"));
  if (!file.open(QIODevice::ReadOnly)) return {};
  const QRegularExpression line(R"(^[ \t]*host[ \t=]+([^#\n]*))", QRegularExpression::CaseInsensitiveOption |
                                                                      QRegularExpression::MultilineOption);
  QStringList hosts;
  for (const QRegularExpressionMatch& match : line.globalMatch(QString::fromUtf8(file.read(MiB))))
    hosts << match.captured(1).simplified().split(' ');
  return hosts.filter(QRegularExpression(R"(^[\w.@-]+$)"));
}

QPushButton* makePlainButton(const QString& text) {
  auto* button = named(new QPushButton(text), text);
  button->setAutoDefault(false);
  return button;
}

}  // namespace

MachineDialog::MachineDialog(Workbench& workbench, QWidget* parent, const std::optional<Host>& host)
    : QDialog(parent),
      workbench_(workbench),
      host_(named(new QLineEdit, "Host")),
      connect_(makePlainButton("Connect")),
      panes_(new QStackedWidget),
      title_(named(makeWrappedLabel({}, "title"), "Connection state")),
      advice_(named(makeWrappedLabel(), "Connection advice")),
      busy_(named(new QProgressBar, "Connecting")),
      cpu_(named(new ElidedLabel("strong"), "Its CPU")),
      facts_(named(new ElidedLabel("muted"), "Its cores and memory")),
      browser_(new FolderBrowser(true)),
      versions_(new CodecVersions),
      forget_(makePlainButton("Forget this machine")) {
  setAttribute(Qt::WA_DeleteOnClose);
  host_->setPlaceholderText("As ssh takes it: node7, me@node7, or node7=/opt/bin/packscope-cli");
  connect_->setMinimumWidth(96);
  forget_->setToolTip("Takes it and its datasets off the lists. Nothing changes there.");
  panes_->addWidget(makeWaitingPane());
  panes_->addWidget(makeMachinePane());
  auto* layout = new QVBoxLayout(this);
  layout->setSpacing(10);
  layout->addLayout(makeRow({makeLabel("Host", "muted"), host_, connect_}));
  layout->addWidget(panes_, 1);
  add_ = addDialogButtons(*this, "Add");
  findChild<QDialogButtonBox*>()->addButton(forget_, QDialogButtonBox::ResetRole);
  findChild<QPushButton*>("Cancel")->setText("Close");  // The machine stays known.
  resize(860, 560);

  connect(host_, &QLineEdit::returnPressed, this, &MachineDialog::connectToHost);
  connect(host_, &QLineEdit::textChanged, this, &MachineDialog::showButtons);
  connect(connect_, &QPushButton::clicked, this, [this] { busy_->isHidden() ? connectToHost() : invite(); });
  connect(browser_, &FolderBrowser::selectionChanged, this, &MachineDialog::showButtons);
  connect(browser_, &FolderBrowser::chosen, add_, &QPushButton::click);
  connect(this, &QDialog::finished, this, [this] { connecting_.cancel(); });
  connect(forget_, &QPushButton::clicked, this, [this] {
    workbench_.machines.forget(name_);
    reject();
  });
  offerHosts();
  invite();
  if (!host) return;
  host_->setText(qt(host->text()));
  connectToHost();
}

QWidget* MachineDialog::makeWaitingPane() {
  for (QLabel* label : {title_, advice_}) label->setAlignment(Qt::AlignCenter);
  advice_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  advice_->setMargin(12);
  busy_->setRange(0, 0);
  busy_->setTextVisible(false);
  auto* pane = new QWidget;
  auto* layout = new QVBoxLayout(pane);
  layout->setContentsMargins(130, 0, 130, 0);
  layout->setSpacing(12);
  layout->addStretch(3);
  for (QWidget* widget : std::initializer_list<QWidget*>{title_, advice_, busy_}) layout->addWidget(widget);
  layout->addStretch(4);
  return makeCard(pane);
}

QWidget* MachineDialog::makeMachinePane() {
  auto* lists = new QWidget;
  QHBoxLayout* row = makeRow({browser_, versions_}, 12);
  row->setStretch(0, 4);
  row->setStretch(1, 3);
  lists->setLayout(row);
  return makeColumn({makeCard(makeColumn({cpu_, facts_}, nullptr, 2), 10), lists}, lists, 10);
}

void MachineDialog::offerHosts() {
  computeInBackground(
      this, hostsInSshConfig,
      [this](QStringList hosts) {
        for (const Host& known : workbench_.machines.hosts()) hosts << qt(known.text());
        hosts.removeDuplicates();
        host_->setCompleter(new QCompleter(hosts, host_));
      },
      [](const QString& /*message*/) {});  // The host can still be typed.
}

// Enter in the host's field connects, and adds nothing.
void MachineDialog::keyPressEvent(QKeyEvent* event) {
  if (!host_->hasFocus() || (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter))
    QDialog::keyPressEvent(event);
}

void MachineDialog::invite() {
  connecting_.cancel();
  setWindowTitle("Add a machine");
  tell("Measure where the data lives",
       "Packscope starts packscope-cli on that machine through your own ssh, with your keys and "
       "configuration. "
       "The data stays there, and only the results come back.");
}

void MachineDialog::tell(const QString& title, const QString& text, bool isProblem) {
  title_->setText(title);
  advice_->setText(text);
  setRole(advice_, isProblem ? "trouble" : "muted");
  busy_->hide();
  panes_->setCurrentIndex(0);
  showButtons();
}

void MachineDialog::connectToHost() {
  if (host_->text().trimmed().isEmpty()) return;
  connecting_.cancel();
  name_.clear();
  Host host;
  try {
    host = Host::parse(host_->text().toStdString());
  } catch (const UsageError& wrong) {
    return tell("That names no host", qt(wrong.what()) + '.', true);
  }
  name_ = host.name;
  const KnownMachine* known = workbench_.machines.find(name_);
  const auto remote =
      known && known->remote->host() == host ? known->remote : std::make_shared<RemoteMachine>(host);
  tell("Connecting to " + qt(name_) + "…", "ssh logs in, and Packscope there lists its codecs.");
  busy_->show();
  showButtons();
  connecting_.start([remote](const std::stop_token& stop) { return remote->describe({}, stop); },
                    [this, remote](RemoteMachine::Description description) {
                      workbench_.machines.add(remote, std::move(description));
                      showMachine();
                    },
                    [this](const QString& why) { tell("Cannot measure on " + qt(name_), why + '.', true); });
}

void MachineDialog::showMachine() {
  const KnownMachine& known = *workbench_.machines.find(name_);
  const auto& [machine, catalog, bundled] = *known.description;
  setWindowTitle("Add from " + qt(name_));
  cpu_->setText(qt(printable(machine.cpu)));
  facts_->setText(
      qt(fmt::format("{} · {} of memory · {}", counted(machine.cores, "core", "cores"),
                     formatBytes(static_cast<double>(machine.memoryBytes)), printable(machine.system))));
  versions_->compare(workbench_.codecs.catalog(), qt(name_), catalog);
  std::filesystem::path start;  // Where the last input came from.
  for (const DatasetChoice& choice : workbench_.datasets.choices()) {
    if (choice.source.host == name_ && choice.source.path.has_parent_path())
      start = choice.source.path.parent_path();
  }
  browser_->browse(known.remote, bundled, start);
  busy_->hide();
  panes_->setCurrentIndex(1);
  browser_->findChild<QLineEdit*>()->setFocus();
  showButtons();
}

void MachineDialog::showButtons() {
  const bool isShown = panes_->currentIndex() == 1;
  const size_t selected = isShown ? browser_->selected().size() : 0;
  connect_->setText(busy_->isHidden() ? "Connect" : "Stop");
  connect_->setEnabled(!busy_->isHidden() || !host_->text().trimmed().isEmpty());
  setRole(connect_, isShown || !busy_->isHidden() ? "" : "primary");
  add_->setText(selected > 1 ? QString("Add these %1").arg(selected) : "Add");
  add_->setEnabled(selected > 0);
  forget_->setVisible(workbench_.machines.find(name_) != nullptr);
}

void MachineDialog::accept() {
  workbench_.open(browser_->selected(), name_);
  QDialog::accept();
}

}  // namespace packscope
