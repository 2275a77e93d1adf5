#include "core/recording/empty_places.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/base/units.h"
#include "core/os/files.h"

namespace packscope {
namespace {

// Towards the start of the file.
bool moveBytesBack(std::fstream& file, uint64_t from, uint64_t to, uint64_t bytes) {
  std::vector<char> block(std::min<uint64_t>(bytes, MiB));
  for (uint64_t done = 0; done < bytes && file; done += block.size()) {
    const auto size = static_cast<std::streamsize>(std::min<uint64_t>(block.size(), bytes - done));
    file.seekg(static_cast<std::streamoff>(from + done)).read(block.data(), size);
    file.seekp(static_cast<std::streamoff>(to + done)).write(block.data(), size).flush();
  }
  return file.good();
}

}  // namespace

ClosedUp closeUpEmptyPlaces(const std::filesystem::path& folder, const recorder::Totals& written) {
  std::string rows = readFile(folder / "calls.csv", UINT64_MAX);
  rows.resize(std::min<uint64_t>(rows.size(), written.callsFileBytes));
  if (rows.find(recorder::emptyPlace) == std::string::npos) return {written};

  constexpr auto inPlace = std::ios::in | std::ios::out | std::ios::binary;
  std::fstream payload(folder / "payload.bin", inPlace);
  std::string kept = rows.substr(0, rows.find('\n') + 1);
  ClosedUp closed{{.lastEndNs = written.lastEndNs}};
  recorder::Totals& totals = closed.totals;
  uint64_t offset = 0;
  for (size_t start = kept.size(), end; (end = rows.find('\n', start)) != std::string::npos;
       start = end + 1) {
    const std::string_view row(&rows[start], end + 1 - start);
    uint64_t bytes = 0;
    std::from_chars(&row[row.rfind(',') + 1], &row.back(), bytes);
    const uint64_t from = std::exchange(offset, offset + bytes);
    if (row.find(recorder::emptyPlace) != std::string_view::npos) {
      ++closed.emptyPlaces;
      continue;
    }
    errno = 0;
    if (from != totals.payloadBytes && !moveBytesBack(payload, from, totals.payloadBytes, bytes)) {
      closed.error = errno ? errno : EIO;
      break;
    }
    kept += row;
    ++totals.calls;
    totals.copies += bytes != 0;
    totals.payloadBytes += bytes;
  }
  // Last, so that a trace whose payload is half moved does not open.
  if (!(std::fstream(folder / "calls.csv", inPlace) << kept).flush())
    throw Error("cannot write {}", (folder / "calls.csv").string());
  totals.callsFileBytes = kept.size();
  return closed;
}

}  // namespace packscope
