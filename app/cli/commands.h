#pragma once

#include "app/arguments.h"

namespace packscope {

Command codecsCommand();
Command datasetsCommand();
Command linksCommand();
Command fetchCommand();
Command inspectCommand();
Command explainCommand();
Command benchCommand();
Command repeatCommand();
Command transferCommand();
Command recommendCommand();
Command applyCommand();
Command evidenceCommand();
Command recipeCommand();
Command recordCommand();
Command compareCommand();
Command mergeCommand();
Command serveCommand();
Command sendCommand();

}  // namespace packscope
