#include <random>
#include <set>

#include "core/analysis/result.h"
#include "core/datasets/inputs.h"
#include "core/scenarios/booth.h"
#include "core/scenarios/halo_exchange.h"
#include "core/scenarios/journey.h"
#include "core/scenarios/picture_job.h"
#include "core/scenarios/spin_glass.h"
#include "tests/support/core_test.h"

namespace {

// One upload in chunks of 1 MB, which take 1 ms each on `slowRoute` once they are halved.
Lane halvingLane(size_t chunks, double compressSeconds, double decompressSeconds) {
  const Step upload{.kind = Step::Kind::Upload, .count = chunks, .bytes = 1e6 * static_cast<double>(chunks)};
  return {.workload = std::make_shared<const Workload>(Workload{{upload}, std::vector<double>(chunks, 1e6)}),
          .coding = std::make_shared<const Coding>(
              Coding{std::vector<CodedChunk>(chunks, {5e5, compressSeconds, decompressSeconds})})};
}

const Route slowRoute{customLink(5e8, 2e-4)};

// How many parcels wait at each station.
std::array<int, 4> queuesAt(const Journey& journey, double seconds) {
  std::array<int, 4> queues{};
  for (const Parcel& parcel : journey.parcels) {
    for (size_t i = 0; i < queues.size(); ++i)
      queues[i] += parcel.visits[i].arrives <= seconds && seconds < parcel.visits[i].starts;
  }
  return queues;
}

}  // namespace

TEST(Journey, HasItsQueueAtTheBottleneckHoweverManyChunksThereAre) {
  for (const size_t chunks : {24, 5000}) {
    for (const auto& [lane, slowest] : {std::pair{halvingLane(chunks, 1e-5, 1e-5), Parcel::Link},
                                        {halvingLane(chunks, 9e-3, 1e-5), Parcel::Compress},
                                        {halvingLane(chunks, 1e-5, 9e-3), Parcel::Decompress}}) {
      const Journey journey(lane, slowRoute);
      EXPECT_LE(journey.parcels.size(), 32);
      const std::array<int, 4> queues = queuesAt(journey, journey.seconds * 0.394);
      EXPECT_GE(queues[slowest], 2) << chunks << " chunks, station " << slowest;
      EXPECT_LE(queues[slowest], buffersFor(1));
      for (size_t later = slowest + 1; later < queues.size(); ++later) EXPECT_EQ(queues[later], 0);
      EXPECT_EQ(queues[Parcel::Compress] > 0, slowest == Parcel::Compress);
      EXPECT_DOUBLE_EQ(journey.parcels.back().visits[Parcel::Bus].ends, journey.seconds);
    }
  }
}

TEST(Journey, CarriesEveryByteOfTheModelForwardInTime) {
  std::mt19937 random(5);
  for (int round = 0; round < 60; ++round) {
    Workload workload;
    Coding coding;
    std::array<double, 2> bytes{};
    double wireBytes = 0;
    for (size_t copies = 1 + random() % 300; copies > 0; --copies) {
      const bool returning = random() % 3 == 0;
      Step copy{.kind = returning ? Step::Kind::Download : Step::Kind::Upload,
                .firstChunk = coding.chunks.size(),
                .count = random() % 6};
      for (size_t i = 0; i < copy.count; ++i) {
        const double size = workload.chunkBytes.emplace_back(1 + random() % 100'000);
        coding.chunks.push_back({std::ceil(size / static_cast<double>(1 + random() % 4)),
                                 size * 1e-9 * static_cast<double>(random() % 5), size * 1e-9});
        wireBytes += coding.chunks.back().wireBytes;
        copy.bytes += size;
      }
      bytes.at(returning) += copy.bytes;
      workload.steps.push_back(copy);
    }
    const Route route{.link = slowRoute.link, .threads = 1U << (round % 4)};
    const Journey journey({.workload = std::make_shared<const Workload>(workload),
                           .coding = std::make_shared<const Coding>(coding)},
                          route);
    EXPECT_EQ(journey.seconds, simulateRemote(workload, coding, route));
    EXPECT_EQ(journey.bytes, bytes);
    for (const Parcel& parcel : journey.parcels) {
      wireBytes -= parcel.wireBytes;
      std::vector<double> times{0};
      for (const Parcel::Visit& visit : parcel.visits)
        times.insert(times.end(), {visit.arrives, visit.starts, visit.ends});
      times.push_back(journey.seconds);
      ASSERT_TRUE(std::ranges::adjacent_find(times, [](double a, double b) { return a > b + 1e-12; }) ==
                  times.end())
          << testing::PrintToString(times);
    }
    EXPECT_EQ(wireBytes, 0);
  }
}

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
  EXPECT_EQ(filtered(dot, Treatment::Grayscale).pixels[10 * 21 + 10], 150 * 243 / 256);
  const Picture blurred = filtered(dot, Treatment::Blur);
  EXPECT_EQ(std::ranges::count(blurred.pixels, 3), 81);
  EXPECT_EQ(PictureJob("dot", dot, blurred, Treatment::Blur).dataset->measuredBytes, 2 * dot.pixels.size());
  EXPECT_EQ(filtered({1, 1, 3, {1, 2, 3}}, Treatment::Blur).pixels, (std::vector<uint8_t>{1, 2, 3}));
}

TEST(PictureJob, PopArtGivesAGrayRampSixColoursThatGrowLighter) {
  Picture ramp{256, 1, 1};
  for (int gray = 0; gray < 256; ++gray) ramp.pixels.push_back(gray);
  const Picture poster = filtered(ramp, Treatment::Usual);
  EXPECT_EQ(poster.channels, 3);
  const std::vector<uint8_t> lightness = filtered(poster, Treatment::Grayscale).pixels;
  EXPECT_TRUE(std::ranges::is_sorted(lightness));
  EXPECT_EQ(std::set(lightness.begin(), lightness.end()).size(), 6);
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
  EXPECT_EQ(read(R"("scenes": [{"show": "cat", "work": "blur"}])").scenes.at(0).treatment, Treatment::Blur);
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
