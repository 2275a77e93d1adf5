#include <sndfile.h>

#include "tests/support/contents_test.h"

using Audio = ContentsTest;

TEST_F(Audio, SamplesKeepTheirValuesInWavAndFlac) {
  for (const int container : {SF_FORMAT_WAV, SF_FORMAT_FLAC}) {
    for (const int bits : {16, 24}) {
      std::vector<int> stretched;
      for (int sample = -6000; sample < 6000; ++sample) stretched.push_back(sample * (1 << (32 - bits)));
      SF_INFO info{0, 8000, 2, container | (bits == 16 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_24), 0, 0};
      SNDFILE* sound = sf_open(scratch.path("f").c_str(), SFM_WRITE, &info);
      sf_writef_int(sound, stretched.data(), 6000);
      sf_close(sound);
      expectLikeNpy("f", "*",
                    bits == 16 ? npy("'<i2'", "(6000, 2)", counting<int16_t>(12'000, -6000))
                               : npy("'<i4'", "(6000, 2)", counting<int32_t>(12'000, -6000)),
                    "1000x1");
      expectRefusedIfCut("f", 20);
    }
  }
}

TEST_F(Audio, IntegersOfMoreThan32BitsBecomeInt64) {
  const std::string format = packed<uint16_t>({1, 2, 8000, 0, 0, 0, 10, 36});
  scratch.write("f", "RIFF" + lengthField(46, 4) + "WAVEfmt " + lengthField(16, 4) + format + "data" +
                         lengthField(10, 4) + lengthField(-16, 5) + lengthField(int64_t{1} << 38, 5));
  EXPECT_THAT(itemsOf("f"), ElementsAre("f int64 1x2"));
  EXPECT_EQ(valuesOf("f"), packed<int64_t>({-16, int64_t{1} << 38}));
  expectRefusedIfCut("f", 1);
}
