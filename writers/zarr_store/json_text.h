#pragma once

#include <map>

#include "readers/support/json_header.h"

// Changes JSON as text, so that all else stays as it is spelt: Python's NaN, long numbers, order and spaces.
namespace packscope::zarr {

using JsonMembers = std::map<std::string, std::string>;  // Each value is JSON.

// None unless it is an object.
JsonMembers membersOf(std::string_view object);

// Those that it lacks come last. What is no object counts as an empty one.
std::string withMembers(std::string_view object, const JsonMembers& changes);

// Zarr 2 reads nothing but ASCII.
inline std::string asciiJson(const JsonHeader& value) { return value.dump(-1, ' ', true); }

}  // namespace packscope::zarr
