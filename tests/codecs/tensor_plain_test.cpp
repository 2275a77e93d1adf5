// Level 2 on bytes that do not say what they hold.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "tests/support/fixtures.h"
#include "tests/support/plain_files.h"
#include "tests/support/tensor_streams.h"

using namespace packscope::test;

namespace {

std::string compressPlain(std::string_view bytes) {
  return compress(bytes, Field{"", PACKSCOPE_TENSOR_BYTES, {}, ""}.options());
}

// Of a stream that is seen to bring the bytes back.
double plainSizeOf(const std::string& bytes) {
  const std::string stream = compressPlain(bytes);
  EXPECT_TRUE(decompress(stream, bytes.size()) == bytes);
  return static_cast<double>(stream.size());
}

double toldSizeOf(const Field& field) {
  return static_cast<double>(compress(field.bytes, field.options()).size());
}

const std::vector<Field>& plainFields() {
  static const std::vector<Field> all = generatedFields();
  return all;
}

// A header, variables of several types, and records.
std::string mixedFile(size_t planes) {
  const std::vector<Field> fields = generatedFields(planes, 32, 48);
  return prose(777) + bigEndian(fields[4].bytes, 4) + "odd" + fields[9].bytes + surveyPoints(300 * planes) +
         bigEndian(fields[2].bytes, 8) + samplesOf24Bits(1000 * planes) + seismicTraces(10 * planes);
}

// A stream of format 3 with one block of records, of under 128 bytes.
std::string recordsStream(char size, const std::string& body) {
  return std::string{3, size, 0, 24, size} + body;
}

}  // namespace

TEST(TensorPlain, ArraysComeNearTheirSizeWhenTold) {
  for (const Field& field : plainFields()) {
    const size_t width = field.bytes.size() /
                         std::reduce(field.dimensions.begin(), field.dimensions.end(), 1, std::multiplies());
    const double told = toldSizeOf(field);
    EXPECT_LT(plainSizeOf(prose(333) + field.bytes), told / 0.85 + 333) << field.name;
    EXPECT_LT(plainSizeOf(prose(2880) + bigEndian(field.bytes, width) + "end"), told / 0.85 + 2000)
        << field.name;
  }
}

TEST(TensorPlain, EachVariableOfAFileIsFound) {
  std::string file = prose(1001);
  double told = 0;
  for (const size_t i : {0, 9, 2, 10, 4}) {
    file += plainFields()[i].bytes + "next";
    told += toldSizeOf(plainFields()[i]);
  }
  EXPECT_LT(plainSizeOf(file), told / 0.85);
}

TEST(TensorPlain, RecordsGoByColumnsWhereverTheBytesStart) {
  for (const std::string& records : {surveyPoints(20'000), samplesOf24Bits(100'000), seismicTraces(800)}) {
    for (const size_t cut : {0, 1, 7, 18})
      EXPECT_LT(plainSizeOf(records.substr(cut)), 0.75 * static_cast<double>(compress(records).size()))
          << cut;
  }
}

TEST(TensorPlain, RecordsOfManyBlocksComeBack) { EXPECT_LT(plainSizeOf(surveyPoints(200'000)), 200'000 * 5); }

TEST(TensorPlain, OnlyAStreamThatNeedsFormatThreeHasIt) {
  const std::string& floats = plainFields()[0].bytes;
  EXPECT_EQ(compressPlain(bigEndian(floats, 4))[0], 3);
  EXPECT_EQ(compressPlain(floats)[0], 2);
  EXPECT_EQ(compressPlain(surveyPoints(5000))[0], 3);
  EXPECT_EQ(compressPlain(prose(100'000))[0], 2);
}

TEST(TensorPlain, EveryInstructionSetWritesAndRestoresTheSameBytes) {
  const std::string file = mixedFile(24), stream = compressPlain(file);
  onEveryInstructionSet([&] {
    EXPECT_TRUE(compressPlain(file) == stream);
    EXPECT_TRUE(decompress(stream, file.size()) == file);
  });
}

RC_GTEST_PROP(TensorPlain, AnyPiecesOfAFileComeBack, ()) {
  static const std::string file = mixedFile(12);
  std::string pieces;
  for (int left = *rc::gen::inRange(1, 4); left > 0; --left) {
    const auto below = [](size_t end) { return *rc::gen::resize(100, rc::gen::inRange<size_t>(0, end)); };
    pieces += file.substr(below(file.size()), below(size_t{2} << (10 + below(8))));
  }
  RC_ASSERT(decompress(compressPlain(pieces), pieces.size()) == pieces);
}

TEST(TensorPlain, FieldsAreJoinedAsTheFormatSays) {
  using namespace std::string_literals;
  // Two big-endian numbers of two bytes, and one little-endian of three.
  const std::string columns = "\2\x32\3\0\x08"s + "abcdefgh" + "\0\x08"s + "-ijk-lmn";
  EXPECT_EQ(decompress(recordsStream(14, columns), 14), "badcijkfehglmn");
}

TEST(TensorPlain, ImpossibleRecordsAreRefused) {
  using namespace std::string_literals;
  const std::string stored = "\0\4abcd"s;
  ASSERT_EQ(decompress(recordsStream(4, "\1\4" + stored), 4), "abcd");
  // No field, a width of 0 or 5, a record that does not divide the block, and records or tiles within
  // records.
  for (const std::string& fields : {"\0"s, "\1\0"s, "\1\5"s, "\1\3"s, "\1\4\x18\4\1\4"s, "\1\4\x08\4\4\4"s})
    EXPECT_EQ(decompress(recordsStream(4, fields + stored), 4), "damaged tensor stream");
}

TEST(TensorPlain, DamageStaysWithinTheOutput) {
  std::mt19937 random(1);
  for (const std::string& file : {surveyPoints(600), seismicTraces(60), samplesOf24Bits(3000)}) {
    const std::string stream = compressPlain(file);
    ASSERT_EQ(stream[0], 3);
    for (int round = 0; round < 1500; ++round) {
      std::string damaged = stream;
      damaged[random() % (round % 2 ? 64 : stream.size())] = static_cast<char>(random());
      EXPECT_LE(decompress(damaged, file.size()).size(), file.size());
    }
  }
}
