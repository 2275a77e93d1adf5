#include "core/datasets/preview.h"

#include <zstd.h>

#include "core/measuring/plan.h"
#include "core/reading/forecast.h"
#include "core/runs/run_file.h"
#include "tests/support/contents_test.h"

using Previews = ContentsTest;

TEST_F(Previews, WithTimeEnoughOrLittleDataThereIsNone) {
  const std::string large = scratch.write("large", noise(8 * MiB));
  const Dataset inTime = loadInput(large, {}, {.time = TimeSlot::ofNext(Seconds(1e6))}).datasets[0];
  EXPECT_FALSE(inTime.isPreview());
  EXPECT_EQ(inTime, loadDataset(large));

  for (int i = 0; i < 20; ++i) scratch.write(fmt::format("few/{}", i), prose(1000));
  EXPECT_EQ(hurried("few").datasets[0], loadDataset(scratch.path("few")));
}

TEST_F(Previews, OneOfAFileIsASmallerSampleFromStartToEnd) {
  const std::string path = scratch.write("a.npy", npy("'<u4'", "(4194304,)", counting<uint32_t>(4 * MiB)));
  const Dataset preview = hurried("a.npy").datasets[0];
  EXPECT_TRUE(preview.isPreview());
  EXPECT_EQ(preview.sizeText(), "a 2 MiB preview of about 16.8 MB");
  EXPECT_TRUE(preview.isSameSample(loadDataset(path, {2 * MiB})));
  EXPECT_EQ(preview.asked.reading.sampleBytes, defaultSampleBytes);
}

TEST_F(Previews, OneOfAFolderGuessesTheWholeFromTheFilesThatWereListed) {
  for (int i = 0; i < 300; ++i) scratch.write(fmt::format("many/{}", i), prose(1000));
  const Loaded loaded = hurried("many");
  EXPECT_TRUE(loaded.contents->isPartial);
  EXPECT_TRUE(loaded.datasets[0].isPreview());
  EXPECT_LT(loaded.datasets[0].items.size(), 300);
  EXPECT_NEAR(loaded.datasets[0].totalBytes, 300'000, 1);
}

TEST_F(Previews, OneOfAPackedTraceIsItsFirstCalls) {
  std::string calls = "end_us,call,bytes\n";
  for (int i = 0; i < 40; ++i) calls += fmt::format("{0},h2d,700000\n{0},launch,0\n", i);
  std::filesystem::remove(scratch.writeTrace("trace", calls, "x") + "/payload.bin");
  const std::string payload(28'000'000, 'x');
  std::string packed(MiB, '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), payload.data(), payload.size(), 1));
  scratch.write("trace/payload.bin.zst", packed);
  const Dataset preview = hurried("trace").datasets[0];
  EXPECT_TRUE(preview.isPreview());
  EXPECT_EQ(preview.totalBytes, 28'000'000);
  ASSERT_EQ(preview.messages.size(), 2);
  EXPECT_EQ(preview.messages[0].bytes + preview.messages[1].bytes, preview.measuredBytes);
  EXPECT_EQ(preview.calls.size(), 3);
}

TEST_F(Previews, APstFileHasOneIfItsStartTellsItsType) {
  const std::string numbers = noise(20'000'000);
  scratch.write("a.npy", npy("'<i4'", "(5000, 1000)", numbers));
  scratch.write("raw", numbers);
  ASSERT_EQ(runCommand("packscope-tensor a.npy && packscope-tensor --type int32 raw", scratch).status, 0);
  for (const auto& [name, isPreview] : {std::pair{"a.npy.pst", true}, {"raw.pst", false}}) {
    const Dataset dataset = hurried(name).datasets[0];
    EXPECT_EQ(dataset.contents->isPartial, isPreview) << name;
    EXPECT_EQ(dataset.items[0].type, "int32") << name;
  }
}

TEST_F(Previews, LargeStoredChunksMakeFewerWindowsAndAWiderInterval) {
  const auto previewWithChunksOf = [](uint64_t chunkBytes) {
    Contents contents;
    contents.items.push_back({ListedItem::array("a", "uint8", {GiB}), {}});
    contents.items[0].setDecoded("a", {}, {chunkBytes});
    SampleSize last{};
    const double error =
        readInTime(contents, std::array{size_t{0}}, 128 * MiB, TimeSlot::ofNext(Seconds(1e6)),
                   [&](const SampleSize& size) {
                     if (std::exchange(last, size).bytes == 0) throw TooSlow{Seconds(6e6)};
                     Dataset dataset;
                     dataset.totalBytes = GiB;
                     return dataset;
                   })
            .previewError;
    EXPECT_EQ(last.bytes, 12 * MiB);
    return std::pair(last.windows, error);
  };
  const auto [many, small] = previewWithChunksOf(KiB);
  const auto [few, large] = previewWithChunksOf(64 * MiB);
  EXPECT_EQ(many, 32);
  EXPECT_EQ(few, 3);
  EXPECT_GT(large, small);
}

TEST_F(Previews, TheirRowsAreEstimatesEvenAfterAllOfTheirBytes) {
  scratch.write("text", prose(5'000'000));
  const auto preview = std::make_shared<const Dataset>(hurried("text").datasets[0]);
  const auto whole = std::make_shared<const Dataset>(loadDataset(scratch.path("text")));
  const std::vector<Row> rows =
      measure(planRows({preview, whole}, specs("lz4"), 0), {.refineBudget = Seconds(0)});
  ASSERT_EQ(rows[0].status, Status::Estimated);
  const double factor = (1.0 * rows[0].compressedBytes / preview->measuredBytes) /
                        (1.0 * rows[1].compressedBytes / whole->measuredBytes);
  EXPECT_LT(std::max(factor, 1 / factor), 1 + rows[0].sizeInterval);

  const packscope::Run saved = readRunFile(scratch.write("run.json", toJsonText(packscope::Run{rows}).json));
  EXPECT_EQ(saved.rows[0].dataset->sizeText(), preview->sizeText());
  EXPECT_EQ(saved.rows[0].status, Status::Estimated);
}
