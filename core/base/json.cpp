#include "core/base/json.h"

#include <charconv>

#include "core/base/text.h"

void nlohmann::adl_serializer<std::filesystem::path>::to_json(packscope::Json& json,
                                                              const std::filesystem::path& path) {
  const std::string& bytes = path.native();
  json = bytes;
  if (packscope::validUtf8(bytes) != bytes) json = std::vector<uint8_t>(bytes.begin(), bytes.end());
}

void nlohmann::adl_serializer<std::filesystem::path>::from_json(const packscope::Json& json,
                                                                std::filesystem::path& path) {
  if (!json.is_array()) return void(path = json.get<std::string>());
  const std::vector<uint8_t> bytes = json;
  path = std::string(bytes.begin(), bytes.end());
}

namespace packscope {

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

uint64_t parseHash(const std::string& text) {
  const char* end = text.data() + text.size();
  uint64_t hash = 0;
  if (text.size() != 16 || std::from_chars(text.data(), end, hash, 16).ptr != end)
    throw Error("it is damaged: '{}' is not a hash", text);
  return hash;
}

}  // namespace packscope
