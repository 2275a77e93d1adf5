#include "tests/support/checkpoints.h"
#include "tests/support/contents_test.h"
#include "tests/support/tensor_program_test.h"

namespace {

class TensorCheckpoints : public TensorProgram {
 protected:
  using Tensors = std::vector<std::pair<std::string, std::string>>;

  // The name decides the values.
  static Tensors::value_type tensor(const std::string& name, double step = 0, size_t count = 100'000) {
    return {name, weights(PACKSCOPE_TENSOR_BFLOAT16, count, step, std::hash<std::string>()(name))};
  }

  void save(const std::string& file, const Tensors& tensors, const std::string& step = "1") const {
    std::string entries = R"("__metadata__":{"step":")" + step + "\"}", data;
    for (const auto& [name, bytes] : tensors) {
      entries += ',' + entry(name, "BF16", fmt::format("[{}]", bytes.size() / 2), data.size(),
                             data.size() + bytes.size());
      data += bytes;
    }
    scratch.write(file, safetensors(entries, data));
  }

  // Of a round trip.
  size_t packedSize(const std::string& file, const std::string& options = {}) const {
    succeeding(fmt::format("pst -qf {0} {1} && pst -dc {0}.pst {1} | cmp - {0}", file, options));
    return content(file + ".pst").size();
  }
};

constexpr double smallStep = 1.5e-5;

}  // namespace

TEST_F(TensorCheckpoints, ThreadsChangeNoByteInFilesOrPipes) {
  Tensors earlier, later;
  const std::string before = tensor("w").second, after = tensor("w", smallStep).second;
  for (int i = 0; i < 30; ++i) {
    earlier.emplace_back(std::to_string(i), "");
    later.emplace_back(std::to_string(i), "");
    for (int part = 0; part < i % 8; ++part) {
      earlier.back().second += before.substr(2 * (i + part));
      later.back().second += after.substr(2 * (i + part));
    }
  }
  save("old", earlier);
  save("new", later);
  for (const std::string options : {"-1", "-2", "--base old"}) {
    succeeding(fmt::format(
        "pst -f -T1 {0} new && pst -c -T5 {0} new | cmp - new.pst && cat new | pst {0} | cmp - new.pst",
        options));
    succeeding(fmt::format("cat new.pst | pst -d -T3 {0} | cmp - new", options));
  }
  succeeding("pst -f -T1 --error 1% new && pst -c -T4 --error 1% new | cmp - new.pst");
  EXPECT_THAT(failing("pst -T many new", 2), HasSubstr("not a number of threads"));
}

TEST_F(TensorCheckpoints, TensorsAreMatchedByNameAndShapeInAnyOrder) {
  save("old", {tensor("a"), tensor("gone"), tensor("b"), tensor("frozen"), tensor("grown")});
  save("same", {tensor("frozen"), tensor("b"), tensor("a")});
  EXPECT_LT(packedSize("same", "--base old"), 600);
  save("moved", {tensor("b", smallStep), tensor("frozen"), tensor("a", smallStep)});
  const size_t moved = packedSize("moved", "--base old");
  EXPECT_LT(moved, 400'000 / 12);
  save("mixed", {tensor("new"), tensor("b", smallStep), tensor("grown", 0, 100'001), tensor("a", smallStep)});
  EXPECT_NEAR(packedSize("mixed", "--base old"), moved + 400'000 / 1.49, 4000);
  EXPECT_THAT(succeeding("pst -l mixed.pst"), HasSubstr("4 tensors against old"));

  save("other", {tensor("c")});
  EXPECT_THAT(succeeding("pst --base old other && pst -dc other.pst | cmp - other"),
              HasSubstr("nothing in the base"));
  save("unrelated", {{"a", tensor("c").second}, {"b", tensor("d").second}});
  EXPECT_LE(packedSize("unrelated", "--base old"), packedSize("unrelated") + 60);
}

TEST_F(TensorCheckpoints, TinyTensorsAndTheirHeaderCostLittle) {
  Tensors earlier, later;
  for (int i = 0; i < 3000; ++i) {
    earlier.push_back(tensor(fmt::format("layers.{}.bias", i), 0, 128));
    later.push_back(tensor(earlier.back().first, smallStep, 128));
  }
  save("old", earlier, "900");
  save("new", later, "1000");
  EXPECT_LT(packedSize("new", "--base old"), 3000 * 256 / 11);
  EXPECT_LE(packedSize("new", "-2"), packedSize("new"));
  EXPECT_THAT(succeeding("pst -l new.pst"), HasSubstr("3,000 tensors"));
}

TEST_F(TensorCheckpoints, LevelTwoKnowsTheTensorsAndStillFindsRepeats) {
  const std::string ids = counting<int32_t>(50'000);
  scratch.write("model",
                safetensors(entry("a", "U8", "[3]", 0, 3) + ',' + entry("ids", "I32", "[50000]", 3, 200'003),
                            "abc" + ids));
  EXPECT_LT(packedSize("model", "-2"), 500);
  save("tied", {tensor("in"), {"out", tensor("in").second}});
  EXPECT_LT(packedSize("tied", "-2"), 140'000);
  EXPECT_THAT(succeeding("head -c 999 tied >cut; pst -2 cut && pst -dc cut.pst | cmp - cut"),
              HasSubstr("it lacks"));
}

TEST_F(TensorCheckpoints, AHeaderThatIsOddOrWrongCostsOnlyRatio) {
  const std::string first = entry("a", "I32", "[50]", 0, 200);
  for (const auto& [entries, words] : std::vector<std::pair<std::string, std::string>>{
           {R"("b\"}" : { "data_offsets" : [ 200, 400 ], "shape" : [ 2, 25 ], "dtype" : "F32" },)" + first,
            "2 tensors"},
           {first + ',' + entry("b", "F32", "[50]", 100, 300), "overlap"},
           {first + ',' + entry("b", "F32", "[51]", 200, 400), "1 tensor"},
           {entry("b", "F8_E4M3", "[100]", 300, 400) + ',' + first, "2 tensors"},
           {entry("b", "F32", "[4294967296,4294967296]", 0, 400), "overflows"},
           {R"("a":{"dtype":"\)", "no tensor"}}) {
    scratch.write("odd", safetensors(entries, counting<int32_t>(100)));
    EXPECT_THAT(succeeding("pst -2fv odd --base odd && pst -dc odd.pst --base odd | cmp - odd"),
                HasSubstr(words));
  }
}

TEST_F(TensorCheckpoints, ArraysAndPlainFilesAreBasesToo) {
  const std::string before = weights(PACKSCOPE_TENSOR_FLOAT16, 200'000),
                    after = weights(PACKSCOPE_TENSOR_FLOAT16, 200'000, smallStep);
  scratch.write("old.npy", npy("'>f2'", "400, 500", swapped(before, 2), 2));
  scratch.write("new.npy", npy("'>f2'", "400, 500", swapped(after, 2)));
  EXPECT_LT(packedSize("new.npy", "--base old.npy"), 86'000);
  scratch.write("old", before);
  scratch.write("new", after + "and more");
  EXPECT_LT(packedSize("new", "--base old"), 88'000);
  EXPECT_LT(packedSize("old", "--base new"), 88'000);
  scratch.write("drifted",
                "a name" + after.substr(0, 200'000) + std::string(64, ' ') + after.substr(200'000));
  EXPECT_LT(packedSize("drifted", "--base old"), 100'000);
  EXPECT_LT(packedSize("old", "--base drifted"), 100'000);
}

TEST_F(TensorCheckpoints, AWrongOrMissingBaseIsRefusedBeforeAnyByteIsWritten) {
  save("old", {tensor("a"), tensor("b")});
  save("new", {tensor("a", smallStep), tensor("b", smallStep)});
  scratch.write("touched", content("old").replace(390'000, 2, "no"));
  succeeding("pst --base old --rm new; cp old copy; pst copy");
  for (const auto& [options, words] : {std::pair{"", "against old, which --base has to name"},
                                       {"--base absent", "the base absent: cannot read it"},
                                       {"--base text", "wrong base: text has 50,000 bytes"},
                                       {"--base touched", "wrong base: touched has the size"},
                                       {"--base copy.pst", "restore it first"},
                                       {"--base /dev/null", "a file or a folder"}}) {
    EXPECT_THAT(failing(fmt::format("pst -d --rm new.pst {}", options)), HasSubstr(words));
    EXPECT_EQ(shell(fmt::format("pst -dc new.pst {}", options)).output, "");
  }
  EXPECT_THAT(files(), ElementsAre("copy", "copy.pst", "new.pst", "old", "text", "touched"));
  EXPECT_THAT(failing("packscope-cli inspect new.pst"), HasSubstr("only what changed since old"));
  succeeding("pst -t --base copy new.pst && pst -d --base . new.pst");
}

TEST_F(TensorCheckpoints, TheBaseIsNeitherRemovedNorReplaced) {
  save("step-1", {tensor("a")});
  save("step-2", {tensor("a", smallStep)});
  EXPECT_THAT(succeeding("pst --rm --base step-1 step-*"),
              HasSubstr("not removed, because it is a part of the base"));
  EXPECT_THAT(files(), ElementsAre("step-1", "step-1.pst", "step-2.pst", "text"));
  succeeding("pst -t step-1.pst");
  EXPECT_THAT(failing("pst -df --base step-1 step-2.pst -o step-1"),
              HasSubstr("would replace a part of the base"));
  EXPECT_THAT(failing("pst -df --base . step-2.pst -o step-1"),
              HasSubstr("would replace a part of the base"));
  EXPECT_THAT(succeeding("mkdir links; ln -s ../text links; pst --rm --base links text"),
              HasSubstr("not removed"));
  EXPECT_THAT(failing("pst --base step-1 --error 1 text", 2), HasSubstr("is lossless"));
}

TEST_F(TensorCheckpoints, FoldersGoFileByFileAndTensorsMayChangeShards) {
  save("old/model/1-of-2.safetensors", {tensor("a"), tensor("b")});
  save("old/model/2-of-2.safetensors", {tensor("c")});
  save("new/model/1-of-3.safetensors", {tensor("a", smallStep)});
  save("new/model/2-of-3.safetensors", {tensor("c", smallStep), tensor("b", smallStep)});
  scratch.write("old/state/rng", noise(50'000));
  scratch.write("new/state/rng", noise(50'000));
  scratch.write("new/notes", "new");
  EXPECT_THAT(succeeding("cp -r new kept && pst -r --rm new --base old"),
              HasSubstr("new/notes: compressed on its own"));
  EXPECT_LT(std::stoi(succeeding("find new -type f | xargs cat | wc -c")), 600'000 / 11.5);
  EXPECT_THAT(failing("pst -t new/model/2* --base old/model/1*"), HasSubstr("has to name their folder"));
  succeeding("mv old renamed && pst -dr --rm new --base renamed && diff -r new kept");
}

TEST_F(TensorCheckpoints, AFolderSparesWhatIsNoFileAndReportsInOrder) {
  for (int i = 100; i < 200; ++i) scratch.write(fmt::format("in/deep/{}", i), prose(i));
  EXPECT_THAT(succeeding("mkfifo in/pipe; ln -s .. in/loop; ln -s ../text in/link; pst -r -T4 in"),
              AllOf(HasSubstr("in/pipe: left out"), HasSubstr("in/loop: left out")));
  const std::vector<std::string> lines = split(trimmed(failing("pst -qr -T4 in")), '\n');
  EXPECT_THAT(lines, AllOf(testing::SizeIs(101), testing::Each(HasSubstr("exists already"))));
  EXPECT_TRUE(std::ranges::is_sorted(lines));
  EXPECT_EQ(succeeding("pst -qlr in | grep -c lossless; pst -qtr in"), "101\n");
  EXPECT_THAT(failing("pst -r in -o out", 2), HasSubstr("beside its input"));
  EXPECT_THAT(succeeding("mkdir empty; pst -dr empty"), HasSubstr("no .pst file"));
}

TEST_F(TensorCheckpoints, TheSampleOfFormat2Opens) {
  save("base.safetensors", {{"a", weights(PACKSCOPE_TENSOR_BFLOAT16, 9000)}, {"b", counting<int16_t>(50)}});
  save("expected",
       {{"b", counting<int16_t>(50)},
        {"new", "1234"},
        {"a", weights(PACKSCOPE_TENSOR_BFLOAT16, 9000, 0x1p-14)}},
       "20");
  const std::string sample = shellWord((sourceFolder() / "tests/samples/tensor-file-format-2.pst").string());
  succeeding("pst -dc --base base.safetensors " + sample + " | cmp - expected");
}
