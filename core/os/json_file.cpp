#include "core/os/json_file.h"

#include "core/base/units.h"
#include "core/os/files.h"

namespace packscope {

// The parser's callback could tell too, but with one it takes quadratic time on a list of objects.
bool nestsTooDeeply(std::string_view text) {
  int depth = 0;
  for (size_t i = 0; i < text.size() && depth <= 32; ++i) {
    if (text[i] == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\';
    } else if (text[i] == '/') {
      const bool isBlock = text.substr(i).starts_with("/*");
      i = std::min(isBlock ? text.find("*/", i + 2) : text.find_first_of("\r\n", i), text.size()) + isBlock;
    } else {
      depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
    }
  }
  return depth > 32;
}

void readVersionedJson(const std::filesystem::path& path, uint64_t mostBytes, int newestFormat,
                       const std::function<void(const Json&)>& read) {
  const std::string text = readFile(path, mostBytes);
  try {
    if (text.empty()) throw Error("the file is empty");
    if (nestsTooDeeply(text)) throw Error("it is damaged: its values are nested too deeply");
    const Json json = Json::parse(text, nullptr, true, true);
    const uint64_t format = countAt(json, "format");
    if (format == 0) throw Error("it is damaged: there is no format 0");
    if (format > static_cast<uint64_t>(newestFormat)) {
      throw Error("it has format {}, from a newer version of Packscope; this version reads up to format {}",
                  format, newestFormat);
    }
    read(json);
  } catch (const Json::parse_error& failure) {
    throw Error("{}: it is cut short, damaged or not JSON: {}", path.string(), reasonOf(failure));
  } catch (const Json::exception& failure) {
    throw Error("{}: it is damaged: {}", path.string(), reasonOf(failure));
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

}  // namespace packscope
