#include <random>

#include "core/explain/explanation.h"
#include "core/words/finding_words.h"
#include "tests/support/contents_test.h"
#include "tests/support/tensors.h"

namespace {

class Explaining : public ContentsTest {
 protected:
  struct Array {
    std::string name;
    const char* type;
    std::string bytes;
  };

  void writeModel(const std::vector<Array>& arrays) const {
    std::string entries;
    std::string data;
    for (const auto& [name, type, bytes] : arrays) {
      entries += (entries.empty() ? "" : ",") +
                 entry(name, type, fmt::format("[{}]", bytes.size() * 8 / std::stoi(type + 1)), data.size(),
                       data.size() + bytes.size());
      data += bytes;
    }
    scratch.write("model.safetensors", safetensors(entries, data));
  }

  Explanation explained(const std::string& name = "model.safetensors",
                        const ExplainSettings& settings = {}) const {
    const ContentsPtr contents = list(name);
    return explain({contents, selectItems(*contents, {})}, settings);
  }

  // "item kind saving" for each row of the CSV.
  std::vector<std::string> rowsOf(const std::string& arguments = "model.safetensors") const {
    const Finished finished = run("explain --csv - " + arguments);
    EXPECT_EQ(finished.status, 0) << finished.errors;
    std::vector<std::string> rows;
    for (const CsvRow& row : parseCsv(finished.output))
      rows.push_back(fmt::format("{} {} {}", row.at("item"), row.at("finding"), row.at("saving_bytes")));
    return rows;
  }

  // Runs the first command that `explain` prints, and returns how much smaller its second row is.
  double gainOfTrying(const std::string& arguments) const {
    const std::string text = run("explain " + arguments).output;
    const size_t start = text.find("Try: ");
    if (start == std::string::npos) return 0;
    const Finished tried =
        runCommand(text.substr(start + 5, text.find('\n', start) - start - 5) + " --time 0 --csv -", scratch);
    EXPECT_EQ(tried.status, 0) << tried.errors;
    double plain = 0;
    double best = 0;
    for (const CsvRow& row : parseCsv(tried.output)) {
      if (plain == 0) plain = std::stod(row.at("ratio"));
      best = std::max(best, std::stod(row.at("ratio")));
    }
    return best / plain;
  }

  float normal() { return normal_(random_); }
  std::string weights(size_t bytes) {
    return arrayOf(bytes, [&](size_t) { return normal(); });
  }
  std::string halves(size_t bytes) {
    return arrayOf(bytes, [&](size_t) {
      return std::bit_cast<float>(std::bit_cast<uint32_t>(normal() + 8) & 0xFFFFE000);
    });
  }

  std::mt19937 random_{1};
  std::normal_distribution<float> normal_;
};

}  // namespace

TEST_F(Explaining, SavesEachByteOnceAndTheMostFirst) {
  const std::string half = halves(40'000);
  writeModel(
      {{"half", "F32", half},
       {"again", "F32", half},
       {"zeros", "F32", std::string(30'000, '\0')},
       {"zeros too", "F32", std::string(8000, '\0')},
       {"ids", "I64", arrayOf(16'000, [&](size_t) { return static_cast<int64_t>(random_() % 1000) - 5; })},
       {"prices", "F64", arrayOf(8000, [&](size_t) { return random_() % 30'000 / 100.0; })},
       {"sea", "F32", arrayOf(3200, [&](size_t i) { return i % 4 ? NAN : static_cast<float>(i % 100); })}});
  EXPECT_THAT(rowsOf(),
              ElementsAre("again duplicate 40000", "zeros constant 29996", "half narrower-type 20000",
                          "ids narrower-type 12000", "zeros too constant 7996", "prices decimals 6000",
                          "sea mostly-missing 2300", "sea narrower-type 600"));
  EXPECT_THAT(
      run("explain model.safetensors").output,
      AllOf(HasSubstr("'again' is a copy of 'half'"), HasSubstr("2 items are constant"),
            HasSubstr("'half' is float16 stored as float32"), HasSubstr("'ids' is int16 stored as int64"),
            HasSubstr("2 decimals, stored as float64"), HasSubstr("600 of 800 values, 75%")));
}

TEST_F(Explaining, LikeFindingsAreOneSentenceAndARowEach) {
  std::vector<Array> arrays;
  for (int i = 0; i < 650; ++i) arrays.push_back({fmt::format("layer.{}", i), "F32", halves(400)});
  writeModel(arrays);
  EXPECT_EQ(headlineOf(explained()),
            "650 items are float16 stored as float32: 130 kB (50%) can be saved without loss.");
  EXPECT_EQ(rowsOf().size(), 650);
  EXPECT_GT(gainOfTrying("model.safetensors"), 1);
}

TEST_F(Explaining, OneValueThatNoSampleMeetsRefutesAClaim) {
  const auto spoilt = [](std::string bytes) {
    return bytes.replace(bytes.size() - 4, 4, "\x01\x02\x03\x40");
  };
  const std::string half = halves(6 << 20);
  const std::string ramp = counting<uint32_t>(1 << 21, 1 << 30);
  writeModel({{"half", "F32", spoilt(half)},
              {"zeros", "I32", spoilt(std::string(6 << 20, '\0'))},
              {"ramp", "I32", ramp},
              {"nearly", "I32", spoilt(ramp)},
              {"copy", "I32", ramp}});
  std::optional<Explanation> early;
  const Explanation checked =
      explained("model.safetensors", {.onEarly = [&](const Explanation& one) { early = one; }});
  ASSERT_TRUE(early && !early->isComplete);
  ASSERT_EQ(early->groups.size(), 3);
  for (const FindingGroup& group : early->groups)
    EXPECT_THAT(describe(group.findings, *early).evidence, HasSubstr("rests on a sample of"));

  std::vector<std::string> sure;
  for (const FindingGroup& group : checked.groups) {
    if (!group.restsOnSample()) sure.push_back(describe(group.findings, checked).claim);
    EXPECT_TRUE(group.isLossy() || !group.restsOnSample());
  }
  EXPECT_TRUE(checked.isComplete);
  EXPECT_THAT(sure, ElementsAre("'copy' is a copy of 'ramp'"));
}

TEST_F(Explaining, AnItemMayBeCopiesOfItsOwnFirstPart) {
  const std::string plane = halves(1'000'000);
  std::string steps;
  for (int i = 0; i < 6; ++i) steps += plane;
  scratch.write("static.npy", npy("'<f4'", "(1, 6, 500, 500)", steps));
  steps[steps.size() - 2] ^= 1;
  scratch.write("nearly.npy", npy("'<f4'", "(1, 6, 500, 500)", steps));
  scratch.write("twice", noise(700'001) + noise(700'001));
  EXPECT_THAT(rowsOf("static.npy nearly.npy twice"),
              ElementsAre("static duplicate 5000000", "static narrower-type 500000",
                          "nearly narrower-type 3000000", "twice duplicate 700001"));
}

TEST_F(Explaining, WhatThereWasNoTimeToCheckSaysSo) {
  writeModel({{"half", "F32", halves(6 << 20)}});
  const Explanation hurried = explained("model.safetensors", {.time = TimeSlot::ofNext(Seconds(0))});
  EXPECT_FALSE(hurried.isComplete);
  EXPECT_THAT(headlineOf(hurried), AllOf(HasSubstr("is float16"), HasSubstr("going by a sample")));
  EXPECT_THAT(run("explain model.safetensors").output, HasSubstr("Checked on all 6.29 MB"));
}

TEST_F(Explaining, RandomDataGivesNothingButItsNoise) {
  for (const size_t bytes : {4096, 80'000, 5'000'000}) {
    writeModel({{"normal", "F32", weights(bytes)},
                {"uniform", "F64",
                 arrayOf(bytes, [&](size_t) { return std::generate_canonical<double, 53>(random_); })},
                {"words", "I32", noise(bytes)}});
    scratch.write("bytes", noise(bytes, 2));
    const std::vector<std::string> rows = rowsOf("model.safetensors bytes");
    EXPECT_THAT(rows, testing::Each(testing::EndsWith(" noise-bits 0")));
    EXPECT_GE(rows.size(), bytes > 4096 ? 4 : 3);
  }
  EXPECT_THAT(run("explain text").output, HasSubstr("Nothing stands out"));
}

TEST_F(Explaining, NoiseIsWhatLiesBelowASignal) {
  const auto signal = [](size_t i) {
    return static_cast<float>(1.5 + 0.4 * std::sin(static_cast<double>(i) / 3000));
  };
  const auto noisy = [&](size_t i) { return signal(i) + std::ldexp(normal(), -13); };
  writeModel(
      {{"noisy", "F32", arrayOf(400'000, noisy)},
       {"clean", "F32", arrayOf(400'000, signal)},
       {"on a grid", "F32", arrayOf(400'000, [&](size_t i) { return std::round(noisy(i) * 2777) / 2777; })}});
  const Explanation found = explained();
  ASSERT_EQ(found.groups.size(), 1);
  ASSERT_EQ(found.groups[0].findings.size(), 1);
  const Finding& finding = found.groups[0].findings[0];
  EXPECT_EQ(finding.name, "noisy");
  EXPECT_NEAR(finding.as<Finding::NoiseBits>()->bits, 11, 1);
  EXPECT_EQ(found.losslessSavingBytes(), 0);
  EXPECT_GT(gainOfTrying("model.safetensors --select noisy"), 2);
}

TEST_F(Explaining, RecordsOfAPlainFileCanBeTried) {
  std::string file = noise(123);
  for (int i = 0; i < 20'000; ++i)
    file += lengthField(1000 + 7 * i, 4) + lengthField(random_() % 16, 1) + "fixed" +
            lengthField(i * i / 999, 4) + "end";
  scratch.write("it's -here", file);
  EXPECT_THAT(run("explain it*").output, HasSubstr("17-byte records"));
  EXPECT_GT(gainOfTrying("it*"), 2);
}

TEST_F(Explaining, SavingsAreOfWhatTheCompressedFileTakes) {
  scratch.write("ids.npy", npy("'<i8'", "(50000,)",
                               arrayOf(400'000, [&](size_t) -> int64_t { return random_() % 200; })));
  ASSERT_EQ(runCommand("gzip ids.npy && gzip -k text", scratch).status, 0);
  const Explanation found = explained("ids.npy.gz");
  ASSERT_EQ(found.groups.size(), 2);
  // Each value holds 7.6 bits, which no type saves.
  EXPECT_NEAR(found.storedBytes - found.groups[0].savingBytes(), 49'000, 1500);
  EXPECT_THAT(describe(found.groups[1].findings, found).claim, HasSubstr("compressed already, with gzip"));
  EXPECT_THAT(rowsOf("--type bytes text.gz"), ElementsAre("text.gz already-compressed 0"));
}

TEST_F(Explaining, ATracesTransfersAreItsItems) {
  const std::string buffer = prose(5000);
  scratch.writeTrace("trace", "end_us,call,bytes\n1,h2d,5000\n2,h2d,5000\n3,d2h,4000\n",
                     buffer + buffer + std::string(4000, '\0'));
  EXPECT_THAT(rowsOf("trace"), ElementsAre("transfer 2 duplicate 5000", "transfer 3 constant 3999"));
  EXPECT_GT(gainOfTrying("trace"), 1.5);
}

TEST_F(Explaining, AnInputThatIsNotThereCostsOnlyItself) {
  scratch.write("zeros", std::string(1000, '\0'));
  const Finished finished = run("explain absent zeros");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.errors, HasSubstr("absent"));
  EXPECT_THAT(finished.output, HasSubstr("'zeros' is constant"));
}
