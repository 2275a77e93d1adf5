#pragma once

#include <filesystem>
#include <vector>

namespace packscope {

// Throws a UsageError if writing `output` would replace one of `inputs`, a file that is read from a
// folder among them, or one of the user's own lists of links and corpora.
void checkSparesInputs(const std::filesystem::path& output, std::vector<std::filesystem::path> inputs);

}  // namespace packscope
