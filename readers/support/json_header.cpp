#include "readers/support/json_header.h"

#include <algorithm>

#include "core/base/error.h"

namespace packscope {

JsonHeader parseJsonObject(std::string_view text, std::string_view what) {
  constexpr int deepest = 32;
  std::string strict;
  size_t copied = 0;
  // The parser's own callback could limit the depth, but takes quadratic time in the number of members.
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
    if (depth > deepest) throw Error("{} is nested too deeply", what);
    if (text[i] == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\';
    } else if (text[i] == 'N' || text[i] == 'I' || text.substr(i, 2) == "-I") {
      const size_t end = std::min(text.find_first_of(",]} \t\r\n", i), text.size());
      strict += fmt::format("{}\"{}\"", text.substr(copied, i - copied), text.substr(i, end - i));
      i = (copied = end) - 1;
    }
  }
  if (copied) text = strict += text.substr(copied);
  JsonHeader object = JsonHeader::parse(text, nullptr, false);
  if (!object.is_object()) throw Error("{} is cut short, damaged or not a JSON object", what);
  return object;
}

const JsonHeader& memberOf(const JsonHeader& object, const char* key) {
  static const JsonHeader null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

std::string textOf(const JsonHeader& object, const char* key) {
  const JsonHeader& text = memberOf(object, key);
  return text.is_string() ? text.get<std::string>() : "";
}

Dimensions countsAt(const JsonHeader& object, const char* key) {
  const JsonHeader& list = memberOf(object, key);
  if (!list.is_array() || !std::ranges::all_of(list, &JsonHeader::is_number_unsigned))
    throw Error("its {} must be a list of whole numbers from 0 to 2^64 - 1", key);
  return list.get<Dimensions>();
}

}  // namespace packscope
