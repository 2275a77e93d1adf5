// PyTorch's files: the folder inside a zip, TorchScript's too, or a legacy file. Each storage is an item,
// with the name and shape of a tensor that lies in it. A distributed checkpoint's index lists such zips.
#include <map>
#include <numeric>
#include <unordered_set>

#include "readers/support/pickle.h"
#include "readers/support/reader.h"

namespace packscope {
namespace {

using Value = Pickle::Value;
using Kind = Value::Kind;

std::string lastPartOf(const std::string& name) { return name.substr(name.rfind('.') + 1); }

std::string typeOfStorage(const std::string& name) {
  static const std::map<std::string, std::string> types{{"Float", "float32"},
                                                        {"Double", "float64"},
                                                        {"Half", "float16"},
                                                        {"BFloat16", "bfloat16"},
                                                        {"Long", "int64"},
                                                        {"Int", "int32"},
                                                        {"Short", "int16"},
                                                        {"Char", "int8"},
                                                        {"Byte", "uint8"},
                                                        {"Bool", "bool"},
                                                        {"ComplexFloat", "complex64"},
                                                        {"ComplexDouble", "complex128"},
                                                        {"QInt8", "int8"},
                                                        {"QUInt8", "uint8"},
                                                        {"QInt32", "int32"}};
  const auto found = types.find(name.substr(0, name.find("Storage")));
  return found == types.end() ? untyped : found->second;
}

Dimensions countsIn(const Value& tuple) {
  Dimensions counts;
  for (size_t i = 0; i < std::min(tuple.parts.size(), mostDimensions + 1); ++i)
    counts.push_back(tuple[i].integer);
  return counts;
}

// A view's dimensions in the order in which they lie, if it leaves no gaps.
std::optional<Dimensions> denseOrder(const Dimensions& sizes, const Dimensions& strides) {
  if (sizes.size() != strides.size()) return std::nullopt;
  std::vector<std::pair<uint64_t, uint64_t>> byStride;
  for (size_t i = sizes.size(); i-- > 0;) {
    // The stride of a dimension of 1 means nothing, so it stays beside its neighbour.
    byStride.emplace_back(sizes[i] != 1      ? strides[i]
                          : byStride.empty() ? 0
                                             : byStride.back().first,
                          sizes[i]);
  }
  std::ranges::stable_sort(byStride, {}, &std::pair<uint64_t, uint64_t>::first);
  Dimensions order;
  uint64_t expected = 1;
  for (const auto& [stride, size] : byStride) {
    if (size != 1 && stride != expected) return std::nullopt;
    expected *= size;
    order.insert(order.begin(), size);
  }
  return order;
}

// The storages of one pickle, each with its key as the locator.
class Storages {
 public:
  explicit Storages(const Pickle& pickle) {
    for (const Value& value : pickle.values()) {
      const Value& identifier = value[0];
      if (value.kind != Kind::Persistent || identifier[0].text != "storage") continue;
      const std::string& key = identifier[2].text;
      if (!indexByKey.try_emplace(key, items.size()).second) continue;
      const std::string type = typeOfStorage(lastPartOf(identifier[1].text));
      items.push_back(
          ListedItem::array("", type, {static_cast<uint64_t>(identifier[4].integer)}, type == untyped));
      items.back().locator = key;
    }
    search(pickle.root(), "", 0);
  }

  std::vector<ListedItem> items;
  std::map<std::string, size_t> indexByKey;

 private:
  void search(const Value& value, const std::string& path, size_t depth) {
    constexpr size_t deepest = 200;
    if (depth > deepest || (value.parts.empty() && value.members.empty()) || !seen_.insert(&value).second)
      return;
    const auto below = [&](const std::string& key) {
      if (key == "_modules" || key == "_parameters" || key == "_buffers" || path.size() > 1000) return path;
      return path.empty() ? key : path + '.' + key;
    };
    if (value.kind == Kind::Call && value[1][0].kind == Kind::Persistent) describe(value[1], path);
    for (size_t i = 0; i < value.parts.size(); ++i) {
      if (value.kind != Kind::Call || i != 1) {
        search(value[i], value.kind == Kind::List ? below(std::to_string(i)) : path, depth + 1);
      } else if (seen_.insert(&value[1]).second) {
        for (const Value* argument : value[1].parts) search(*argument, path, depth + 1);
      }
    }
    for (const auto& [key, member] : value.members)
      search(*member, below(key->kind == Kind::Integer ? std::to_string(key->integer) : key->text),
             depth + 1);
  }

  // `arguments` rebuild a tensor: its storage, offset, sizes and strides and, for newer types, the seventh.
  void describe(const Value& arguments, const std::string& name) {
    const auto found = indexByKey.find(arguments[0][0][2].text);
    if (found == indexByKey.end() || shaped_.contains(found->second)) return;
    ListedItem& item = items[found->second];
    if (item.name.empty()) item.name = name;
    if (const std::string type = lastPartOf(arguments[6].text); item.type == untyped && !type.empty()) {
      const size_t bytes = bytesOfType(type);
      if (bytes == 0 || item.bytes % bytes) {
        item.storedAs = type;
      } else {
        item.type = type;
        item.dimensions = {item.bytes / (item.elementBytes = bytes)};
      }
    }
    const Dimensions sizes = countsIn(arguments[2]);
    const std::optional<Dimensions> order = denseOrder(sizes, countsIn(arguments[3]));
    if (!order || arguments[1].integer != 0 || arrayBytes(sizes, item.elementBytes) != item.bytes) return;
    shaped_.insert(found->second);
    item.name = name;
    const Dimensions strides = countsIn(arguments[3]);
    item.isFortranOrder = sizes.size() > 1 && strides.front() == 1 && strides.back() > 1 &&
                          sizes.front() > 1 &&
                          std::ranges::equal(sizes, Dimensions(order->rbegin(), order->rend()));
    item.dimensions = item.isFortranOrder ? sizes : *order;
  }

  std::unordered_set<const Value*> seen_;
  std::unordered_set<size_t> shaped_;
};

// Of an object whose state is a dictionary.
const Value& fieldOf(const Value& object, std::string_view name) {
  for (const auto& [key, member] : object[2].members) {
    if (key->text == name) return *member;
  }
  return object[SIZE_MAX];
}

struct PyTorch : Reader {
  using Reader::Reader;

  void list() override {
    if (source.folder.empty()) return listPickles();
    const std::optional<FileView> order = source.open("byteorder");
    const bool isBigEndian = order && order->wholeText("its byteorder", KiB) == "big";
    for (const std::string part : {"data", "constants"}) {
      const std::optional<FileView> file = source.open(part + ".pkl");
      if (!file) continue;
      Cursor cursor(*file);
      Storages storages{Pickle(cursor)};
      for (ListedItem& item : storages.items) {
        item.locator = part + '/' + item.locator;
        if (part == "constants") item.name.insert(0, "constants.");
        if (isBigEndian) item.setBigEndian();
        source.add(std::move(item));
      }
    }
  }

  // The parts of a tensor that several ranks hold are named by where they start in it.
  void listCheckpoint(const Value& places) {
    std::map<std::string, size_t> parts;
    for (const auto& [index, place] : places.members) ++parts[fieldOf(*index, "fqn").text];
    for (const auto& [index, place] : places.members) {
      std::string name = fieldOf(*index, "fqn").text;
      if (parts[name] > 1) name += '/' + shapeText(countsIn(fieldOf(*index, "offset")[1][0]), "_");
      ListedItem part =
          ListedItem::bytesAt(name, fieldOf(*place, "offset").integer, fieldOf(*place, "length").integer);
      part.locator = fieldOf(*place, "relative_path").text;
      source.add(std::move(part));
    }
  }

  // A legacy file has three about the format, the object, the storages' keys, and then each storage behind
  // its length.
  void listPickles() {
    Cursor cursor(source.file);
    if (const Pickle first(cursor); first.root().kind == Kind::Call)
      return listCheckpoint(fieldOf(first.root(), "storage_data"));
    for (int i = 0; i < 2; ++i) const Pickle skipped(cursor);
    const Storages storages{Pickle(cursor)};
    const Pickle keys(cursor);
    for (const Value* key : keys.root().parts) {
      const auto found = storages.indexByKey.find(key->text);
      if (found == storages.indexByKey.end())
        throw Error("it is damaged: nothing describes the storage '{}'", key->text);
      ListedItem item = storages.items[found->second];
      const auto elements = cursor.number<uint64_t>();
      if (elements != item.bytes / item.elementBytes && elements != item.bytes)
        throw Error("it is damaged: the tensor '{}' has two different sizes", item.name);
      item.locator.clear();
      item.offset = cursor.position();
      cursor.skip(item.bytes);
      source.add(std::move(item));
    }
  }
};

}  // namespace

PACKSCOPE_READER(PyTorch)

}  // namespace packscope
