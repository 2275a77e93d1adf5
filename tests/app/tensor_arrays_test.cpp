#include "core/items/element_type.h"
#include "tests/support/contents_test.h"
#include "tests/support/tensor_program_test.h"

namespace {

class TensorArrays : public TensorProgram {
 protected:
  // From -1 to 1, smooth in rows of 100, with noise in the low bits.
  static std::vector<float> waves(size_t count) {
    std::vector<float> values(count);
    for (size_t i = 0; i < count; ++i) {
      const size_t row = i / 100;
      values[i] =
          static_cast<float>(std::sin(static_cast<double>(i % 100) * 0.3 + static_cast<double>(row) * 0.01));
    }
    return values;
  }

  static std::string raw(const std::vector<float>& values, bool isBigEndian = false) {
    std::string bytes(reinterpret_cast<const char*>(values.data()), 4 * values.size());
    for (size_t i = 0; isBigEndian && i < bytes.size(); i += 4) std::reverse(&bytes[i], &bytes[i + 4]);
    return bytes;
  }

  // Infinite if a NaN came or went.
  static double largestError(const std::vector<float>& values, std::string restored,
                             bool isBigEndian = false) {
    if (restored.size() != 4 * values.size()) return HUGE_VAL;
    if (isBigEndian) swapWords({reinterpret_cast<uint8_t*>(restored.data()), restored.size()}, 4);
    double largest = 0;
    for (size_t i = 0; i < values.size(); ++i) {
      float value = 0;
      std::memcpy(&value, &restored[4 * i], 4);
      if (std::isnan(value) != std::isnan(values[i])) return HUGE_VAL;
      if (value != values[i]) largest = std::fmax(largest, std::abs(double{value} - values[i]));
    }
    return largest;
  }

  double listedBound(const std::string& name) const {
    const std::string listing = succeeding("pst -l " + name);
    return std::stod(listing.substr(listing.find("lossy within") + 12));
  }
};

}  // namespace

TEST_F(TensorArrays, EveryKindOfNpyComesBackByteForByte) {
  const std::string data = raw(waves(2400));
  for (const auto& [file, said] : std::vector<std::pair<std::string, std::string>>{
           {npy("'<f4'", "24, 100", data), "float32 24x100"},
           {npy("'>f8'", "100, 12", data, 2, true), "float64 100x12"},
           {npy("'>c8'", "1200,", data, 3), "complex64 1200"},
           {npy("'<f2'", "2, 3, 4, 2, 100", data), "float16 2x3x4x2x100"},
           {npy("'|b1'", "9600,", data), "bool 9600"},
           {npy("'>M8[ns]'", "1200,", data), "datetime64[ns] 1200"},
           {npy("[('a', '<i4'), ('b', '>f8')]", "800,", data), "bytes 800"},
           {npy("'>U3'", "800,", data), "bytes 800"},
           {npy("'<i8'", "", "12345678"), "int64,"},
           {npy("'<f4'", "3, 0", ""), "float32 3x0"},
           {npy("'>i4'", "10,", data), "9,560 bytes after its array"},
           {npy("'>f4'", "24, 100", data.substr(3)), "lacks 3 bytes"},
           {npy("'<f4'", "1000000000, 1000000000", data), "lacks"},
           {npy("'|O'", "3,", data), "Python objects"},
           {npy("'<f4'", "3,", data, 9), "NumPy format 9"},
           {npy("'<f4'", "3,", "").substr(0, 20), "header is cut short"}}) {
    scratch.write("a", file);
    EXPECT_THAT(succeeding("pst -fv a && pst -dc a.pst | cmp - a"), HasSubstr(said));
    EXPECT_THAT(succeeding("cat a | pst -2v | pst -d | cmp - a"), HasSubstr(said));
  }
}

TEST_F(TensorArrays, TheShapeReachesTheCodecHoweverItIsGiven) {
  const std::vector<float> values = waves(30'000);
  scratch.write("raw", raw(values));
  scratch.write("c", npy("'<f4'", "300, 100", raw(values)));
  scratch.write("fortran", npy("'>f4'", "100, 300", raw(values, true), 1, true));
  const auto size = [&](const std::string& call) {
    return static_cast<double>(succeeding("pst -2c " + call).size());
  };
  const double shaped = size("--type float32 --shape 300x100 raw");
  EXPECT_LT(shaped, 0.95 * size("raw"));
  EXPECT_NEAR(size("c"), shaped, 150);
  EXPECT_NEAR(size("fortran"), shaped, 150);
  EXPECT_THAT(failing("pst --type float64 --shape 300x100 raw"), HasSubstr("float64 300x100 takes 240,000"));
  EXPECT_THAT(failing("pst --shape 300x100 raw"), HasSubstr("need --type"));
  EXPECT_THAT(succeeding("pst --type int8 c"), HasSubstr("overrides --type"));
}

TEST_F(TensorArrays, ABoundHoldsAndSparesHeaderAndTail) {
  const std::vector<float> values = waves(30'000);
  for (const std::string type : {"'<f4'", "'>f4'", "'>c8'"}) {
    const bool isBigEndian = type[1] == '>';
    const std::string header = npy(type, type == "'>c8'" ? "300, 50" : "300, 100", "");
    scratch.write("a", header + raw(values, isBigEndian) + "tail");
    EXPECT_THAT(succeeding("pst -fv --error 0.01 a"), HasSubstr("level 2, lossy within 0.01"));
    const std::string back = succeeding("pst -dc a.pst");
    EXPECT_TRUE(back.starts_with(header) && back.ends_with("tail"));
    EXPECT_LE(largestError(values, back.substr(header.size(), 120'000), isBigEndian), 0.01);
  }
}

TEST_F(TensorArrays, APercentageIsOfTheRangeOfAllPieces) {
  std::vector<float> values = waves(4'500'000);
  values[1] = NAN;
  values[2] = INFINITY;
  values[3] = -1e30F;
  values[4] = 7777;
  for (int i = 0; i <= 200'000; ++i) values[3'000'000 + i] = static_cast<float>(i) / 1000 - 50;
  scratch.write("a", raw(values));
  const std::string call = "pst --error 1% --type float32 --shape 450x100x100 --fill -1e30 ";
  succeeding(call + "a -o file && cat a | " + call + "-o pipe");
  for (const std::string name : {"file", "pipe"}) {
    EXPECT_EQ(listedBound(name), 2);
    EXPECT_LE(largestError(values, succeeding("pst -dc " + name)), 2);
  }
  // A pipe's first piece knows only its own range.
  values.resize(2'000'000);
  EXPECT_LE(largestError(values, succeeding("pst -dc pipe | head -c 8000000")), 0.02);
}

TEST_F(TensorArrays, WhatCannotBeLossyStaysExactAndSaysWhy) {
  scratch.write("integers", npy("'<i2'", "500,", noise(1000)));
  scratch.write("constant", npy("'<f4'", "500,", raw(std::vector(500, 1.1F))));
  for (const auto& [name, words] :
       {std::pair{"integers", "it holds int16"}, {"text", "nothing but floats"}, {"constant", "no range"}}) {
    EXPECT_THAT(succeeding(fmt::format("pst --error 10% {0} && pst -dc {0}.pst | cmp - {0}", name)),
                AllOf(HasSubstr("kept lossless"), HasSubstr(words)));
    EXPECT_THAT(succeeding(fmt::format("pst -l {}.pst", name)), HasSubstr("lossless"));
  }
  EXPECT_EQ(succeeding("pst -qf --error 1 text"), "");
}

TEST_F(TensorArrays, ABoundTouchesOnlyTheFloatsOfACheckpoint) {
  const std::vector<float> values = waves(20'000);
  const std::string exact = counting<int32_t>(500) + raw(waves(500));
  const std::string file = safetensors(entry("w", "F32", "[200,100]", 0, 80'000) + ',' +
                                           entry("ids", "I32", "[500]", 80'000, 82'000) + ',' +
                                           entry("a.norm", "F32", "[500]", 82'000, 84'000),
                                       raw(values) + exact);
  scratch.write("model", file);
  succeeding(
      "pst --error '1%,*norm=0' --type bfloat16 model && cat model | pst --error '1%,*norm=0' | cmp - "
      "model.pst");
  const std::string back = succeeding("pst -dc model.pst");
  const size_t start = file.size() - 84'000;
  EXPECT_TRUE(back.starts_with(file.substr(0, start)) && back.ends_with(exact));
  EXPECT_THAT(largestError(values, back.substr(start, 80'000)), AllOf(testing::Gt(0.01), testing::Le(0.02)));
  EXPECT_THAT(succeeding("! pst -c --error 1%,nrom=0 model"), HasSubstr("'nrom' matches no item"));
}

TEST_F(TensorArrays, ABoundRefusesAFileThatIsMoreThanItsFloats) {
  scratch.write("counted", counting<int32_t>(3) + raw(waves(999)));
  scratch.write("netcdf", "CDF\1" + raw(waves(999)));
  for (const auto& [name, words] : {std::pair{"counted", "looks like a header"}, {"netcdf", "NetCDF 3"}}) {
    EXPECT_THAT(succeeding(fmt::format("! pst --error 1% --type float32 {0} && test ! -e {0}.pst", name)),
                HasSubstr(words));
  }
}

TEST_F(TensorArrays, ASmoothVolumeGoesInDeepPieces) {
  std::vector<float> values;
  for (int z = 0; z < 56; ++z) {
    for (int y = 0; y < 300; ++y) {
      for (int x = 0; x < 300; ++x)
        values.push_back(static_cast<float>(std::sin(x * 0.03 + z * 0.02) * std::cos(y * 0.04 - z * 0.03)));
    }
  }
  scratch.write("a.npy", npy("'<f4'", "56, 300, 300", raw(values)));
  EXPECT_EQ(succeeding("pst --error 0.01 a.npy && head -c 5 a.npy.pst"), "\x89PST\2");
  EXPECT_LE(largestError(values, succeeding("pst -dc a.npy.pst | tail -c 20160000")), 0.01);
  EXPECT_EQ(loadDataset(scratch.path("a.npy.pst")).items.at(0).typeAndShape(), "float32, 56 × 300 × 300");
  EXPECT_EQ(succeeding("pst -2c a.npy | head -c 5"), "\x89PST\1");
}

TEST_F(TensorArrays, RowsLongerThanAPieceComeBack) {
  scratch.write("a", npy("'>u2'", "2, 4500001", noise(18'000'004)));
  EXPECT_THAT(succeeding("cat a | pst -2 | tee a.pst | pst -d | cmp - a && cat a.pst | pst -l"),
              HasSubstr("uint16 2x4500001"));
}
