#pragma once

#include "ui/models/workbench.h"

class QWidget;

namespace packscope {

// The workbench's chunk size and link, for the foot of the sidebar.
QWidget* makeChunkAndLinkRow(Workbench& workbench);

}  // namespace packscope
