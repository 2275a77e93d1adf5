#pragma once

#include "app/arguments.h"

namespace packscope {

Command plotCommand();

}  // namespace packscope
