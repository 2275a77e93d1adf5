#include "writers/zarr_store/json_text.h"

#include "core/base/text.h"

namespace packscope::zarr {
namespace {

struct MemberInText {
  std::string key;
  std::string_view value;
};

std::vector<MemberInText> membersIn(std::string_view text) {
  std::vector<MemberInText> members;
  const size_t start = text.find_first_of("{[\"");
  if (start == text.npos || text[start] != '{') return members;
  size_t from = start + 1;
  std::optional<std::string> key;
  for (size_t i = from, depth = 1; i < text.size() && depth > 0; ++i) {
    const char letter = text[i];
    if (letter == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\';
    } else if (depth == 1 && (letter == ':' || letter == ',' || letter == '}')) {
      const std::string_view part = trimmed(text.substr(from, i - from));
      if (key) members.push_back({*key, part});
      key = letter == ':' ? std::optional(JsonHeader::parse(part).get<std::string>()) : std::nullopt;
      from = i + 1;
    }
    depth += (letter == '{' || letter == '[') - (letter == '}' || letter == ']');
  }
  return members;
}

}  // namespace

JsonMembers membersOf(std::string_view object) {
  JsonMembers members;
  for (const auto& [key, value] : membersIn(object)) members[key] = value;
  return members;
}

std::string withMembers(std::string_view object, const JsonMembers& changes) {
  const std::vector<MemberInText> members = membersIn(object);
  std::string text = members.empty() ? "{" : "";
  std::string_view rest = members.empty() ? "}" : object;
  JsonMembers lacking = changes;
  for (const auto& [key, value] : members) {
    text.append(rest.data(), value.data()).append(changes.contains(key) ? changes.at(key) : value);
    rest.remove_prefix(value.data() + value.size() - rest.data());
    lacking.erase(key);
  }
  for (const auto& [key, value] : lacking) text += (text == "{" ? "" : ", ") + asciiJson(key) + ": " + value;
  return text.append(rest);
}

}  // namespace packscope::zarr
