#include "core/base/json.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/os/files.h"

namespace packscope {
namespace {

// The library's messages start with an identifier in brackets.
std::string_view reason(const Json::exception& failure) {
  const std::string_view message = failure.what();
  return message.substr(message.find("] ") + 2);
}

// Copying a value recurses, so unbounded nesting would overflow the stack.
bool limitDepth(int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
  if (depth > 32) throw Error("it is damaged: its values are nested too deeply");
  return true;
}

}  // namespace

void readVersionedJson(const std::filesystem::path& path, uint64_t mostBytes, int newestFormat,
                       const std::function<void(const Json&)>& read) {
  const std::string text = readFile(path, mostBytes);
  try {
    if (text.empty()) throw Error("the file is empty");
    const Json json = Json::parse(text, limitDepth, true, true);
    const uint64_t format = countAt(json, "format");
    if (format == 0) throw Error("it is damaged: there is no format 0");
    if (format > static_cast<uint64_t>(newestFormat)) {
      throw Error("it has format {}, from a newer version of Packscope; this version reads up to format {}",
                  format, newestFormat);
    }
    read(json);
  } catch (const Json::parse_error& failure) {
    throw Error("{}: it is cut short, damaged or not JSON: {}", path.string(), reason(failure));
  } catch (const Json::exception& failure) {
    throw Error("{}: it is damaged: {}", path.string(), reason(failure));
  } catch (const Error& failure) {
    throw Error("{}: {}", path.string(), failure.what());
  }
}

void checkCanBeOpened(std::string_view text, uint64_t mostBytes, std::string_view what) {
  if (text.size() > mostBytes) {
    throw Error("{} would take {}, and none above {} can be opened", what,
                formatBytes(static_cast<double>(text.size())), formatExactSize(mostBytes));
  }
}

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

double amountAt(const Json& object, const char* key) {
  const Json& value = object.at(key);
  if (!value.is_number() || value.get<double>() < 0)
    throw Error("it is damaged: {} must be a number of at least 0", key);
  return value.get<double>();
}

uint64_t countAt(const Json& object, const char* key) {
  const Json& value = object.at(key);
  if (!value.is_number_unsigned()) throw Error("it is damaged: {} must be a whole number of at least 0", key);
  return value.get<uint64_t>();
}

const Json& arrayAt(const Json& object, const char* key) {
  const Json& value = object.at(key);
  if (!value.is_array()) throw Error("it is damaged: {} must be a list", key);
  return value;
}

}  // namespace packscope
