#include "ui/pages/route_fields.h"

#include <QLineEdit>
#include <QSpinBox>

#include "core/base/error.h"
#include "core/results/row_key.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

// Calls `show` now and whenever the route changes.
void follow(RouteChoice& choice, QObject* owner, const std::function<void(const Route&)>& show) {
  QObject::connect(&choice, &RouteChoice::changed, owner, [&choice, show] { show(choice.route()); });
  show(choice.route());
}

QComboBox* makeBusBox() {
  QComboBox* box = makeCombo("Bus");
  box->setToolTip("Between the far host's memory and its GPU. h100 is as measured on an NVIDIA H100.");
  for (const Bus& bus : busPresets()) {
    box->addItem(bus.hasGpu() ? qt(bus.name) : "no GPU", qt(bus.name));
    box->setItemData(
        box->count() - 1,
        !bus.hasGpu()
            ? qt(bus.title)
            : detailsTooltip(qt(bus.title), {{"Pinned", qt(formatBytes(bus.pinnedBytesPerSecond)) + "/s"}},
                             qt("Basis: " + bus.basis + ". Source: " + bus.source + '.')),
        Qt::ToolTipRole);
  }
  return box;
}

}  // namespace

QWidget* makeVolumeField(RouteChoice& choice) {
  auto* field = named(new QLineEdit, "Volume");
  field->setPlaceholderText("say, 2 TB");
  field->setToolTip("How much of such data you really have to send");
  field->setFixedWidth(80);
  QObject::connect(field, &QLineEdit::editingFinished, &choice, [field, &choice] {
    if (!field->isModified()) return;  // It shows a rounded figure.
    Route route = choice.route();
    try {
      route.volumeBytes = field->text().trimmed().isEmpty() ? 0 : parseSize(field->text().toStdString());
    } catch (const UsageError& wrong) {
      emit choice.messages().failed("Volume: " + qt(wrong.what()));
    }
    choice.setRoute(route);
  });
  follow(choice, field, [field](const Route& route) {
    const auto bytes = static_cast<double>(route.volumeBytes);
    field->setText(bytes > 0 ? withoutTrailingZeros(qt(formatBytes(bytes))) : "");
  });
  return field;
}

QWidget* makeThreadsField(RouteChoice& choice) {
  auto* box = named(new QSpinBox, "Threads");
  box->setRange(1, mostThreads);
  box->setToolTip("For the codec, at each end");
  QObject::connect(box, &QSpinBox::valueChanged, &choice, [&choice](int threads) {
    Route route = choice.route();
    route.threads = static_cast<unsigned>(threads);
    choice.setRoute(route);
  });
  follow(choice, box, [box](const Route& route) {
    const QSignalBlocker quiet(box);
    box->setValue(static_cast<int>(route.threads));
  });
  return box;
}

QWidget* makeBusFields(RouteChoice& choice) {
  QComboBox* bus = makeBusBox();
  QComboBox* memory = makeCombo("Host memory", {"pinned", "pageable"});
  QComboBox* path = makeCombo("Path", {"staged", "direct"});
  QComboBox* schedule = makeCombo("Schedule", {"pipelined", "serial"});
  memory->setToolTip(
      "The GPU copies pinned host memory directly. Pageable memory takes a slower second copy.");
  path->setToolTip("Staged goes through host memory. Direct goes from link to GPU, which only raw can.");
  schedule->setToolTip("Pipelined stages overlap, as on CUDA streams. Serial ones do not.");
  for (const QComboBox* box : {bus, memory, path, schedule}) {
    QObject::connect(box, &QComboBox::activated, &choice, [=, &choice] {
      Route route = choice.route();
      route.bus = busPresets()[bus->currentIndex()];
      route.pageable = memory->currentIndex() == 1;
      route.path = parsePath(path->currentText().toStdString());
      route.schedule = parseSchedule(schedule->currentText().toStdString());
      choice.setRoute(route);
    });
  }
  follow(choice, bus, [=](const Route& route) {
    bus->setCurrentIndex(bus->findData(qt(route.bus.name)));
    memory->setCurrentIndex(route.pageable ? 1 : 0);
    path->setCurrentText(qt(nameOf(route.path)));
    schedule->setCurrentText(qt(nameOf(route.schedule)));
    for (QComboBox* box : {memory, path}) box->setEnabled(route.bus.hasGpu());
  });
  return makeRowWidget({captionFor("Bus", bus), bus, captionFor(" Host memory", memory), memory,
                        captionFor(" Path", path), path, captionFor(" Stages", schedule), schedule});
}

}  // namespace packscope
