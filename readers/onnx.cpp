// ONNX: the initializers and constants of a model, in all its graphs. ONNX's own library would read the whole
// model into memory, so this walks the protocol buffer's fields and steps over the weights.
#include <array>
#include <map>

#include "readers/support/reader.h"

namespace packscope {
namespace {

enum Wire { Varint = 0, Fixed64 = 1, Sized = 2, Fixed32 = 5 };

struct Field {
  uint64_t number;
  uint64_t wire;
  uint64_t value;  // Of a varint.
  uint64_t end;

  bool isMessage(uint64_t wanted) const { return number == wanted && wire == Sized; }
};

// By TensorProto.DataType. The rest are floats of 8 bits and numbers of fewer.
constexpr std::array typeNames{untyped,  "float32", "uint8",     "int8",       "uint16",  "int16",
                               "int32",  "int64",   untyped,     "bool",       "float16", "float64",
                               "uint32", "uint64",  "complex64", "complex128", "bfloat16"};
constexpr uint64_t textType = 8;

struct TensorFields {
  std::string name;
  Dimensions dimensions;
  uint64_t type = 0;
  std::vector<std::pair<Field, uint64_t>> data;  // Each with its start.
  std::map<std::string, std::string> external;
};

class Onnx : public Reader {
 public:
  using Reader::Reader;

  void list() override {
    bool hasGraph = false;
    forEachField(source.file.size(), [&](const Field& field) {
      hasGraph |= field.isMessage(7);
      if (field.isMessage(7)) graph(field.end, 1);
      if (field.isMessage(25)) graph(field.end, 7);  // A function.
    });
    if (!hasGraph) throw Error("it is cut short or not an ONNX model: it has no graph");
  }

 private:
  static uint64_t varint(Cursor& cursor) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = cursor.number<uint8_t>();
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    throw Error("it is damaged: a number at byte {} has no end", formatCount(cursor.position()));
  }

  // `visit` finds the cursor at the field's bytes, and may read them.
  void forEachField(uint64_t end, const std::function<void(const Field&)>& visit) {
    constexpr size_t deepest = 100;
    if (++depth_ > deepest) throw Error("its graphs are nested too deeply");
    while (cursor_.position() < end) {
      const uint64_t tag = varint(cursor_);
      Field field{tag >> 3, tag & 7, 0, 0};
      if (field.wire == Varint || field.wire == Sized) field.value = varint(cursor_);
      const uint64_t bytes = field.wire == Sized     ? field.value
                             : field.wire == Fixed64 ? 8
                             : field.wire == Fixed32 ? 4
                                                     : 0;
      source.file.need(cursor_.position(), bytes);
      field.end = cursor_.position() + bytes;
      if (field.number == 0 || field.end > end || (field.wire > Sized && field.wire != Fixed32))
        throw Error("it is damaged at byte {}, or not an ONNX model", formatCount(cursor_.position()));
      visit(field);
      if (cursor_.position() > field.end) throw Error("it is damaged at byte {}", formatCount(field.end));
      cursor_.skip(field.end - cursor_.position());
    }
    --depth_;
  }

  std::string text(const Field& field) { return std::string(cursor_.take(std::min(field.value, 4 * KiB))); }

  void graph(uint64_t end, uint64_t nodeField) {
    forEachField(end, [&](const Field& field) {
      if (field.isMessage(nodeField)) node(field.end);
      if (nodeField == 1 && field.isMessage(5)) tensor(field.end, "");
      if (nodeField == 1 && field.isMessage(15)) sparseTensor(field.end, "");
    });
  }

  void node(uint64_t end) {
    std::string output;
    forEachField(end, [&](const Field& field) {
      if (field.isMessage(2) && output.empty()) output = text(field);
      if (!field.isMessage(5)) return;
      forEachField(field.end, [&](const Field& value) {
        if (value.isMessage(6) || value.isMessage(11)) graph(value.end, 1);
        if (value.isMessage(5)) tensor(value.end, output);
        if (value.isMessage(22)) sparseTensor(value.end, output);
      });
    });
  }

  void sparseTensor(uint64_t end, std::string name) {
    forEachField(end, [&](const Field& field) {
      if (field.isMessage(1)) name = tensor(field.end, name);
      if (field.isMessage(2)) tensor(field.end, name + "/indices");
    });
  }

  // Returns its name.
  std::string tensor(uint64_t end, const std::string& givenName) {
    TensorFields tensor{givenName, {}, 0, {}, {}};
    forEachField(end, [&](const Field& field) {
      if (field.number == 1 && field.wire == Varint) tensor.dimensions.push_back(field.value);
      while (field.isMessage(1) && cursor_.position() < field.end &&
             tensor.dimensions.size() <= mostDimensions)
        tensor.dimensions.push_back(varint(cursor_));
      if (field.number == 2) tensor.type = field.value;
      if (field.isMessage(8) && givenName.empty()) tensor.name = text(field);
      if (field.number >= 4 && field.number <= 11 && field.number != 8)
        tensor.data.emplace_back(field, cursor_.position());
      if (!field.isMessage(13)) return;
      std::string key;
      forEachField(field.end, [&](const Field& half) {
        if (half.isMessage(1)) key = text(half);
        if (half.isMessage(2)) tensor.external[key] = text(half);
      });
    });
    source.add(about("tensor", tensor.name, [&] { return itemOf(tensor); }));
    return tensor.name;
  }

  ListedItem itemOf(TensorFields& tensor) {
    ListedItem item = ListedItem::array(
        tensor.name, tensor.type < typeNames.size() ? typeNames[tensor.type] : untyped, tensor.dimensions);
    if (item.type == untyped && tensor.type != textType)
      item.storedAs = fmt::format("ONNX type {}", tensor.type);
    const uint64_t expected = item.bytes;
    if (tensor.external.contains("location")) {
      const auto count = [&](const char* key, uint64_t otherwise) {
        const auto value =
            tensor.external.contains(key) ? parseNumber<uint64_t>(tensor.external[key]) : otherwise;
        if (!value) throw Error("the {} of its external data is not a number", key);
        return *value;
      };
      if ((item.locator = tensor.external["location"]).empty()) throw Error("its external data has no file");
      item.offset = count("offset", 0);
      item.bytes = item.storedBytes = count("length", expected);
    } else {
      gather(tensor, item);
    }
    if (item.elementBytes && item.bytes != expected) {
      throw Error("its type and shape ({}) need {} bytes, but it has {}", item.typeAndShape(),
                  formatCount(expected), formatCount(item.bytes));
    }
    return item;
  }

  // Raw data and packed floats lie as they are. Integers may be varints, and any list may come in pieces.
  void gather(const TensorFields& tensor, ListedItem& item) {
    const auto isVarints = [](const Field& field) {
      return field.number == 5 || field.number == 7 || field.number == 11;
    };
    item.bytes = item.storedBytes = 0;
    std::string values;
    const auto flush = [&] { source.spool(item, asBytes(std::exchange(values, {}))); };
    const auto append = [&](uint64_t value) {
      values.append(reinterpret_cast<const char*>(&value),
                    std::min<uint64_t>(item.gridUnitBytes(), sizeof value));
      if (values.size() > MiB) flush();
    };
    Cursor cursor(source.file);
    for (const auto& [field, start] : tensor.data) {
      item.storedBytes += std::max<uint64_t>(field.end - start, 1);
      if (tensor.data.size() == 1 && !isVarints(field)) {
        item.offset = start;
        item.bytes = field.end - start;
        return;
      }
      cursor.skip(start - cursor.position());
      if (field.wire == Varint) append(field.value);
      if (isVarints(field)) item.storedAs = "varints";
      while (isVarints(field) && cursor.position() < field.end) append(varint(cursor));
      if (cursor.position() > field.end) throw Error("its list of numbers is damaged");
      values += cursor.take(field.end - cursor.position());
    }
    if (!values.empty()) flush();
  }

  Cursor cursor_{source.file};
  size_t depth_ = 0;
};

}  // namespace

PACKSCOPE_READER(Onnx)

}  // namespace packscope
