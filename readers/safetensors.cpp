// A safetensors file, or the index of a model's shards, whose items are the files that it names.
#include <map>
#include <set>

#include "readers/support/json_header.h"
#include "readers/support/reader.h"
#include "readers/support/safetensors_header.h"

namespace packscope {
namespace {

struct Safetensors : Reader {
  using Reader::Reader;

  void list() override {
    // No text holds a zero byte, and every header's length does.
    const std::string start = source.file.text(0, 8);
    const bool isText = start.find('\0') == std::string::npos;
    isText&& start.find('{') != std::string::npos ? listShards() : listTensors(isText);
  }

  void listShards() {
    const JsonHeader index =
        parseJsonObject(source.file.wholeText("the index", largestSafetensorsHeader), "the index");
    const JsonHeader& shardByTensor = memberOf(index, "weight_map");
    if (!shardByTensor.is_object() || !std::ranges::all_of(shardByTensor, &JsonHeader::is_string))
      throw Error("the index has no weight_map of names");
    for (const std::string& shard : std::set<std::string>(shardByTensor.begin(), shardByTensor.end())) {
      ListedItem item;
      item.locator = shard;
      source.add(item);
    }
  }

  void listTensors(bool isText) {
    Cursor cursor(source.file);
    const auto headerBytes = cursor.number<uint64_t>();
    if (headerBytes > cursor.left()) {
      throw Error("its header claims to be {} bytes long, but the file has only {}, so it is {}",
                  formatCount(headerBytes), formatCount(source.file.size()),
                  isText ? "not a safetensors file" : "cut short");
    }
    if (headerBytes > largestSafetensorsHeader) throw Error("its header is longer than the limit of 100 MB");
    const std::string header(cursor.take(headerBytes));
    std::vector<ListedItem> tensors =
        tensorsIn(header, source.isStartOnly ? std::nullopt : std::optional(cursor.left()));
    for (ListedItem& tensor : tensors) {
      tensor.offset += cursor.position();
      source.add(std::move(tensor));
    }
  }
};

}  // namespace

PACKSCOPE_READER(Safetensors)

}  // namespace packscope
