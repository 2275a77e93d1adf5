#pragma once

#include <functional>

#include "core/base/json.h"

namespace packscope {

// Copying a value recurses, so unbounded nesting would overflow the stack.
bool nestsTooDeeply(std::string_view text);

// Parses a file whose "format" is from 1 to `newestFormat` and hands it to `read`. Whatever goes
// wrong in either becomes an Error that names the file and the cause.
void readVersionedJson(const std::filesystem::path& path, uint64_t mostBytes, int newestFormat,
                       const std::function<void(const Json&)>& read);

// Throws an Error that names `what` if readVersionedJson would refuse `text` for its size.
void checkCanBeOpened(std::string_view text, uint64_t mostBytes, std::string_view what);

}  // namespace packscope
