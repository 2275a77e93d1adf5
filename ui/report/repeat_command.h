#pragma once

#include <QString>

#include "core/runs/run.h"
#include "core/transfer/route.h"

namespace packscope {

// The lines that measure `run` again from its file and write its report, for someone else's machine: they
// name no folder and no host. Empty for lzbench's results.
QString commandToRepeat(const Run& run, Question question);

}  // namespace packscope
