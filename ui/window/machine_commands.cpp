#include "ui/window/machine_commands.h"

#include <QMenu>

#include "ui/machines/machine_dialog.h"
#include "ui/support/text.h"
#include "ui/window/offer_bar.h"

namespace packscope {

void addMachineActions(Workbench& workbench, QWidget* window, QMenu* addMenu, QMenu* fileMenu) {
  const auto actionFor = [&workbench, window](const QString& text, const std::optional<Host>& host) {
    auto* action = new QAction(text, window);
    QObject::connect(action, &QAction::triggered, window,
                     [&workbench, window, host] { (new MachineDialog(workbench, window, host))->open(); });
    return action;
  };
  QAction* add = actionFor("Add a machine…", {});
  add->setShortcut(QKeySequence("Ctrl+M"));
  for (QMenu* menu : {addMenu, fileMenu}) menu->addAction(add);
  QObject::connect(&workbench.machines, &MachineList::changed, add,
                   [=, &workbench, known = QList<QAction*>()]() mutable {
                     qDeleteAll(std::exchange(known, {}));
                     for (const Host& host : workbench.machines.hosts())
                       known << actionFor("Add from " + qt(host.name) + "…", host);
                     addMenu->insertActions(add, known);
                   });
}

void offerToResumeWhenLost(Workbench& workbench, OfferBar& offers, QAction& run, Throttle& planner) {
  static const QString resume = "Resume";
  const auto reasons = std::make_shared<QStringList>();
  const auto withdraw = [&workbench, reasons] {
    for (const QString& why : std::exchange(*reasons, {})) emit workbench.messages.mended(why);
    emit workbench.messages.withdrawn(resume);
  };
  QObject::connect(&run, &QAction::triggered, &planner, withdraw);
  QObject::connect(&workbench.machines, &MachineList::forgotten, &planner, withdraw);
  QObject::connect(
      &workbench.measurer, &Measurer::lost, &planner, [=, &workbench, &offers, &planner](const QString& why) {
        *reasons << why;
        emit workbench.messages.failed(why);
        offers.offerFirst(
            "The points that have arrived are kept. Resume connects again, and measures the rest.", resume,
            [=, &workbench, &planner] {
              withdraw();
              workbench.measurer.reopenLost();
              planner.request();
            });
      });
}

}  // namespace packscope
