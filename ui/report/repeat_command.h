#pragma once

#include <QString>

#include "core/runs/run.h"
#include "core/transfer/route.h"

namespace packscope {

// The lines that measure `run` again and write its report, for someone else's machine: they name files
// without their folders. Empty for lzbench's results.
QString commandToRepeat(const Run& run, const Route& route, const std::vector<Link>& links);

}  // namespace packscope
