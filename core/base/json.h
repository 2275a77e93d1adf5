#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/base/error.h"

namespace packscope {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 become U+FFFD.
std::string toText(const Json& json, int indent = -1);

// A path is text or, if it is not UTF-8, a list of its bytes.
Json pathToJson(const std::filesystem::path& path);
std::filesystem::path pathFromJson(const Json& json);

// What is wrong, without the library's identifier.
std::string_view reasonOf(const Json::exception& failure);

// The member `key`. These throw an Error that names it.
const Json& memberAt(const Json& object, const char* key);

template <class Value>
Value valueAt(const Json& object, const char* key) try {
  return memberAt(object, key).get<Value>();
} catch (const Json::type_error& wrong) {
  throw Error("it is damaged: for {}, the {}", key, reasonOf(wrong));
}

inline std::string textAt(const Json& object, const char* key) { return valueAt<std::string>(object, key); }

// The member `key`, which must be a finite number of at least zero, and whole for a count.
double amountAt(const Json& object, const char* key);
inline double amountOrZeroAt(const Json& object, const char* key) {
  return object.contains(key) ? amountAt(object, key) : 0;
}
uint64_t countAt(const Json& object, const char* key);

// The member `key`, which must be an array.
const Json& arrayAt(const Json& object, const char* key);

std::string hashText(uint64_t hash);
uint64_t hashAt(const Json& json, const char* key = "xxh3");

}  // namespace packscope
