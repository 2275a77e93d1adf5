#include <numeric>

#include "core/base/hash.h"
#include "tests/support/tensor_program_test.h"

namespace {

class TensorDamage : public TensorProgram {
 protected:
  // The signature, three pieces and the end.
  std::vector<std::string> partsOf(char letter, const std::string& options = {}) const {
    scratch.write("small.npy", npy("'<u2'", "20,", std::string(40, letter) + "tail"));
    const std::string file = succeeding("pst -qc small.npy " + options);
    std::vector<std::string> parts{file.substr(0, 5)};
    for (size_t at = 5; at < file.size(); at += parts.back().size())
      parts.push_back(file.substr(at, 32 + static_cast<uint8_t>(file[at + 4])));
    EXPECT_EQ(parts.size(), 5);
    return parts;
  }

  std::string refusalOf(const std::string& bytes) const {
    scratch.write("bad.pst", bytes);
    std::string message = failing("pst -d --rm bad.pst");
    EXPECT_THAT(files(), ElementsAre("bad.pst", "small.npy", "text"));
    return message;
  }

  // One run for all of them.
  std::vector<std::string> refusalsOf(const std::vector<std::string>& damaged,
                                      const std::string& mode) const {
    for (size_t i = 0; i < damaged.size(); ++i) scratch.write(fmt::format("bad/{}", i), damaged[i]);
    return split(trimmed(failing(fmt::format("pst {} bad/*", mode))), '\n');
  }
};

}  // namespace

TEST_F(TensorDamage, EveryFlippedBitIsRefused) {
  const auto parts = partsOf('a');
  const std::string file = std::accumulate(parts.begin(), parts.end(), std::string());
  std::vector damaged(8 * file.size(), file);
  for (size_t bit = 0; bit < damaged.size(); ++bit) damaged[bit][bit / 8] ^= static_cast<char>(1 << bit % 8);
  EXPECT_THAT(refusalsOf(damaged, "-t"),
              AllOf(testing::SizeIs(damaged.size()), testing::Each(HasSubstr("damaged"))));
}

TEST_F(TensorDamage, EveryCutIsRefusedEvenWithoutChecksums) {
  const auto parts = partsOf('a', "--no-check");
  const std::string file = std::accumulate(parts.begin(), parts.end(), std::string());
  std::vector<std::string> damaged;
  for (size_t size = 1; size < file.size(); ++size) damaged.push_back(file.substr(0, size));
  for (const char* mode : {"-t", "-l"}) {
    EXPECT_THAT(refusalsOf(damaged, mode),
                AllOf(testing::SizeIs(damaged.size()), testing::Each(HasSubstr("cut short"))));
  }
}

TEST_F(TensorDamage, PiecesOutOfPlaceAreNamedAndLeaveNoOutput) {
  const auto a = partsOf('a');
  const auto b = partsOf('b');
  EXPECT_THAT(refusalOf(a[0] + a[1] + a[3] + a[4]), HasSubstr("missing"));
  EXPECT_THAT(refusalOf(a[0] + a[1] + a[2] + a[4]), HasSubstr("missing"));
  EXPECT_THAT(refusalOf(a[0] + a[2] + a[1] + a[3] + a[4]), HasSubstr("out of order"));
  EXPECT_THAT(refusalOf(a[0] + a[1] + a[1] + a[2] + a[3] + a[4]), HasSubstr("repeated"));
  EXPECT_THAT(refusalOf(a[0] + a[1] + b[2] + a[3] + a[4]), HasSubstr("from another file"));
  EXPECT_THAT(refusalOf(a[0] + a[1] + b[0] + b[1] + b[2] + b[3] + b[4]), HasSubstr("another file starts"));
  EXPECT_THAT(refusalOf(a[0] + a[1] + a[2] + a[3] + a[4] + "more"), HasSubstr("what follows its end"));
  EXPECT_THAT(refusalOf(""), HasSubstr("it is empty"));
  EXPECT_THAT(refusalOf("\x89PST\x03"), HasSubstr("needs a newer"));
}

TEST_F(TensorDamage, AHugeSizeIsRefusedEvenWithARightChecksum) {
  const auto parts = partsOf('a');
  for (const size_t field : {4, 24}) {
    std::string piece = parts[1];
    piece.replace(field, 4, 4, '\xFF');
    const uint64_t checksum = xxh3({reinterpret_cast<const uint8_t*>(piece.data()), 28});
    std::memcpy(&piece[28], &checksum, 4);
    EXPECT_THAT(refusalOf(parts[0] + piece), HasSubstr("impossible size"));
  }
}

TEST_F(TensorDamage, TheSampleOfFormat1Opens) {
  std::string counts;
  for (int i = 0; i < 600; ++i) counts += {static_cast<char>(i >> 8), static_cast<char>(i)};
  const std::string sample = shellWord((sourceFolder() / "tests/samples/tensor-file-format-1.pst").string());
  EXPECT_EQ(succeeding("pst -dc " + sample), npy("'>u2'", "20, 30", counts) + "no checksum\n");
  EXPECT_THAT(succeeding("pst -l " + sample),
              testing::ContainsRegex("XXH3 +lossless +uint16 20x30.*\n.*none +lossless +bytes"));
}
