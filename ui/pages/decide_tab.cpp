#include "ui/models/file_planner.h"
#include "ui/pages/pages.h"
#include "ui/pages/question_controls.h"

namespace packscope {

Tab* makeDecideTab(Workbench& workbench, FilePlanner& planner, const PlanActions& actions) {
  auto* controls = new QuestionControls(workbench, planner);
  Page* transfer = makeTransferPage(workbench, *controls);
  Page* advice = makeAdvicePage(workbench, *controls);
  Page* plan = makePlanPage(workbench, *controls, planner, actions);
  Page* halo = makeHaloPage(workbench);
  auto* tab = new Tab("Decide", workbench, {transfer, advice, plan, halo}, controls->head());
  controls->setParent(tab);
  QObject::connect(controls, &QuestionControls::changed, tab, [=] {
    tab->setFront(controls->isHalo()            ? halo
                  : controls->isPlan()          ? plan
                  : controls->isPlainTransfer() ? transfer
                                                : advice);
  });
  QObject::connect(&planner, &FilePlanner::wanted, tab, &Tab::frontWanted);
  return tab;
}

}  // namespace packscope
