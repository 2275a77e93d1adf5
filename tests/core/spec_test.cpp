#include "core/codecs/presets.h"
#include "tests/support/core_test.h"

TEST(Spec, ASingleSpecIsSpelledAsTyped) {
  EXPECT_THAT(textsOf(specs("lz4, ZSTD:3,zstd,zstd:19:window=27,")),
              ElementsAre("lz4", "zstd:3", "zstd", "zstd:19:window=27"));
  EXPECT_EQ(specs("zstd")[0].level, 3);
}

TEST(Spec, ARangeSkipsZstdsAliasOnly) {
  EXPECT_THAT(textsOf(specs("zstd:-1..1,xz:0..1,zstd:0")),
              ElementsAre("zstd:-1", "zstd:1", "xz:0", "xz:1", "zstd:0"));
}

TEST(Spec, ParametersSweepLikeLevels) {
  const std::vector<Spec> swept = specs("zstd:1..2:window=20..21");
  EXPECT_THAT(textsOf(swept),
              ElementsAre("zstd:1:window=20", "zstd:1:window=21", "zstd:2:window=20", "zstd:2:window=21"));
  EXPECT_EQ(swept[1].values[0], 21);
  EXPECT_THAT(textsOf(specs("zlib:strategy=huffman..rle")),
              ElementsAre("zlib:strategy=huffman", "zlib:strategy=rle"));
  EXPECT_EQ(specs("zstd:3:threads=2")[0].threads(), 2);
}

TEST(Spec, NothingIsRepeatedNotEvenTheLimit) {
  EXPECT_THAT(textsOf(withPlainCopy(specs("memcpy,lz4,lz4"), catalog())), ElementsAre("memcpy", "lz4"));
  EXPECT_THAT(textsOf(withPlainCopy(specs("lz4"), catalog())), ElementsAre("lz4", "memcpy"));
}

TEST(Spec, MistakesNameTheirRemedy) {
  EXPECT_REFUSED(specs("zstd:23"), "-1000..22");
  EXPECT_REFUSED(specs("zsdt"), "did you mean 'zstd'");
  EXPECT_REFUSED(specs("snappy:1"), "no levels");
  EXPECT_REFUSED(specs("zstd:9..1"), "backwards");
  EXPECT_REFUSED(specs("zstd:1,3"), "zstd:3");
  EXPECT_REFUSED(specs("zstd:windw=20"), "it has window");
  EXPECT_REFUSED(specs("zstd:window=99"), "10..30");
  EXPECT_REFUSED(specs("lz4:acceleration=1..65537"), "limit");
}

TEST(Spec, LevelListsReadBack) {
  const CodecInfo& zstd = *catalog().require("zstd");
  EXPECT_EQ(formatLevels(parseLevels("9, 1 2 -1 -2 19 20", zstd), zstd), "-2..2 9 19 20");
}

TEST(Presets, EachIsFoundInAnyCase) {
  EXPECT_LT(presetSpecs("quick", catalog()).size(), presetSpecs("STANDARD", catalog()).size());
  EXPECT_LT(presetSpecs("Standard", catalog()).size(), presetSpecs("Thorough", catalog()).size());
  EXPECT_REFUSED(presetSpecs("slow", catalog()), "Thorough");
}
