#include "core/base/json.h"

#include <charconv>

#include "core/base/text.h"

namespace packscope {
Json pathToJson(const std::filesystem::path& path) {
  const std::string& bytes = path.native();
  return validUtf8(bytes) == bytes ? Json(bytes) : Json(std::vector<uint8_t>(bytes.begin(), bytes.end()));
}

std::filesystem::path pathFromJson(const Json& json) {
  if (!json.is_array()) return json.get<std::string>();
  const std::vector<uint8_t> bytes = json;
  return std::string(bytes.begin(), bytes.end());
}

std::string toText(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string_view reasonOf(const Json::exception& failure) {
  const std::string_view message = failure.what();
  return message.substr(message.find("] ") + 2);
}

const Json& memberAt(const Json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end()) throw Error("it is damaged: the key '{}' is missing", key);
  return *found;
}

double amountAt(const Json& object, const char* key) {
  const Json& value = memberAt(object, key);
  if (!value.is_number() || value.get<double>() < 0)
    throw Error("it is damaged: {} must be a number of at least 0", key);
  return value.get<double>();
}

uint64_t countAt(const Json& object, const char* key) {
  const Json& value = memberAt(object, key);
  if (!value.is_number_unsigned()) throw Error("it is damaged: {} must be a whole number of at least 0", key);
  return value.get<uint64_t>();
}

const Json& arrayAt(const Json& object, const char* key) {
  const Json& value = memberAt(object, key);
  if (!value.is_array()) throw Error("it is damaged: {} must be a list", key);
  return value;
}

std::string hashText(uint64_t hash) { return fmt::format("{:016x}", hash); }

uint64_t hashAt(const Json& json, const char* key) {
  const std::string text = textAt(json, key);
  const char* end = text.data() + text.size();
  uint64_t hash = 0;
  if (text.size() != 16 || std::from_chars(text.data(), end, hash, 16).ptr != end)
    throw Error("it is damaged: '{}' is not a hash", text);
  return hash;
}

}  // namespace packscope
