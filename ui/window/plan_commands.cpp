#include "ui/window/plan_commands.h"

#include <QAction>

#include "core/datasets/overwriting.h"
#include "core/os/output_files.h"
#include "ui/models/file_planner.h"
#include "ui/window/file_dialogs.h"
#include "ui/window/write_dialog.h"

namespace packscope {
namespace {

constexpr const char* planFilter = "Plan (*.json)";

void savePlan(const FilePlanner& planner, Workbench& workbench, FileDialogs& dialogs) {
  QFileDialog* dialog = dialogs.make("Save the plan", QFileDialog::AnyFile, {planFilter});
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix("json");
  dialog->selectFile(qt(std::filesystem::path(planner.inputName()).stem().string()) + "-plan.json");
  QObject::connect(dialog, &QFileDialog::fileSelected, &workbench,
                   [&workbench, plan = planner.plan()](const QString& name) {
                     runInBackground(
                         &workbench,
                         [plan, path = name.toStdString(), inputs = workbench.inputs()] {
                           checkSparesInputs(path, inputs);
                           writeFileAtomically(path, toJsonText(*plan));
                         },
                         [&workbench, name] { emit workbench.messages.noticed("Saved " + name); },
                         workbench.messages.showFailure());
                   });
}

}  // namespace

PlanActions makePlanActions(FilePlanner& planner, Workbench& workbench, FileDialogs& dialogs) {
  const auto make = [&](const QString& text, const QString& tooltip, const auto& call) {
    auto* action = new QAction(text, &planner);
    action->setToolTip(tooltip);
    action->setEnabled(false);
    QObject::connect(action, &QAction::triggered, &planner, call);
    return action;
  };
  const PlanActions actions{
      make("Open a plan…", "One that was saved here, or by packscope-cli recommend --plan",
           [&] {
             QObject::connect(dialogs.make("Open a plan", QFileDialog::ExistingFile, {planFilter}),
                              &QFileDialog::fileSelected, &planner,
                              [&planner](const QString& name) { planner.open(name.toStdString()); });
           }),
      make("Save plan…", "For packscope-cli apply --plan, or to open it here again",
           [&] { savePlan(planner, workbench, dialogs); }),
      make("Write the file…",
           "Write a new file by this plan, and check every value. The input stays as it is.", [&] {
             (new WriteDialog({planner.input(), planner.plan(), planner.isOfFolder(), workbench.inputs()},
                              dialogs))
                 ->open();
           })};
  QObject::connect(&planner, &FilePlanner::changed, &planner, [actions, &planner] {
    actions.open->setEnabled(planner.hasInput());
    for (QAction* action : {actions.save, actions.write}) action->setEnabled(planner.isReady());
  });
  return actions;
}

}  // namespace packscope
