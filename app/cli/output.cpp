#include "app/cli/output.h"

#include <cstdio>

#include "core/base/error.h"
#include "core/os/files.h"

namespace packscope {

Option Output::csvOption() {
  return {"--csv", "FILE|-", "Write CSV to a file, or to standard output", storeIn(csvPath_)};
}

void Output::check() const {
  if (!csvPath_.empty() && !usesStandardOutput()) checkWritable(csvPath_);
}

bool Output::write(const Table& table, const std::string& textForPeople) const {
  const bool shown = usesStandardOutput() || tryWrite("-", textForPeople);
  return (csvPath_.empty() || tryWrite(csvPath_, toCsv(table))) && shown;
}

bool tryWrite(const std::string& path, const std::string& content) {
  try {
    if (path != "-") {
      writeFileAtomically(path, content);
    } else if (std::fwrite(content.data(), 1, content.size(), stdout) != content.size() ||
               std::fflush(stdout) != 0) {
      throwSystemError("cannot write to standard output");
    }
    return true;
  } catch (const Error& failure) {
    printError(failure.what());
    return false;
  }
}

}  // namespace packscope
