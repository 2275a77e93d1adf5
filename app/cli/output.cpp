#include "app/cli/output.h"

#include "app/named_files.h"
#include "core/base/error.h"
#include "core/os/output_files.h"

namespace packscope {

Option Output::csvOption() {
  return writing({"--csv", "FILE|-", "Write CSV to a file, or to standard output", storeIn(csvPath_)});
}

bool Output::write(const Table& table, const std::string& textForPeople) const {
  // The file comes first, since whoever reads the text may never take it.
  const bool saved = csvPath_.empty() || tryWrite(csvPath_, toCsv(table));
  return (isStandardOutput(csvPath_) || tryWrite("-", textForPeople)) && saved;
}

bool tryWrite(const std::string& path, const std::string& content) {
  try {
    writeFileAtomically(outputPath(path), content);
    return true;
  } catch (const Error& failure) {
    printError(failure.what());
    return false;
  }
}

}  // namespace packscope
