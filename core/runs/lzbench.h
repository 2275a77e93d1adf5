#pragma once

#include <string_view>

#include "core/codecs/catalog.h"
#include "core/runs/run.h"

namespace packscope {

// Whether `start`, the first part of a file, has the header of lzbench's CSV.
bool hasLzbenchHeader(std::string_view start);

// What `lzbench -o4` printed, with speeds or, after -z, with times. A codec that `catalog` has too
// takes its marker from there. Throws an Error that names the line.
std::vector<Row> rowsFromLzbench(std::string_view text, const Catalog& catalog);

}  // namespace packscope
