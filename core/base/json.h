#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>

namespace packscope {

using Json = nlohmann::ordered_json;

// Parses a file whose "format" is from 1 to `newestFormat` and hands it to `read`. Whatever goes
// wrong in either becomes an Error that names the file and the cause.
void readVersionedJson(const std::filesystem::path& path, uint64_t mostBytes, int newestFormat,
                       const std::function<void(const Json&)>& read);

// Throws an Error that names `what` if readVersionedJson would refuse `text` for its size.
void checkCanBeOpened(std::string_view text, uint64_t mostBytes, std::string_view what);

// Bytes that are not UTF-8 become U+FFFD.
std::string toText(const Json& json, int indent = -1);

// A path is text or, if it is not UTF-8, a list of its bytes.
Json pathToJson(const std::filesystem::path& path);
std::filesystem::path pathFromJson(const Json& json);

// The member `key`, which must be a finite number of at least zero, and whole for a count.
double amountAt(const Json& object, const char* key);
uint64_t countAt(const Json& object, const char* key);

// The member `key`, which must be an array.
const Json& arrayAt(const Json& object, const char* key);

}  // namespace packscope
