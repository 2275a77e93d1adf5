#include "core/runs/run_source.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/os/files.h"
#include "core/runs/lzbench.h"
#include "core/runs/run_file.h"
#include "core/worker/installed_codecs.h"

namespace packscope {
namespace {

std::string startOf(const std::filesystem::path& path, uint64_t mostBytes) {
  const InputFile file(path);
  std::string start(std::min(file.size(), mostBytes), '\0');
  file.read(0, {reinterpret_cast<uint8_t*>(start.data()), start.size()});
  return start;
}

bool isFromLzbench(const std::filesystem::path& path) { return hasLzbenchHeader(startOf(path, 16 * KiB)); }

Run importLzbench(const std::filesystem::path& path) {
  const std::string text = readFile(path, 64 * MiB);
  const Catalog catalog = installedCodecs();
  try {
    return {
        rowsFromLzbench(text, catalog), {}, timeText(stampOf(path).value_or(FileStamp()).modifiedSeconds)};
  } catch (const Error& failure) {
    throw Error("{}: {}", path.string(), failure.what());
  }
}

}  // namespace

bool looksLikeRun(const std::filesystem::path& path) {
  const std::string extension = lowercase(path.extension().string());
  try {
    // A tool may have sorted the keys, which moves the kind far from the start.
    if (extension == ".json")
      return startOf(path, 16 * MiB).find(fmt::format("\"{}\"", runKind)) != std::string::npos;
    return (extension == ".csv" || extension == ".tsv" || extension == ".txt") && isFromLzbench(path);
  } catch (const Error&) {
    return false;  // Loading it as data names the cause.
  }
}

Run loadRun(const std::filesystem::path& path) {
  if (isFromLzbench(path)) return importLzbench(path);
  if (lowercase(path.extension().string()) == ".csv" && startOf(path, 1) != "{")
    throw Error("{} has no header of lzbench's CSV, in UTF-8; Packscope's own runs are saved as JSON",
                path.string());
  return readRunFile(path);
}

}  // namespace packscope
