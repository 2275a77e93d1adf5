#pragma once

#include "core/base/options.h"
#include "core/rewriting/file_plan.h"

namespace packscope {

// What `apply` can be asked without a plan's file.
Options<FilePlan> planOptions();

// With a plan's file, that says all. Without one, `asked` is the question, which `apply` answers again.
Words applyArguments(const std::string& input, const std::string& output, const FilePlan& asked,
                     const std::string& planPath = {});
std::string applyCommandFor(const std::string& input, const std::string& output, const FilePlan& asked,
                            const std::string& planPath = {});

}  // namespace packscope
