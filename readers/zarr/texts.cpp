#include "readers/zarr/texts.h"

#include "readers/support/reader.h"

namespace packscope::zarr {
namespace {

// How many there are, and then each behind its length.
std::vector<std::string> textsBehindLengths(std::string_view chunk) {
  const auto take = [&](size_t bytes) {
    if (bytes > chunk.size()) throw Error("it is cut short or damaged: its texts end too soon");
    return std::exchange(chunk, chunk.substr(bytes)).substr(0, bytes);
  };
  const auto takeNumber = [&] {
    uint32_t number = 0;
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    return number;
  };
  std::vector<std::string> texts;
  for (uint32_t left = takeNumber(); left > 0; --left) texts.emplace_back(take(takeNumber()));
  return texts;
}

// An object that is no text counts as its JSON.
void addTexts(const JsonHeader& value, size_t depth, std::vector<std::string>& texts) {
  if (depth > 0) {
    for (const JsonHeader& part : value) addTexts(part, depth - 1, texts);
  } else {
    texts.push_back(value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump());
  }
}

// Nested lists, with the type and the shape at the end of the outermost.
std::vector<std::string> textsInJson(std::string_view chunk) {
  JsonHeader list = memberOf(parseJsonObject(fmt::format(R"({{"":{}}})", chunk), "it"), "");
  if (!list.is_array() || list.size() < 2) throw Error("it is damaged: it is not a list of objects");
  const size_t rank = std::max<size_t>(list.back().size(), 1);
  list.erase(list.end() - 2, list.end());
  std::vector<std::string> texts;
  addTexts(list, std::min(rank, mostDimensions), texts);
  return texts;
}

}  // namespace

bool isTextCodec(const std::string& name) { return name.starts_with("vlen-") || name == "json2"; }

std::vector<std::string> textsIn(const std::string& codec, std::string_view chunk, uint64_t count) {
  std::vector<std::string> texts = codec == "json2" ? textsInJson(chunk) : textsBehindLengths(chunk);
  if (texts.size() != count)
    throw Error("it is damaged: it holds {} texts, not {}", formatCount(texts.size()), formatCount(count));
  return texts;
}

}  // namespace packscope::zarr
