#include "core/datasets/description.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "core/base/text.h"

namespace packscope {
namespace {

std::string whatItIs(const Contents& contents) {
  std::string text = contents.format            ? contents.format->title
                     : contents.hasSeveralFiles ? "a folder of " + counted(contents.files, "file", "files")
                     : contents.received        ? "what came through a pipe"
                                                : "a file";
  if (contents.whole) return "A region of " + text;
  text[0] = static_cast<char>(std::toupper(text[0]));
  return text;
}

// "3 items (2 float32, 1 int8). The largest: ..."
std::string summaryOf(const std::vector<DatasetItem>& items) {
  std::map<std::string, size_t> counts;
  for (const Item& item : items) ++counts[item.type];
  std::vector<std::string> types;
  for (const auto& [type, count] : counts)
    types.push_back(formatCount(count) + ' ' + (type == "bytes" ? "untyped" : type));
  const Item& largest = *std::ranges::max_element(items, {}, &Item::bytes);
  return fmt::format("{} items ({}). The largest: '{}', {}, stored as {}.", formatCount(items.size()),
                     firstFew(types, ", ", 5), largest.name, largest.typeAndShape(), largest.storedAs);
}

}  // namespace

std::string describeItems(const Contents& contents, const Dataset& dataset) {
  std::string text = whatItIs(contents);
  const Item& first = dataset.items[0];
  if (contents.isOpened && dataset.items.size() > 1) {
    text += " with " + summaryOf(dataset.items);
  } else if (contents.isOpened) {
    text +=
        fmt::format("{}: {}, stored as {}.",
                    contents.uncropped().items.size() > 1 ? fmt::format(", and in it '{}'", first.name) : "",
                    first.typeAndShape(), first.storedAs);
  } else {
    if (!contents.options.type.empty()) text += fmt::format(", read as plain {}", contents.options.type);
    text += dataset.items.size() > 1 && dataset.cutting.isWhole() ? ", each compressed on its own." : ".";
  }
  if (contents.skippedLinks)
    text += fmt::format(" Left out: {} to folders or nothing, pipes or devices.",
                        counted(contents.skippedLinks, "link", "links"));
  return text;
}

}  // namespace packscope
