#pragma once

#include "app/arguments.h"

namespace packscope {

Command raceCommand();

}  // namespace packscope
