#pragma once

#include "app/arguments.h"

namespace packscope {

Command codecsCommand();
Command datasetsCommand();
Command benchCommand();

}  // namespace packscope
