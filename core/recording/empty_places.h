#pragma once

#include <filesystem>

#include "recorder/ledger.h"

namespace packscope {

struct ClosedUp {
  recorder::Totals totals{};  // Of what stays. The caller trims the files to them.
  uint64_t emptyPlaces = 0;
  int error = 0;  // If bytes could not be moved, the trace ends before their call.
};

// Takes the copies whose bytes never came out of a trace. It works in place, as the disk may be full.
ClosedUp closeUpEmptyPlaces(const std::filesystem::path& folder, const recorder::Totals& written);

}  // namespace packscope
