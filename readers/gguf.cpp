// GGUF, versions 2 and 3. Quantised tensors are bytes.
#include <array>
#include <map>
#include <set>

#include "readers/support/reader.h"

namespace packscope {
namespace {

// A block of so many weights takes so many bytes.
struct Encoding {
  const char* name;
  uint64_t weights;
  uint64_t bytes;
};

const std::map<uint32_t, Encoding> encodings{
    {0, {"float32", 1, 4}},     {1, {"float16", 1, 2}},     {2, {"Q4_0", 32, 18}},
    {3, {"Q4_1", 32, 20}},      {6, {"Q5_0", 32, 22}},      {7, {"Q5_1", 32, 24}},
    {8, {"Q8_0", 32, 34}},      {10, {"Q2_K", 256, 84}},    {11, {"Q3_K", 256, 110}},
    {12, {"Q4_K", 256, 144}},   {13, {"Q5_K", 256, 176}},   {14, {"Q6_K", 256, 210}},
    {15, {"Q8_K", 256, 292}},   {16, {"IQ2_XXS", 256, 66}}, {17, {"IQ2_XS", 256, 74}},
    {18, {"IQ3_XXS", 256, 98}}, {19, {"IQ1_S", 256, 50}},   {20, {"IQ4_NL", 32, 18}},
    {21, {"IQ3_S", 256, 110}},  {22, {"IQ2_S", 256, 82}},   {23, {"IQ4_XS", 256, 136}},
    {24, {"int8", 1, 1}},       {25, {"int16", 1, 2}},      {26, {"int32", 1, 4}},
    {27, {"int64", 1, 8}},      {28, {"float64", 1, 8}},    {29, {"IQ1_M", 256, 56}},
    {30, {"bfloat16", 1, 2}},   {34, {"TQ1_0", 256, 54}},   {35, {"TQ2_0", 256, 66}},
    {39, {"MXFP4", 32, 17}}};

class Gguf : public Reader {
 public:
  using Reader::Reader;

  void list() override {
    cursor_.skip(4);
    const auto version = cursor_.number<uint32_t>();
    isBigEndian_ = version >> 16 != 0;
    if (const uint32_t number = isBigEndian_ ? version >> 24 : version; number != 2 && number != 3)
      throw Error("it has GGUF version {}; Packscope reads 2 and 3", number);
    const uint64_t tensors = count("tensors");
    uint64_t alignment = 32;
    for (uint64_t keys = count("keys"); keys > 0; --keys) {
      const bool isAlignment = text() == "general.alignment";
      const auto type = number<uint32_t>();
      if (isAlignment && type == 4) {
        alignment = number<uint32_t>();
      } else {
        skipValues(type, 1, 0);
      }
    }
    if (alignment == 0) throw Error("it is damaged: its alignment is 0");
    for (uint64_t i = 0; i < tensors; ++i) {
      const std::string name = text();
      source.add(about("tensor", name, [&] { return tensor(name); }));
    }
    place((cursor_.position() + alignment - 1) / alignment * alignment);
  }

 private:
  template <class Number>
  Number number() {
    auto value = cursor_.number<Number>();
    if (isBigEndian_) swapWords({reinterpret_cast<uint8_t*>(&value), sizeof value}, sizeof value);
    return value;
  }

  uint64_t count(const char* what) {
    const auto claimed = number<uint64_t>();
    if (claimed > cursor_.left())
      throw Error("it is cut short or damaged: it claims {} {}, more than fit", formatCount(claimed), what);
    return claimed;
  }

  std::string text() {
    constexpr uint64_t longestName = 65535;
    const uint64_t bytes = count("bytes in a name");
    if (bytes > longestName) throw Error("it is damaged: a name has {} bytes", formatCount(bytes));
    return std::string(cursor_.take(bytes));
  }

  void skipValues(uint32_t type, uint64_t values, size_t depth) {
    constexpr std::array<uint64_t, 13> sizes{1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};
    constexpr uint32_t textType = 8;
    if (type >= sizes.size()) throw Error("it is damaged: {} is not a type of metadata", type);
    if (depth > deepestNesting) throw Error("its metadata is nested too deeply");
    if (sizes[type]) return cursor_.skip(values * sizes[type]);
    for (; values > 0; --values) {
      if (type == textType) {
        cursor_.skip(count("bytes in a text"));
      } else {
        const auto inner = number<uint32_t>();
        skipValues(inner, count("values in a list"), depth + 1);
      }
    }
  }

  ListedItem tensor(const std::string& name) {
    const auto rank = number<uint32_t>();
    if (rank > mostDimensions) throw Error("it claims {} dimensions", formatCount(rank));
    Dimensions dimensions(rank);
    for (size_t i = rank; i-- > 0;) dimensions[i] = number<uint64_t>();
    const auto type = number<uint32_t>();
    const auto known = encodings.find(type);
    const bool isPlain = known != encodings.end() && known->second.weights == 1;
    ListedItem item = ListedItem::array(name, isPlain ? known->second.name : untyped, dimensions);
    item.offset = number<uint64_t>();
    if (known == encodings.end()) {
      item.storedAs = fmt::format("GGML type {}", type);
      unsized_.push_back(source.listing.items.size());
    } else if (!isPlain) {
      item.storedAs = known->second.name;
      item.bytes = item.storedBytes =
          arrayBytes({arrayBytes(dimensions, 1) / known->second.weights}, known->second.bytes);
    } else if (isBigEndian_) {
      item.setBigEndian();
    }
    return item;
  }

  // A tensor of a type that is newer than this table reaches to the next one.
  void place(uint64_t dataStart) {
    std::vector<ListedItem>& items = source.listing.items;
    std::set<uint64_t> starts{source.file.size()};
    for (ListedItem& item : items) {
      source.file.need(dataStart, item.offset);
      starts.insert(item.offset += dataStart);
    }
    for (const size_t i : unsized_) {
      if (const auto next = starts.upper_bound(items[i].offset); next != starts.end())
        items[i].bytes = items[i].storedBytes = *next - items[i].offset;
    }
  }

  Cursor cursor_{source.file};
  bool isBigEndian_ = false;
  std::vector<size_t> unsized_;
};

}  // namespace

PACKSCOPE_READER(Gguf)

}  // namespace packscope
