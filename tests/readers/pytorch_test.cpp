#include "tests/support/contents_test.h"

class PyTorch : public ContentsTest {
 protected:
  static std::string text(const std::string& words) { return 'X' + lengthField(words.size(), 4) + words; }

  static std::string tuple(const std::vector<char>& counts) {
    std::string steps = "(";
    for (const char count : counts) steps += {'K', count};
    return steps + 't';
  }

  // A member of a dictionary, as torch.save pickles it.
  static std::string tensor(const std::string& name, const std::string& kind, const std::string& key,
                            char elements, const std::vector<char>& sizes, const std::vector<char>& strides) {
    return text(name) + "ctorch._utils\n_rebuild_tensor_v2\n((" + text("storage") + "ctorch\n" + kind +
           "Storage\n" + text(key) + text("cpu") + 'K' + elements + "tQK" + '\0' + tuple(sizes) +
           tuple(strides) + "\x89}tR";
  }

  std::string model() const {
    return "\x80\x02}(" + text("net") + "}(" + tensor("part", "Float", "0", 6, {2}, {1}) +
           tensor("w", "Float", "0", 6, {2, 3}, {3, 1}) + 'u' +
           tensor("turned", "BFloat16", "1", 6, {3, 2}, {1, 3}) + text("evil") + "cos\nsystem\n(" +
           text("touch " + scratch.path("ran")) + "tRu.";
  }
};

TEST_F(PyTorch, EachStorageIsOneItemAndNothingIsCalled) {
  scratch.write("m/data.pkl", model());
  scratch.write("m/version", "3\n");
  scratch.write("m/data/0", noise(24));
  scratch.write("m/data/1", noise(12, 2));
  EXPECT_THAT(itemsOf("m"), ElementsAre("net.w float32 2x3", "turned bfloat16 3x2"));
  EXPECT_THAT(shapesOf(open("m")), ElementsAre("24 float32 1 3", "12 bfloat16 1 3"));
  EXPECT_EQ(valuesOf("m"), noise(24) + noise(12, 2));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("ran")));
  scratch.write("m/data/1", noise(11));
  EXPECT_REFUSED(list("m"), "cut short: 'turned' needs 12 bytes");
}

TEST_F(PyTorch, ADistributedCheckpointsIndexNamesItsTensors) {
  const auto object = [](const std::string& fields) {
    return "ctorch.distributed.checkpoint.metadata\nMetadata\n)\x81}(" + fields + "ub";
  };
  const std::string values = npy("'<f4'", "(2,)", noise(8));
  const auto number = [](size_t value) { return 'J' + lengthField(value, 4); };
  const auto entry = [&](const char* name, char row, size_t place) {
    return object(text("fqn") + text(name) + text("offset") + "ctorch\nSize\n" + tuple({row, 0}) + "\x85R") +
           object(text("relative_path") + text("a.distcp") + text("offset") + number(place * values.size()) +
                  text("length") + number(values.size()));
  };
  scratch.write("c/.metadata", "\x80\x02" +
                                   object(text("storage_data") + "}(" + entry("bias", 0, 2) +
                                          entry("w", 0, 0) + entry("w", 4, 1) + 'u') +
                                   '.');
  scratch.write("c/a.distcp", values + values + npy("'<i4'", "(2,)", noise(8, 2)));
  EXPECT_THAT(itemsOf("c"), ElementsAre("bias int32 2", "w/0_0 float32 2", "w/4_0 float32 2"));
  EXPECT_EQ(valuesOf("c", "bias"), noise(8, 2));
  scratch.write("c/a.distcp", values + values);
  EXPECT_REFUSED(list("c/.metadata"), "cut short: 'bias'");
}

TEST_F(PyTorch, ALegacyFileHasItsStoragesBehindItsPickles) {
  scratch.write("m", "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19.\x80\x02M\xE9\x03.\x80\x02}." +
                         model() + "\x80\x02](" + text("1") + text("0") + "e." + lengthField(6, 8) +
                         noise(12, 2) + lengthField(6, 8) + noise(24));
  EXPECT_EQ(valuesOf("m", "net.*"), noise(24));
  EXPECT_EQ(valuesOf("m", "turned"), noise(12, 2));
  expectRefusedIfCut("m", 1);
  scratch.write("older", "L119547037146038801333356L\n." + contentOf(scratch.path("m")).substr(15));
  EXPECT_EQ(valuesOf("older"), valuesOf("m"));
}
