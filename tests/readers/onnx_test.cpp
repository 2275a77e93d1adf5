#include "tests/support/contents_test.h"

class Onnx : public ContentsTest {
 protected:
  static std::string varint(uint64_t value) {
    std::string bytes;
    for (; value > 127; value >>= 7) bytes += static_cast<char>(value | 128);
    return bytes + static_cast<char>(value);
  }
  static std::string field(uint64_t number, uint64_t value) { return varint(number << 3) + varint(value); }
  static std::string field(uint64_t number, const std::string& bytes) {
    return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
  }

  static std::string external(const std::string& location) {
    return field(5, field(1, 2) + field(2, 5) + field(8, "far") +
                        field(13, field(1, "location") + field(2, location)) +
                        field(13, field(1, "offset") + field(2, "2")));
  }
  void write(const std::string& graph) const {
    scratch.write("model/m", field(1, 8) + field(2, "test") + field(3, "1") + field(7, graph));
  }
};

TEST_F(Onnx, FindsInitializersAndConstantsInEveryGraphAndEncoding) {
  const std::string raw =
      field(1, 2) + field(1, 3) + field(2, 1) + field(8, "w") + field(9, counting<float>(6));
  const std::string varints =
      field(1, 2) + field(2, 7) + field(7, varint(300) + varint(static_cast<uint64_t>(-1)));
  const std::string constant =
      field(2, "c") + field(4, "Constant") + field(5, field(1, "value") + field(5, varints));
  write(field(1, field(4, "If") + field(5, field(6, field(1, constant)))) + field(5, raw));
  EXPECT_THAT(itemsOf("model/m"), ElementsAre("c int64 2", "w float32 2x3"));
  EXPECT_EQ(valuesOf("model/m"), packed<int64_t>({300, -1}) + counting<float>(6));
  expectRefusedIfCut("model/m", 1);
  write(field(5, field(1, 7) + field(2, 1) + field(8, "w") + field(9, "abcd")));
  EXPECT_REFUSED(list("model/m"), "the tensor 'w': its type and shape (float32, 7) need 28 bytes");
}

TEST_F(Onnx, ExternalDataIsReadOnlyFromItsOwnFolder) {
  scratch.write("model/data", "..abcd");
  write(external("./data"));
  EXPECT_EQ(valuesOf("model/m"), "abcd");
  EXPECT_THAT(itemsOf("model"), ElementsAre("m/far int16 2"));
  for (const std::string& outside : {std::string("../text"), scratch.path("text")}) {
    write(external(outside));
    EXPECT_REFUSED(list("model/m"), "outside its folder");
  }
}
