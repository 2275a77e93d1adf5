#include <arrow/builder.h>
#include <arrow/io/file.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>

#include "tests/support/contents_test.h"

using Parquet = ContentsTest;

TEST_F(Parquet, SizesAreThoseOfWritingTheFileAgainInItsOwnPagesOrInDefaultOnes) {
  arrow::Int64Builder numbers;
  arrow::StringBuilder words;
  const std::string text = prose(1'000'000);
  for (int64_t row = 0; row < 50'000; ++row)
    ASSERT_TRUE(numbers.Append(row * row).ok() && words.Append(text.substr(row * 20, row % 20)).ok());
  const auto table =
      arrow::Table::Make(arrow::schema({arrow::field("n", arrow::int64()), arrow::field("w", arrow::utf8())}),
                         {*numbers.Finish(), *words.Finish()});
  const auto write = [&](const char* name, int64_t groupRows,
                         parquet::WriterProperties::Builder& properties) {
    const auto file = *arrow::io::FileOutputStream::Open(scratch.path(name));
    EXPECT_TRUE(
        parquet::arrow::WriteTable(*table, arrow::default_memory_pool(), file, groupRows, properties.build())
            .ok() &&
        file->Close().ok());
    return static_cast<double>(std::filesystem::file_size(scratch.path(name)));
  };
  const double stored = write(
      "f", 5000,
      *parquet::WriterProperties::Builder().compression(parquet::Compression::SNAPPY)->disable_dictionary());
  const double recompressed = write("same", 5000,
                                    *parquet::WriterProperties::Builder()
                                         .compression(parquet::Compression::ZSTD)
                                         ->compression_level(3)
                                         ->disable_dictionary());
  const double rewritten = write(
      "zstd", 1'000'000,
      *parquet::WriterProperties::Builder().compression(parquet::Compression::ZSTD)->compression_level(3));

  EXPECT_THAT(itemsOf("f"), ElementsAre("n bytes ", "w bytes "));
  for (const auto& [flag, expected] :
       {std::pair{"--contents", recompressed}, {"--default-pages", rewritten}}) {
    const CsvRow row = parseCsv(run(fmt::format("bench f {} -c zstd:3 --time 0 --csv -", flag)).output).at(0);
    const double container = std::stod(row.at("container_bytes"));
    EXPECT_NEAR((std::stod(row.at("compressed_bytes")) + container) / expected, 1, 0.03) << flag;
    EXPECT_EQ(std::stod(row.at("stored_bytes")) + container, stored);
  }
  expectRefusedIfCut("f", 1);
}

TEST_F(Parquet, ASampleIsHeldAgainstItsRowGroupAndPagesAgainstTheirChecksums) {
  const std::string values = std::string(80'000, '\0') + noise(80'000);
  arrow::Int64Builder numbers;
  ASSERT_TRUE(numbers.AppendValues(reinterpret_cast<const int64_t*>(values.data()), 20'000).ok());
  const auto table =
      arrow::Table::Make(arrow::schema({arrow::field("n", arrow::int64())}), {*numbers.Finish()});
  const auto file = *arrow::io::FileOutputStream::Open(scratch.path("f"));
  parquet::WriterProperties::Builder properties;
  properties.compression(parquet::Compression::SNAPPY)->disable_dictionary()->enable_page_checksum();
  ASSERT_TRUE(
      parquet::arrow::WriteTable(*table, arrow::default_memory_pool(), file, 10'000, properties.build())
          .ok() &&
      file->Close().ok());
  EXPECT_LT(*open("f", "*", "", 4 * KiB).storedBytes, 8000);

  std::string flipped = contentOf(scratch.path("f"));
  flipped[flipped.size() / 2] ^= 1;
  EXPECT_REFUSED(load("flipped", flipped), "damaged");
}

TEST_F(Parquet, APreviewHasPagesOfEveryColumnFromSeveralRowGroups) {
  arrow::Int64Builder numbers;
  for (int64_t row = 0; row < 600'000; ++row) ASSERT_TRUE(numbers.Append(row).ok());
  const auto column = *numbers.Finish();
  const auto table = arrow::Table::Make(
      arrow::schema({arrow::field("a", arrow::int64()), arrow::field("b", arrow::int64())}),
      {column, column});
  const auto file = *arrow::io::FileOutputStream::Open(scratch.path("f"));
  ASSERT_TRUE(parquet::arrow::WriteTable(
                  *table, arrow::default_memory_pool(), file, 100'000,
                  parquet::WriterProperties::Builder().disable_dictionary()->data_pagesize(20'000)->build())
                  .ok() &&
              file->Close().ok());

  const Dataset preview = hurried("f").datasets[0];
  EXPECT_TRUE(preview.isPreview());
  EXPECT_EQ(preview.items.size(), 2);
  EXPECT_NEAR(preview.measuredBytes, MiB, 200'000);
  EXPECT_NEAR(preview.totalBytes, 9.6e6, 2e5);
  for (const int64_t first : {100'000, 300'000, 500'000})
    EXPECT_NE(bytesOf(preview).find(counting<int64_t>(10, first)), std::string::npos) << first;
}
