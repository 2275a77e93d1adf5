#pragma once

#include "ui/pages/page.h"

class QAction;

// Pages do not know each other.
namespace packscope {

Page* makeExplorePage(Workbench& workbench);
Page* makeTransferPage(Workbench& workbench);
Page* makeHaloPage(Workbench& workbench);
Page* makeDataPage(Workbench& workbench);
Page* makeRunsPage(Workbench& workbench, QAction* openRuns);
Page* makeHeatPage(Workbench& workbench);
Page* makeChunkPage(Workbench& workbench);
Page* makeBatchPage(Workbench& workbench);
Page* makeThreadPage(Workbench& workbench);
Page* makeAdvicePage(Workbench& workbench);
Page* makeLossyPage(Workbench& workbench);

}  // namespace packscope
