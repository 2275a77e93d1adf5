#pragma once

#include "core/base/json_fields.h"
#include "core/results/row.h"

namespace packscope {

// As saved runs keep it, and as it comes from another machine: all but its spec and its dataset, which it
// has to have before it is read.
void listFields(JsonFields& fields, Row& row);

}  // namespace packscope
