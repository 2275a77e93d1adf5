#include "ui/pages/route_controls.h"

#include <QInputDialog>
#include <QLineEdit>
#include <QSpinBox>

#include "core/base/error.h"
#include "ui/pages/controls.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

RouteControls::RouteControls(RouteChoice& choice)
    : choice_(choice),
      bandwidth_(named(new QLineEdit, "Bandwidth")),
      latency_(named(new QLineEdit, "Latency")),
      volume_(named(new QLineEdit, "Volume")),
      keep_(
          makeButton("Keep…", "Keep these figures as a link of your own, or forget the one that is chosen")),
      bus_(makeCombo("Bus")),
      memory_(makeCombo("Host memory", {"pinned", "pageable"})),
      threads_(named(new QSpinBox, "Threads")),
      schedule_(makeCombo("Schedule", {"pipelined", "serial"})),
      path_(makeCombo("Path", {"staged", "direct"})) {
  for (const Bus& bus : busPresets()) {
    bus_->addItem(bus.hasGpu() ? qt(bus.name) : "no GPU", qt(bus.name));
    bus_->setItemData(
        bus_->count() - 1,
        !bus.hasGpu()
            ? qt(bus.title)
            : detailsTooltip(qt(bus.title), {{"Pinned", qt(formatBytes(bus.pinnedBytesPerSecond)) + "/s"}},
                             qt("Basis: " + bus.basis + ". Source: " + bus.source + '.')),
        Qt::ToolTipRole);
  }
  bandwidth_->setToolTip("Of payload, such as 1 Gb/s or 125 MB/s");
  latency_->setToolTip("One way, such as 50 us");
  volume_->setPlaceholderText("say, 2 TB");
  volume_->setToolTip("How much of such data you really have to send");
  volume_->setFixedWidth(84);
  connect(volume_, &QLineEdit::editingFinished, this, &RouteControls::takeVolume);
  threads_->setRange(1, mostThreads);
  threads_->setToolTip("For the codec, at each end");
  schedule_->setToolTip("Pipelined stages overlap, as on CUDA streams. Serial ones do not.");
  path_->setToolTip("Staged goes through host memory. Direct goes from link to GPU, which only raw can.");

  for (QLineEdit* field : {bandwidth_, latency_}) {
    field->setFixedWidth(92);
    connect(field, &QLineEdit::editingFinished, this, &RouteControls::takeFigures);
  }
  for (QComboBox* box : {bus_, memory_, schedule_, path_})
    connect(box, &QComboBox::activated, this, &RouteControls::takeChoices);
  connect(threads_, &QSpinBox::valueChanged, this, &RouteControls::takeChoices);
  connect(keep_, &QToolButton::clicked, this, &RouteControls::keepOrForget);
  connect(&choice, &RouteChoice::changed, this, &RouteControls::showRoute);
  showRoute();
}

RouteControls::RouteControls(RouteChoice& choice, QWidget* firstRowEnd, QWidget* secondRowEnd)
    : RouteControls(choice) {
  const auto caption = [](const char* text) { return makeLabel(text, "muted"); };
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(6, 2, 2, 2);
  rows->setSpacing(5);
  rows->addLayout(makeRow({caption("Link"), makeLinkBox(choice), bandwidth_, caption("latency"), latency_,
                           keep_, caption(" Volume"), volume_, nullptr, firstRowEnd}));
  rows->addLayout(makeRow({caption("Bus "), bus_, memory_, path_, schedule_, caption(" Threads"), threads_,
                           secondRowEnd, nullptr}));
}

RouteControls::RouteControls(RouteChoice& choice, bool withBus) : RouteControls(choice) {
  QLabel* busCaption = makeLabel(" Bus", "muted");
  setLayout(
      makeRow({makeLabel("Link", "muted"), makeLinkBox(choice), bandwidth_, makeLabel("latency", "muted"),
               latency_, makeLabel(" Volume", "muted"), volume_, makeLabel(" Threads", "muted"), threads_,
               busCaption, bus_, keep_, memory_, path_, schedule_, nullptr}));
  for (QWidget* unused : std::initializer_list<QWidget*>{keep_, memory_, path_, schedule_}) unused->hide();
  busCaption->setVisible(withBus);
  bus_->setVisible(withBus);
}

void RouteControls::showRoute() {
  const Route& route = choice_.route();
  const QSignalBlocker quiet(threads_);
  bandwidth_->setText(qt(formatBitRate(route.link.bytesPerSecond)));
  latency_->setText(qt(formatDuration(route.link.latencySeconds)));
  keep_->setText(route.link.isUsers ? "Forget" : "Keep…");
  bus_->setCurrentIndex(bus_->findData(qt(route.bus.name)));
  for (QComboBox* box : {memory_, path_}) box->setEnabled(route.bus.hasGpu());
  volume_->setText(
      route.volumeBytes ? withoutTrailingZeros(qt(formatBytes(static_cast<double>(route.volumeBytes)))) : "");
  bus_->setToolTip(bus_->currentData(Qt::ToolTipRole).toString());
  memory_->setCurrentIndex(route.pageable ? 1 : 0);
  threads_->setValue(static_cast<int>(route.threads));
  schedule_->setCurrentText(qt(nameOf(route.schedule)));
  path_->setCurrentText(qt(nameOf(route.path)));
}

// The fields show rounded figures, so only one that was edited is read.
void RouteControls::takeFigures() {
  if (!bandwidth_->isModified() && !latency_->isModified()) return;
  const Link& old = choice_.route().link;
  try {
    choice_.setLink(customLink(
        bandwidth_->isModified() ? parseRate(bandwidth_->text().toStdString()) : old.bytesPerSecond,
        latency_->isModified() ? parseDuration(latency_->text().toStdString()).count() : old.latencySeconds));
  } catch (const UsageError& wrong) {
    showRoute();
    emit choice_.messages().failed(wrong.what());
  }
}

void RouteControls::takeVolume() {
  if (!volume_->isModified()) return;
  Route route = choice_.route();
  try {
    route.volumeBytes = volume_->text().trimmed().isEmpty() ? 0 : parseSize(volume_->text().toStdString());
  } catch (const UsageError& wrong) {
    emit choice_.messages().failed("Volume: " + qt(wrong.what()));
  }
  choice_.setRoute(route);
}

void RouteControls::takeChoices() {
  choice_.setRoute({choice_.route().link, busPresets()[bus_->currentIndex()], memory_->currentIndex() == 1,
                    static_cast<unsigned>(threads_->value()),
                    parseSchedule(schedule_->currentText().toStdString()),
                    parsePath(path_->currentText().toStdString()), choice_.route().volumeBytes});
}

void RouteControls::keepOrForget() {
  if (choice_.route().link.isUsers) return choice_.forgetLink(choice_.route().link.name);
  takeFigures();
  auto* dialog = named(new QInputDialog(this), "Keep link");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Keep this link");
  dialog->setLabelText("Name");
  connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& name) {
    Link link = choice_.route().link;
    link.name = name.trimmed().toStdString();
    link.basis = "as typed";
    choice_.keepLink(link);
  });
  dialog->open();
}

}  // namespace packscope
