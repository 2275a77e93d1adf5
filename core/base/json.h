#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/base/error.h"
#include "core/base/units.h"

// NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE for our Json, which before its release 3.12 it does not serve. It is for
// messages between parts of one version; what is stored has a list as in json_fields.h.
#define PACKSCOPE_JSON_MEMBERS(Type, ...)                                      \
  inline void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }                                                                            \
  inline void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) {  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
  }

namespace packscope {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 become U+FFFD.
std::string toText(const Json& json, int indent = -1);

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
uint64_t parseHash(const std::string& text);

}  // namespace packscope

// A path is text or, if it is not UTF-8, a list of its bytes.
template <>
struct nlohmann::adl_serializer<std::filesystem::path> {
  static void to_json(packscope::Json& json, const std::filesystem::path& path);
  static void from_json(const packscope::Json& json, std::filesystem::path& path);
};

template <>
struct nlohmann::adl_serializer<packscope::Seconds> {
  static void to_json(packscope::Json& json, packscope::Seconds time) { json = time.count(); }
  static void from_json(const packscope::Json& json, packscope::Seconds& time) {
    time = packscope::Seconds(std::max(json.get<double>(), 0.0));
  }
};
