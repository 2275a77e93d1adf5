#include "tests/support/contents_test.h"

class Regions : public ContentsTest {
 protected:
  Regions() {
    scratch.write("a.npy", npy("'|u1'", "(3, 4, 5)", counting<uint8_t>(60)));
    scratch.write("model",
                  safetensors(entry("a", "U8", "[2,3]", 0, 6) + ',' + entry("b", "U8", "[4]", 6, 10) + ',' +
                                  entry("c", "U8", "[3,2]", 10, 16),
                              "abcdefghijklmnop"));
  }

  static Reading within(const std::vector<std::string>& texts, Reading reading = {}) {
    for (const std::string& text : texts) reading.regions.push_back(Region::parse(text));
    return reading;
  }
  Dataset part(const std::string& name, const std::vector<std::string>& texts,
               const Reading& rest = {}) const {
    return loadDataset(scratch.path(name), within(texts, rest));
  }
};

TEST_F(Regions, ArePrintedAsTheyAreRead) {
  for (const char* text : {"0,2:5,-10:,:", "...,3", "-1,...,:3", "10MB:20MB", "0B:4097B", "1GiB:"})
    EXPECT_EQ(Region::parse(text).text(), text);
  EXPECT_EQ(Region::parse(" [0, 2 : 5, ...] ").text(), "0,2:5");
  EXPECT_EQ(Region::ofBox({{1, 2}, {1, 3}}), Region::parse("1,2:5"));
}

TEST_F(Regions, ThatMakeNoSenseAreRefusedWithTheCause) {
  EXPECT_REFUSED(Region::parse("0:10:2"), "has a step");
  EXPECT_REFUSED(Region::parse("5:5"), "is empty");
  EXPECT_REFUSED(Region::parse("2MB:1MB"), "is empty");
  EXPECT_REFUSED(Region::parse("1,,2"), "is missing");
  EXPECT_REFUSED(Region::parse("1.5:3"), "'1.5' is not an index");
  EXPECT_REFUSED(Region::parse("...,1,..."), "more than one");
  EXPECT_REFUSED(Region::parse("lat=3"), "is not a region");
  EXPECT_REFUSED(part("a.npy", {"3"}), "the region 3 lies outside 'a' (uint8, 3 × 4 × 5)");
  EXPECT_REFUSED(part("a.npy", {"0,0,0,0"}), "has 4 sides");
  EXPECT_REFUSED(part("text", {"10:20"}), "bytes need a unit");
  EXPECT_REFUSED(part("text", {"1MB:"}), "beyond the last of the 50,000 bytes");
}

TEST_F(Regions, ABoxIsAnArrayOfItsOwn) {
  const Dataset box = part("a.npy", {"1:,-1,1:3"});
  EXPECT_EQ(box.name, "a.npy[1:,-1,1:3]");
  EXPECT_EQ(bytesOf(box), packed<uint8_t>({36, 37, 56, 57}));
  EXPECT_EQ(box.items.at(0).dimensions, (Dimensions{2, 1, 2}));
  EXPECT_EQ(box.storedBytes, 4);
  EXPECT_EQ(bytesOf(part("a.npy", {"2"})), counting<uint8_t>(20, 40));
  EXPECT_EQ(bytesOf(part("a.npy", {"1:,-1,1:3", "...,1"})), packed<uint8_t>({37, 57}));
  EXPECT_EQ(bytesOf(part("a.npy", {"0,:2,:4"}, {.cuttings = {parseCutting("2x2")}})),
            packed<uint8_t>({0, 1, 5, 6, 2, 3, 7, 8}));
}

TEST_F(Regions, ABoxLeavesOutTheArraysThatItMisses) {
  EXPECT_EQ(bytesOf(part("model", {"1,:"})), "defmn");
  EXPECT_EQ(bytesOf(part("model", {"2"})), "iop");
}

TEST_F(Regions, AStretchCountsThroughTheItemsAndHasWholeRows) {
  const std::string text = contentOf(scratch.path("text"));
  EXPECT_EQ(bytesOf(part("text", {"1001B:40kB"})), text.substr(1001, 38'999));
  EXPECT_EQ(bytesOf(part("text", {"1001B:40kB", "9B:1GB"})), text.substr(1010, 38'990));
  EXPECT_EQ(bytesOf(part("text", {"5B:11B"}, {.opening = {false, "float32"}})), text.substr(4, 8));
  EXPECT_EQ(bytesOf(part("model", {"5B:11B"})), "fghijk");
  const Dataset rows = part("a.npy", {"17B:27B"});
  EXPECT_EQ(bytesOf(rows), counting<uint8_t>(15, 15));
  EXPECT_EQ(rows.items.at(0).dimensions, (Dimensions{3, 5}));
}

TEST_F(Regions, ASampleLiesWithinItsRegion) {
  scratch.write("large", std::string(3'000'000, 'a') + std::string(4'000'000, 'b') + "aaa");
  const Dataset sample = part("large", {"3MB:7MB"}, {.sampleBytes = 1'000'000});
  EXPECT_EQ(sample.totalBytes, 4'000'000);
  EXPECT_TRUE(sample.isSample());
  EXPECT_EQ(bytesOf(sample).find('a'), std::string::npos);
}

TEST_F(Regions, SomeItemsOfAStretchKeepTheirBytes) {
  const auto narrowed = [&](const char* pattern) {
    return bytesOf(
        loadDataset(scratch.path("model"), withOnlyItems(list("model"), within({"5B:11B"}), {pattern})));
  };
  EXPECT_EQ(narrowed("[ac]"), "fk");
  EXPECT_EQ(narrowed("b"), "ghij");
  EXPECT_EQ(narrowed("c"), "k");
}

TEST_F(Regions, OfATraceAreTheCopiesThatTheyMeet) {
  scratch.writeTrace("t", "end_us,call,bytes\n1,h2d,3\n2,launch,0\n3,d2h,2\n4,h2d,4\n5,h2d,1\n",
                     "abcdefghij");
  const Dataset copies = part("t", {"4B:6B"});
  EXPECT_EQ(bytesOf(copies), "defghi");
  EXPECT_EQ(copies.messages, (std::vector<Message>{{2}, {4}}));
  EXPECT_FALSE(copies.isSample());
  EXPECT_EQ(bytesOf(part("t", {"4B:6B", "2B:"})), "fghi");
  EXPECT_REFUSED(part("t", {"0:2"}), "is a trace");
}

TEST_F(Regions, AreCodedAgainstTheSameRegionOfTheBase) {
  const std::string same = noise(40'000);
  scratch.write("new.npy", npy("'|u1'", "(2, 40000)", noise(40'000, 2) + same));
  scratch.write("old.npy", npy("'|u1'", "(2, 40000)", noise(40'000, 3) + same));
  const auto ratioOf = [&](const std::string& row) {
    const Finished finished =
        run("bench new.npy --base old.npy -c prev+zstd --time 0 --csv - --region " + row);
    return std::stod(parseCsv(finished.output).at(0).at("ratio"));
  };
  EXPECT_LT(ratioOf("0"), 1.1);
  EXPECT_GT(ratioOf("1"), 100);
}

TEST_F(Regions, InspectNamesAndShapesThem) {
  const CsvRow row = parseCsv(run("inspect a.npy --region ...,1:3 --csv -").output).at(0);
  EXPECT_EQ(row.at("dataset") + ' ' + row.at("shape"), "a.npy[...,1:3] 3x4x2");
}

TEST_F(Regions, ASliceOfALargePlaneIsThinnedEvenly) {
  const std::string pixels = noise(size_t{3072} * 1024 * 3);
  scratch.write("picture.npy", npy("'|u1'", "(3072, 1024, 3)", pixels));
  const Slice green = sliceOf("picture.npy", "*", 1);
  std::vector<double> wanted;
  for (size_t row = 1; row < 3072; row += 3) {
    for (size_t column = 0; column < 1024; ++column)
      wanted.push_back(static_cast<uint8_t>(pixels[(row * 1024 + column) * 3 + 1]));
  }
  EXPECT_EQ(green.rows.step, 3);
  EXPECT_TRUE(green.values == wanted);
}

TEST_F(Regions, AreKeptInARunAndRepeated) {
  for (const auto& [options, name] : {std::pair{"--region :,1: --region 0", "model[:,1:][0]"},
                                      {"--select c --region 1:", "model/c[1:]"},
                                      {"--each --region 1B:8B", "model/a[1B:8B]"}}) {
    const CsvRow first =
        parseCsv(run(fmt::format("bench model {} -c lz4 --time 0 --json run.json --csv -", options)).output)
            .at(0);
    EXPECT_EQ(first.at("dataset"), name);
    const Finished again = run("repeat run.json --csv -");
    EXPECT_EQ(again.status, 0) << again.errors;
    EXPECT_THAT(again.errors, Not(HasSubstr("changed")));
    for (const char* column : {"dataset", "compressed_bytes"})
      EXPECT_EQ(parseCsv(again.output).at(0).at(column), first.at(column));
  }
}
