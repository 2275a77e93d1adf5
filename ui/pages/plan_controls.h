#pragma once

#include <QWidget>

#include "ui/models/file_planner.h"
#include "ui/models/messages.h"

namespace packscope {

// How the new file will be read, and whether its readers may need plug-ins.
QWidget* makePlanControls(FilePlanner& planner, Messages& messages);

}  // namespace packscope
