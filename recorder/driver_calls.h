// SPDX-License-Identifier: MIT
#pragma once

#include <string_view>

#include "recorder/trace_writer.h"

namespace packscope::recorder {

// Records a CUDA driver call that has just succeeded, from the name and the parameters that CUPTI gives.
void recordDriverCall(TraceWriter& writer, std::string_view name, const void* parameters);

}  // namespace packscope::recorder
