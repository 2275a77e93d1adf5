#pragma once

#include <QDialog>

#include "ui/models/workbench.h"

namespace packscope {

// The time budget, the time limit and the sample size. It deletes itself when closed.
QDialog* makeSettingsDialog(Workbench& workbench, QWidget* parent);

}  // namespace packscope
