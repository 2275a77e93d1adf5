#pragma once

#include "ui/models/workbench.h"

class QAction;
class QMenu;

namespace packscope {

class OfferBar;

// Adds "Add a machine…" to each of `menus`, and before it an entry for each machine that is known.
void addMachineActions(Workbench& workbench, QWidget* window, const QList<QMenu*>& menus);

// Tells of a lost connection until the user resumes, with the offer or with `run`.
void offerToResumeWhenLost(Workbench& workbench, OfferBar& offers, QAction& run, Throttle& planner);

}  // namespace packscope
