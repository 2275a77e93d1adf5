#pragma once

#include "core/base/json.h"
#include "core/os/host.h"
#include "core/results/row.h"

// As saved runs keep them, and as they come from another machine. What is read may be anything, and throws an
// Error that says how it is damaged.
namespace packscope {

Json toJson(const Machine& machine);
Machine machineFromJson(const Json& json);

// What a row has beside its dataset and its spec: the rest of its key, and all that was measured.
void addRow(Json& json, const Row& row, bool withChunks);
Row rowFromJson(const Json& json, DatasetPtr dataset, Spec spec);

}  // namespace packscope
