#include <rapidcheck.h>

#include "core/datasets/loader.h"
#include "core/datasets/sample.h"
#include "tests/support/core_test.h"

TEST(Dataset, BadInputsAreRefusedByNameAndCause) {
  const Scratch scratch;
  std::filesystem::create_symlink("loop", scratch.path("loop"));
  std::filesystem::create_directory(scratch.path("bare"));
  EXPECT_REFUSED(loadDataset(scratch.write("nil", "")), "nil is empty");
  EXPECT_REFUSED(loadDataset(scratch.path("bare")), "empty");
  EXPECT_REFUSED(loadDataset(scratch.path("gone")), "gone: No such file");
  EXPECT_REFUSED(loadDataset("/dev/null"), "device");
  EXPECT_REFUSED(loadDataset(scratch.path("loop")), "symbolic links");
}

TEST(Dataset, AFewBytesThatNeverRepeatAreNotTakenForNumbers) {
  const Scratch scratch;
  EXPECT_EQ(loadDataset(scratch.write("few", "\1\2\3")).numberBytes, 0);
  EXPECT_EQ(loadDataset(scratch.write("pairs", "a\1b\1c\1d\1e\1f\1g\1")).numberBytes, 2);
}

TEST(Dataset, AFolderIsItsFilesInOrderAndALoopDoesNotTrapIt) {
  const Scratch scratch;
  scratch.write("data/b/c", "222");
  scratch.write("data/a", "1");
  scratch.write("data/empty", "");
  std::filesystem::create_directory_symlink("..", scratch.path("data/b/up"));
  const Dataset dataset = loadDataset(scratch.path("data/"));
  EXPECT_EQ(dataset.name, "data");
  EXPECT_EQ(bytesOf(dataset), "1222");
  EXPECT_EQ(dataset.messages.size(), 2);
  EXPECT_THAT(dataset.description, HasSubstr("Left out: 1 link"));
}

TEST(Dataset, InputsWithOneNameAreToldApart) {
  EXPECT_EQ(nameInput("/x/b/model.bin", {"model.bin"}), "b/model.bin");
}

TEST(Dataset, NoChunkSpansTwoMessages) {
  std::vector<uint64_t> sizes;
  for (const Chunk& chunk : cutIntoChunks({{10}, {3}}, 4)) sizes.push_back(chunk.bytes);
  EXPECT_THAT(sizes, ElementsAre(4, 4, 2, 3));
  EXPECT_EQ(countChunks({{10}, {3}}, 4), 4);
}

TEST(Sample, SpreadsFromStartToEnd) {
  const Scratch scratch;
  const std::string path = scratch.write("big", std::string(MiB, 'a') + std::string(MiB, 'b'));
  const Dataset dataset = loadDataset(path, {.sampleBytes = 256 * KiB});
  EXPECT_EQ(bytesOf(dataset), std::string(128 * KiB, 'a') + std::string(128 * KiB, 'b'));
  EXPECT_EQ(dataset.sampleText(), "a 256 KiB sample of 2.10 MB");
}

TEST(Sample, HasExactlyItsSizeInOrderAndInsideTheInput) {
  EXPECT_TRUE(rc::check([] {
    const auto total = *rc::gen::inRange<uint64_t>(1, 10 * GiB);
    const auto most = *rc::gen::inRange<uint64_t>(1, 2 * total);
    const Sample sample(total, most);
    RC_ASSERT(sample.bytesWithin({0, total}) == std::min(total, most));
    uint64_t end = 0;
    for (const Extent& window : sample.within({0, total})) {
      RC_ASSERT(window.offset >= end);
      end = window.end();
    }
  }));
}
