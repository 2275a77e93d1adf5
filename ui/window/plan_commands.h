#pragma once

#include "ui/pages/pages.h"

namespace packscope {

class FileDialogs;

// Opening a plan, saving it and carrying it out, each with its dialogs.
PlanActions makePlanActions(FilePlanner& planner, Workbench& workbench, FileDialogs& dialogs);

}  // namespace packscope
