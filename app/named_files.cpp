#include "app/named_files.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/datasets/overwriting.h"
#include "core/os/output_files.h"

namespace packscope {

std::filesystem::path outputPath(const std::string& name) { return name == "-" ? "/dev/stdout" : name; }

bool isStandardOutput(const std::string& name) { return ownDescriptorAt(outputPath(name)) == 1; }

void NamedFiles::check() const {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    checkSparesInputs(*output, inputs);
    const std::optional<int> own = ownDescriptorAt(*output);
    const auto other = std::find_if(outputs.begin(), output, [&](const std::filesystem::path& earlier) {
      return isSameFile(earlier, *output) || (own && own == ownDescriptorAt(earlier));
    });
    if (other != output)
      throw UsageError("the outputs {} and {} are one file; give each its own", other->string(),
                       output->string());
    // The file would be replaced, with what the shell has kept in it and what is printed to it.
    if (!own && (isSameFile(*output, "/dev/stdout") || isSameFile(*output, "/dev/stderr")))
      throw UsageError("{} is also where this command prints to; give each its own file", output->string());
    checkWritable(*output);
  }
}

}  // namespace packscope
