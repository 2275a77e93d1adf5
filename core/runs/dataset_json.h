#pragma once

#include "core/base/json_fields.h"
#include "core/datasets/dataset.h"

namespace packscope {

void listFields(JsonFields& fields, Machine& machine);
// Everything but its bytes, and how it was asked for.
void listFields(JsonFields& fields, Dataset& dataset);

}  // namespace packscope
