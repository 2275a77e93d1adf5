#pragma once

#include "ui/pages/tab.h"

// Pages do not know each other.
namespace packscope {

class FilePlanner;
class QuestionControls;

struct PlanActions {
  QAction* open;
  QAction* save;
  QAction* write;
};

Tab* makeExploreTab(Workbench& workbench);
Page* makeExplorePage(Workbench& workbench);
Page* makeLossyPage(Workbench& workbench);
// It is in front for the parts of the error view but the first, and may choose among them.
Page* makeEvidencePage(Workbench& workbench, QTabBar* parts);
Page* makeChunkPage(Workbench& workbench);
Page* makeBatchPage(Workbench& workbench);
Page* makeThreadPage(Workbench& workbench);
Page* makeHeatPage(Workbench& workbench);
Page* makeRunsPage(Workbench& workbench);

Page* makeDataPage(Workbench& workbench);

Tab* makeDecideTab(Workbench& workbench, FilePlanner& planner, const PlanActions& actions);
Page* makeTransferPage(Workbench& workbench, QuestionControls& question);
Page* makeAdvicePage(Workbench& workbench, QuestionControls& question);
Page* makePlanPage(Workbench& workbench, QuestionControls& question, FilePlanner& planner,
                   const PlanActions& actions);
Page* makeHaloPage(Workbench& workbench);

}  // namespace packscope
