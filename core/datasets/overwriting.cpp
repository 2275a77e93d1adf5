#include "core/datasets/overwriting.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/datasets/inputs.h"
#include "core/datasets/trace.h"
#include "core/items/item.h"
#include "core/os/host.h"
#include "core/os/output_files.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

bool isReadFromFolder(const fs::path& file, const fs::path& folder) {
  const bool isTrace = looksLikeTrace(folder);
  std::error_code failure;
  size_t entries = 0;
  for (fs::recursive_directory_iterator entry(folder, failure), end; entry != end && ++entries <= mostItems;
       entry.increment(failure)) {
    if (isTrace && std::ranges::count(traceFileNames, entry->path().filename()) == 0) continue;
    if (isSameFile(file, entry->path())) return true;
  }
  return false;
}

}  // namespace

void checkSparesInputs(const fs::path& output, std::vector<fs::path> inputs) {
  std::error_code ignored;
  if (!fs::is_regular_file(output, ignored)) return;
  inputs.insert(inputs.end(), {configFolder() / "links.json", configFolder() / "corpora.csv"});
  for (const fs::path& input : inputs) {
    const fs::path source = locateInput(input);
    if (isSameFile(output, input) || isSameFile(output, source))
      throw UsageError("writing {} would destroy the input {}; choose another name", output.string(),
                       input.string());
    // An empty file is not measured, and may be one that the shell has just made.
    if (fs::is_directory(source, ignored) && !fs::is_empty(output, ignored) &&
        isReadFromFolder(output, source)) {
      throw UsageError("writing {} would destroy a file of the input {}; choose another folder",
                       output.string(), input.string());
    }
  }
}

}  // namespace packscope
