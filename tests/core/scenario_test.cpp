#include "core/analysis/result.h"
#include "core/datasets/inputs.h"
#include "core/scenarios/booth.h"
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

TEST(Booth, Format1OpensWhole) {
  const std::filesystem::path folder = sourceFolder() / "tests/samples";
  const Booth booth = readBooth(folder / "booth-format-1.json");
  EXPECT_EQ(booth.title, "Compression Lab");
  EXPECT_EQ(booth.logo, folder / "logo.png");
  ASSERT_EQ(booth.scenes.size(), 2);
  const Scene& first = booth.scenes[0];
  EXPECT_EQ(std::tie(first.source, first.link.name, first.treatment, first.lead),
            std::tuple(":/photos/coffee.png", "100mbe", Treatment::Grayscale, "A slow link"));
  const Scene& second = booth.scenes[1];
  EXPECT_EQ(std::tie(second.source, second.link.name, second.treatment, second.threads),
            std::tuple(bundledPath("cnn-training"), "ib-edr", Treatment::Bulk, 24U));
}

TEST(Booth, IsReadAsPeopleTypeItAndAMistakeIsNamed) {
  const Scratch scratch;
  const auto read = [&](const std::string& rest) {
    return readBooth(scratch.write("booth.json", "\xEF\xBB\xBF// Ours\r\n{\"format\": 1, " + rest + "}\r\n"));
  };
  EXPECT_EQ(read(R"("Scenes": [{"Show": " Deep Field", "LINK": "10GbE"}])").scenes.at(0).link.name, "10gbe");
  EXPECT_EQ(read(R"("title": "Lab")").scenes.size(), usualBooth().scenes.size());
  for (const auto& [rest, cause] :
       {std::pair{R"("titel": "Lab")", "did you mean 'title'"},
        {R"("scenes": [])", "from 1 to 100 scenes"},
        {R"("scenes": [{"show": "cat"}, {"show": "gone.jpg"}])", "scene 2: 'gone.jpg'"},
        {R"("scenes": [{"show": "cat", "threads": 0}])", "from 1 to 256"},
        {R"("scenes": [{"show": "cat", "link": "10gb"}])", "10gbe"},
        {R"("scenes": ["cat"])", "an object"}})
    EXPECT_THAT(failureOf([&, rest = rest] { read(rest); }), testing::HasSubstr(cause));
}
