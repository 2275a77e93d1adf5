#include "tests/support/contents_test.h"

class Gguf : public ContentsTest {
 protected:
  static std::string text(const std::string& words) { return lengthField(words.size(), 8) + words; }

  static std::string tensor(const std::string& name, const std::vector<uint64_t>& sides, uint32_t type,
                            uint64_t offset) {
    return text(name) + lengthField(sides.size(), 4) + packed(sides) + lengthField(type, 4) +
           lengthField(offset, 8);
  }

  void write(uint64_t count, const std::string& tensors, const std::string& data) const {
    std::string header = "GGUF" + lengthField(3, 4) + lengthField(count, 8) + lengthField(2, 8) +
                         text("tokens") + lengthField(9, 4) + lengthField(8, 4) + lengthField(2, 8) +
                         text("a") + text("bc") + text("general.alignment") + lengthField(4, 4) +
                         lengthField(64, 4) + tensors;
    header.resize((header.size() + 63) / 64 * 64);
    scratch.write("m", header + data);
  }
};

TEST_F(Gguf, QuantisedTensorsAreBytesAndShapesRunAsInNumPy) {
  const std::string data = noise(64 + 128 + 50);
  write(3, tensor("norm", {3, 2}, 0, 0) + tensor("q", {32, 2}, 8, 64) + tensor("new", {7}, 999, 192), data);
  EXPECT_THAT(itemsOf("m"), ElementsAre("norm float32 2x3", "q bytes 2x32", "new bytes 7"));
  EXPECT_EQ(list("m")->items[1].storedAs, "Q8_0");
  EXPECT_EQ(valuesOf("m"), data.substr(0, 24) + data.substr(64, 68) + data.substr(192));
}

TEST_F(Gguf, RefusesWhatLiesAboutItsSizes) {
  write(1, tensor("a", {1000}, 0, 0), noise(3999));
  EXPECT_REFUSED(list("m"), "cut short: 'a' needs 4,000 bytes");
  write(2, tensor("a", {1000}, 0, 0) + tensor("b", {1000}, 0, 0), noise(4000));
  EXPECT_REFUSED(list("m"), "overlap");
  write(uint64_t{1} << 60, "", "");
  EXPECT_REFUSED(list("m"), "tensors, more than fit");
  write(0, "", "");
  EXPECT_REFUSED(open("m"), "holds no array");
}
