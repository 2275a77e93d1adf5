#include "ui/pages/pages.h"
#include "ui/pages/question_controls.h"

namespace packscope {

Tab* makeDecideTab(Workbench& workbench) {
  auto* controls = new QuestionControls(workbench);
  Page* transfer = makeTransferPage(workbench, *controls);
  Page* advice = makeAdvicePage(workbench, *controls);
  Page* halo = makeHaloPage(workbench);
  auto* tab = new Tab("Decide", workbench, {transfer, advice, halo}, controls->head());
  controls->setParent(tab);
  QObject::connect(controls, &QuestionControls::changed, tab, [=] {
    tab->setFront(controls->isHalo() ? halo : controls->isPlainTransfer() ? transfer : advice);
  });
  return tab;
}

}  // namespace packscope
