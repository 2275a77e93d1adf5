#include "app/tensor/inputs.h"

#include <algorithm>

#include "readers/support/pst_container.h"

namespace packscope::pst {
namespace {

namespace fs = std::filesystem;

void addFilesIn(const fs::path& folder, const fs::path& within, bool compresses, std::vector<Input>& inputs) {
  std::vector<fs::directory_entry> entries;
  std::error_code failure;
  for (fs::directory_iterator next(folder, failure), end; !failure && next != end; next.increment(failure))
    entries.push_back(*next);
  if (failure) inputs.push_back({.name = folder, .problem = "cannot read it: " + failure.message()});
  std::ranges::sort(
      entries, {}, [](const fs::directory_entry& entry) -> auto& { return entry.path().native(); });

  for (const fs::directory_entry& entry : entries) {
    const fs::path name = entry.path().filename();
    const bool isDraft = name.native().starts_with(".packscope-") && name.extension() == ".part";
    Input input{entry.path(), within / name};
    if (entry.is_directory(failure)) {
      if (!entry.is_symlink(failure)) {
        addFilesIn(entry.path(), input.withinFolder, compresses, inputs);
        continue;
      }
      input.whyLeftOut = "left out, as it is a link to a folder";
    } else if (isDraft || (name.extension() == suffix) == compresses) {
      continue;
    } else if (entry.is_other(failure)) {
      input.whyLeftOut = "left out, as it is not a regular file";
    } else {
      // What a link leads to may be another thread's to remove.
      input.isSmall = !entry.is_symlink(failure) && entry.file_size(failure) <= usualPieceBytes;
    }
    inputs.push_back(std::move(input));
  }
}

}  // namespace

std::vector<Input> inputsAt(const std::string& name, bool takesFolders, bool compresses) {
  if (std::error_code ignored; name == "-" || !fs::is_directory(name, ignored))
    return {{name, fs::path(name).filename()}};
  if (!takesFolders) return {{.name = name, .problem = "it is a folder; -r takes the files in it"}};
  std::vector<Input> inputs;
  addFilesIn(name, {}, compresses, inputs);
  if (inputs.empty())
    inputs.push_back(
        {.name = name, .whyLeftOut = compresses ? "it holds no file to compress" : "it holds no .pst file"});
  return inputs;
}

}  // namespace packscope::pst
