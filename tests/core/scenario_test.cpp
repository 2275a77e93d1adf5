#include "core/analysis/result.h"
#include "core/scenarios/halo_exchange.h"
#include "core/scenarios/picture_job.h"
#include "core/scenarios/spin_glass.h"
#include "tests/support/core_test.h"

TEST(SpinGlass, OverRelaxationMovesSpinsButKeepsEnergyAndLength) {
  SpinGlass glass(12, 8, 7);
  const SpinGlass before = glass;
  for (int half = 0; half < 40; ++half) glass.halfSweep(half % 2);
  EXPECT_NE(glass.spins()[0], before.spins()[0]);
  EXPECT_NEAR(glass.energy(), before.energy(), 1e-2);
  for (const auto& spin : glass.spins()) EXPECT_NEAR(std::hypot(spin[0], spin[1], spin[2]), 1, 1e-4);
}

TEST(Halo, IsHalfAPlaneOfFloatsThatBarelyCompress) {
  const DatasetPtr halo = haloDataset(64);
  EXPECT_EQ(halo->messages[0].bytes, 64 * 64 / 2 * 12);
  EXPECT_LT(resultOf(survey(halo, "zstd:1")[0]).ratio(), 1.2);
}

TEST(Halo, OverlapDirectCopiesAndLargerLatticesHelp) {
  const Route staged{findLink(linkPresets(), "ib-qdr")};
  const Route direct{.link = staged.link, .path = Path::Direct};
  EXPECT_NEAR(simulateHalo({256, 1, staged}).secondsPerSpin, 0.031e-9, 0.001e-9);
  EXPECT_DOUBLE_EQ(simulateHalo({256, 1, staged}).efficiency, 1);
  const double plain = simulateHalo({256, 8, staged}).efficiency;
  for (const HaloSetup& better :
       {HaloSetup{256, 8, staged, true}, {256, 8, direct}, {512, 8, staged}, {256, 4, staged}}) {
    EXPECT_GT(simulateHalo(better).efficiency, plain);
    EXPECT_LT(simulateHalo(better).efficiency, 1);
  }
}

TEST(PictureJob, FiltersForRealAndSendsEveryRowBothWays) {
  Picture dot{21, 40, 3, std::vector<uint8_t>(size_t{21} * 40 * 3)};
  dot.pixels[(10 * 21 + 10) * 3 + 1] = 243;
  EXPECT_EQ(grayscale(dot).pixels[10 * 21 + 10], 150 * 243 / 256);
  const PictureJob job("dot", dot, Kernel::Blur);
  EXPECT_EQ(std::ranges::count(job.filtered.pixels, 3), 81);
  EXPECT_EQ(job.dataset->measuredBytes, 2 * dot.pixels.size());
  EXPECT_EQ(job.rowsBack.back(), 40);
  EXPECT_EQ(PictureJob("one pixel", {1, 1, 3, {1, 2, 3}}, Kernel::Blur).filtered.pixels,
            (std::vector<uint8_t>{1, 2, 3}));
}

TEST(Hardware, KernelTimesAreTheMeasuredOnes) {
  const std::map<std::string, Kernel> kernels{{"grayscale", Kernel::Grayscale},
                                              {"box blur 9x9", Kernel::Blur},
                                              {"spin glass over-relaxation sweep", Kernel::SpinSweep}};
  int checked = 0;
  for (const CsvRow& row : parseCsv(contentOf(sourceFolder() / "datasets/h100/figures.csv"))) {
    if (row.at("what") != "kernel") continue;
    EXPECT_NEAR(kernelSeconds(kernels.at(row.at("variant")), std::stod(row.at("size"))) * 1e6,
                std::stod(row.at("median_us")), 1e-6);
    ++checked;
  }
  EXPECT_EQ(checked, 9);
}
