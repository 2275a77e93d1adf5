#pragma once

#include "ui/models/workbench.h"

class QAction;
class QMenu;

namespace packscope {

class OfferBar;

// Adds "Add a machine…" to both menus, and to `addMenu` an entry for each machine that is known. The File
// menu has no room for those on a small screen.
void addMachineActions(Workbench& workbench, QWidget* window, QMenu* addMenu, QMenu* fileMenu);

// Tells of a lost connection until the user resumes, with the offer or with `run`.
void offerToResumeWhenLost(Workbench& workbench, OfferBar& offers, QAction& run, Throttle& planner);

}  // namespace packscope
