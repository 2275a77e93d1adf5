#include "app/cli/output.h"

#include "app/named_files.h"
#include "core/base/error.h"
#include "core/os/output_files.h"
#include "core/runs/run_file.h"
#include "core/words/run_words.h"

namespace packscope {

Option Output::csvOption() {
  return writing({"--csv", "FILE|-", "Write CSV to a file, or to standard output", storeIn(csvPath_)});
}

bool Output::write(const Table& table, const std::string& textForPeople) const {
  // The file comes first, since whoever reads the text may never take it.
  const bool saved = csvPath_.empty() || tryWrite(csvPath_, toCsv(table));
  return (isStandardOutput(csvPath_) || tryWrite("-", textForPeople)) && saved;
}

bool Output::write(const Table& table, const std::string& textForPeople, const Steadiness& steadiness) const {
  const std::string words = describe(steadiness);
  if (!isStandardOutput(csvPath_) && !textForPeople.empty())
    return write(table, words.empty() ? textForPeople : textForPeople + words + '\n');
  if (steadiness.cause != Steadiness::Cause::None) printError(words);
  return write(table, textForPeople);
}

bool trySave(const std::string& path, const Run& run) try {
  const RunText text = toJsonText(run);
  if (!text.notice.empty()) printNote(text.notice);
  return tryWrite(path, text.json);
} catch (const Error& failure) {
  printError(path + ": " + failure.what());
  return false;
}

void printWarnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) printError("warning: " + warning);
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
