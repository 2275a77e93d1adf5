#include "core/datasets/loader.h"
#include "tests/support/core_test.h"

namespace {

constexpr const char* calls = "end_us,call,bytes\n10.5,h2d,3\n20,launch,0\n40,d2h,2\n";

}  // namespace

TEST(Trace, EachCopyIsAMessageAndTheTimelineIsScaled) {
  const Scratch scratch;
  const Dataset trace = loadDataset(
      scratch.writeTrace("t", calls, "abcde", R"({"format": 1, "title": "T", "unrecorded_wall_us": 20})"));
  EXPECT_EQ(trace.messages, (std::vector<Message>{{3}, {2}}));
  ASSERT_EQ(trace.calls.size(), 3);
  EXPECT_DOUBLE_EQ(trace.calls[2].gapSeconds, 10e-6);
}

TEST(Trace, CallsSavedByASpreadsheetGiveTheSameTrace) {
  const Scratch scratch;
  for (const char* saved :
       {"\xEF\xBB\xBFMy trace;;\r\n\r\nEnd_us;Call;Bytes\r\n10,5;H2D;3\r\n;;\r\n20;launch;\r\n40;\"d2h\";2",
        "bytes\tnote\tcall\tend_us\r3\tx\th2d\t1.05E+1\r0\t\tlaunch\t20\r2.0\t\t d2h \t40\r"}) {
    const Dataset trace = loadDataset(scratch.writeTrace("t", saved, "abcde"));
    EXPECT_EQ(trace.messages, (std::vector<Message>{{3}, {2}}));
    EXPECT_DOUBLE_EQ(trace.calls.at(0).gapSeconds, 10.5e-6);
    EXPECT_EQ(trace.calls.at(1).kind, CallKind::Launch);
  }
}

TEST(Trace, DamageIsRefusedWithItsCause) {
  const Scratch scratch;
  const auto load = [&](auto... parts) { loadDataset(scratch.writeTrace("t", parts...)); };
  EXPECT_REFUSED(load(calls, "abcd"), "payload is cut short");
  EXPECT_REFUSED(load(calls, "abcdef"), "payload is longer");
  EXPECT_REFUSED(load("end_us,call,bytes\n1,copy,3\n", "abc"), "line 2: the call 'copy'");
  EXPECT_REFUSED(load("end_us,call,bytes\n1,h2d,-3\n", "abc"), "line 2: bytes");
  EXPECT_REFUSED(load("end_us,call,bytes\n2,h2d,3\n1,sync,0\n", "abc"), "back in time");
  EXPECT_REFUSED(load("end_us,call,bytes\n1,sync,0\n", ""), "empty");
  EXPECT_REFUSED(load("1,h2d,3\n", "abc"), "no header");
  EXPECT_REFUSED(load(calls, "abcde", R"({"format": 2})"), "newer version");
  EXPECT_REFUSED(load(calls, "abcde", R"({"format": 1, "tit)"), "about.json: it is cut short");
}

TEST(Trace, ACutCompressedPayloadIsRefused) {
  const Scratch scratch;
  std::filesystem::copy(bundledPath("embedding-training"), scratch.path("t"));
  scratch.write("t/payload.bin.zst", contentOf(scratch.path("t/payload.bin.zst")).substr(0, 500'000));
  EXPECT_REFUSED(loadDataset(scratch.path("t")), "payload is cut short");
}

TEST(Trace, ASampleIsATraceOfItsOwn) {
  const Dataset sample = loadDataset("lm-serving", {.sampleBytes = MiB});
  std::vector<Message> copies;
  for (const Call& call : sample.calls) {
    if (call.bytes) copies.push_back({call.bytes});
  }
  EXPECT_EQ(sample.measuredBytes, MiB);
  EXPECT_EQ(copies, sample.messages);
}

// The ratios come from calling Debian 12's libraries directly, copy by copy.
TEST(Trace, BundledOnesAreMeasuredCopyByCopy) {
  const std::map<std::string, std::vector<double>> expected{{"cnn-training", {2.015, 2.325, 2.700}},
                                                            {"embedding-training", {1.686, 1.836, 1.835}},
                                                            {"lm-serving", {1.041, 1.366, 1.365}},
                                                            {"photo-denoising", {1.049, 1.195, 1.250}}};
  for (const auto& [name, ratios] : expected) {
    const std::vector<Row> rows = survey(std::make_shared<Dataset>(loadDataset(name)), "lz4,zstd:1,zstd:3");
    for (size_t i = 0; i < rows.size(); ++i) {
      EXPECT_NEAR(static_cast<double>(rows[i].dataset->measuredBytes) / rows[i].compressedBytes, ratios[i],
                  ratios[i] * 0.01)
          << name;
    }
  }
}

TEST(Trace, TimesThatASavedRunCouldNotHoldAreRefused) {
  const Scratch scratch;
  EXPECT_REFUSED(loadDataset(scratch.writeTrace("t", "end_us,call,bytes\n9e16,h2d,1\n", "x")),
                 "centuries apart");
}
