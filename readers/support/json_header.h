#pragma once

#include <nlohmann/json.hpp>

#include "core/items/box.h"

namespace packscope {

// Unlike Json, it does not search all the keys for each new one.
using JsonHeader = nlohmann::json;

// Takes Python's NaN and Infinity as strings. Throws an Error that speaks of `what`.
JsonHeader parseJsonObject(std::string_view text, std::string_view what);

// Null if there is no such member.
const JsonHeader& memberOf(const JsonHeader& object, const char* key);
// Empty if there is no such text.
std::string textOf(const JsonHeader& object, const char* key);
// Throws an Error that names the key.
Dimensions countsAt(const JsonHeader& object, const char* key);

}  // namespace packscope
