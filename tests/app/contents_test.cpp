#include "tests/support/contents_test.h"

#include "core/runs/run_source.h"

class Inspecting : public ContentsTest {
 protected:
  Inspecting() {
    scratch.write("model.bin", safetensors(entry("=a", "F32", "[40,50]", 0, 8000) + ',' +
                                               entry("b[0]", "U8", "[9]", 8000, 8009),
                                           counting<float>(2000) + "123456789"));
  }

  // One column of the rows that are not memcpy's.
  std::vector<std::string> column(const std::string& arguments, const char* name,
                                  const std::string& before = "") const {
    std::vector<std::string> cells;
    for (const CsvRow& row :
         parseCsv(runCommand(before + "packscope-cli " + arguments + " -c lz4 --time 0 --csv -", scratch)
                      .output)) {
      if (row.at("spec") == "lz4") cells.push_back(row.at(name));
    }
    return cells;
  }

  // Runs a copy of the program whose safetensors reader is `script`, or is not installed.
  Finished withReader(const std::string& script, const std::string& arguments) const {
    const std::string reader = "own/lib/packscope/readers/safetensors-reader";
    std::filesystem::remove(scratch.path(reader));
    script.empty() ? scratch.write(reader + ".missing", "it comes in libodd")
                   : scratch.write(reader, "#!/bin/sh\n" + script);
    installProgram(scratch, "own", "codecs");
    return runCommand(fmt::format("chmod -f +x {}; own/bin/packscope-cli {}", reader, arguments), scratch);
  }
};

TEST_F(Inspecting, ListsItemsBySignatureWhateverTheName) {
  EXPECT_EQ(
      run("inspect model.bin text --csv -").output,
      "dataset,item,type,shape,bytes,stored_bytes,stored_as,fill_value,unit,role,missing_values\n"
      "model.bin,'=a,float32,40x50,8000,8000,raw,,,,\nmodel.bin,b[0],uint8,9,9,9,raw,,,,\ntext,text,bytes,,"
      "50000,50000,raw,,,,\n");
  EXPECT_THAT(run("inspect model.bin --select '=*' --chunk 10x25").output,
              AllOf(HasSubstr("a safetensors file: 1 item of 8.00 kB"), HasSubstr("in 8 chunks")));
}

TEST_F(Inspecting, AFileOfArraysIsOpenedUnlessItsBytesAreAskedFor) {
  for (const char* flag : {"", " --contents"})
    EXPECT_THAT(column(std::string("bench model.bin") + flag, "original_bytes"), ElementsAre("8009"));
  const Finished opened = run("bench model.bin text -c zstd --time 0");
  EXPECT_THAT(opened.output, HasSubstr("% of model.bin: "));
  EXPECT_EQ(opened.errors, "");
  EXPECT_THAT(column("bench model.bin --type bytes", "original_bytes"),
              ElementsAre(std::to_string(contentOf(scratch.path("model.bin")).size())));
}

TEST_F(Inspecting, APublicCorpusLiesAsItIs) {
  const std::string model = contentOf(scratch.path("model.bin"));
  const std::string cache = fmt::format("XDG_CACHE_HOME={} ", scratch.path("cache"));
  scratch.write("cache/packscope/corpora/some/model.safetensors", model);
  EXPECT_THAT(column("bench cache/packscope/corpora/some", "original_bytes", cache),
              ElementsAre(std::to_string(model.size())));
  EXPECT_THAT(column("bench cache/packscope/corpora/some --contents", "original_bytes", cache),
              ElementsAre("8009"));
}

TEST_F(Inspecting, ASessionOfAnEarlierReleaseOpensOnlyFiveEndings) {
  const Reading earlier{.opening = {.unasked = OpeningOptions::Unasked::FiveEndings}};
  EXPECT_FALSE(loadDataset(scratch.path("model.bin"), earlier).isOpened);
  EXPECT_TRUE(load("model.safetensors", contentOf(scratch.path("model.bin")), earlier).isOpened);
}

TEST_F(Inspecting, MuchThatIsInNoItemIsNamedAndRulesOutFineAsItIsStored) {
  const std::string array = entry("a", "U8", "[50000]", 0, 50'000);
  scratch.write("tight", safetensors(array, noise(50'000)));
  EXPECT_THAT(run("bench tight -c zstd --time 0").output, HasSubstr("fine as it is stored"));
  scratch.write("loose", safetensors(array + std::string(50'000, ' '), noise(50'000)));
  const Finished loose = run("bench loose -c zstd --time 0");
  EXPECT_THAT(loose.errors, HasSubstr("50.1 kB of its 100 kB are in no item"));
  EXPECT_THAT(loose.output, AllOf(HasSubstr("50% of loose is in no item"), Not(HasSubstr("fine as"))));
  EXPECT_THAT(run("recommend loose --for storage -c lz4 --time 1s").output,
              AllOf(HasSubstr("of the input is in no item"), Not(HasSubstr("Leave it"))));
  EXPECT_THAT(run("inspect loose").output, HasSubstr("50.1 kB in no item"));
}

TEST_F(Inspecting, WhatOurOwnCodecWritesIsOpened) {
  const std::string values = counting<float>(2000);
  scratch.write("a.npy", npy("'>f4'", "(40, 50)", swapped(values, 4)));
  scratch.write("raw", values);
  ASSERT_EQ(
      runCommand("packscope-tensor -2 a.npy && packscope-tensor --type float32 --shape 40x50 raw", scratch)
          .status,
      0);
  for (const char* name : {"a.npy.pst", "raw.pst"}) {
    const Dataset opened = loadDataset(scratch.path(name));
    EXPECT_EQ(bytesOf(opened), values);
    EXPECT_EQ(opened.items.at(0).typeAndShape(), "float32, 40 × 50");
    EXPECT_THAT(opened.items[0].storedAs, testing::StartsWith("tensor:"));
    EXPECT_EQ(*opened.storedBytes + opened.containerBytes, contentOf(scratch.path(name)).size());
    expectRefusedIfCut(name, 1);
  }
}

TEST_F(Inspecting, ItemsAreSelectedAndMeasuredAloneInEveryCommand) {
  EXPECT_THAT(column("bench model.bin --select 'b[0]'", "stored_bytes"), ElementsAre("9"));
  for (const char* command : {"bench", "transfer --link 1gbe"})
    EXPECT_THAT(column(command + std::string(" model.bin --each"), "dataset"),
                ElementsAre("model.bin/=a", "model.bin/b[0]"));
  EXPECT_THAT(run("bench model.bin --select c").errors, HasSubstr("no item matches 'c'; it has =a, b[0]"));
  EXPECT_THAT(column("bench text --batch 10", "cutting"), ElementsAre("10 lines"));
  for (const char* wrong : {"--records words", "--batch 0", "--chunk 4x0", "--chunk 4x4 --records lines"})
    EXPECT_EQ(run(std::string("bench text ") + wrong).status, 2) << wrong;
}

TEST_F(Inspecting, CuttingsAreRowsOfTheirOwnInASavedRunAndAComparison) {
  EXPECT_THAT(column("bench model.bin --chunk 8x8 --chunk 1kB --chunk 40x1 --json a.json", "cutting"),
              ElementsAre("", "8x8", "40x1"));
  const std::vector<DatasetPtr> saved = loadRun(scratch.path("a.json")).datasets();
  ASSERT_EQ(saved.size(), 3);
  EXPECT_EQ(saved[1]->label(), "model.bin, 8x8");
  EXPECT_EQ(saved[1]->storedBytes, 8009);
  EXPECT_EQ(saved[1]->items.at(0).messages, 35);
  column("bench model.bin --chunk 40x1 --json b.json", "cutting");
  std::map<std::string, std::string> verdicts;
  for (const CsvRow& row : parseCsv(run("compare a.json b.json --csv -").output)) {
    if (row.at("metric") == "ratio") verdicts[row.at("cutting")] = row.at("verdict");
  }
  EXPECT_EQ(verdicts, (CsvRow{{"", "absent"}, {"8x8", "absent"}, {"40x1", "same"}}));
}

TEST_F(Inspecting, PipesAreInputs) {
  EXPECT_THAT(column("bench -", "dataset", "cat text | "), ElementsAre("stdin"));
  EXPECT_THAT(column("bench - --contents < model.bin", "original_bytes"), ElementsAre("8009"));
  EXPECT_THAT(
      column("bench pipe --chunk 8x8 --chunk 4x4", "original_bytes", "mkfifo pipe; cat model.bin >pipe & "),
      ElementsAre("8009", "8009"));
  EXPECT_THAT(runCommand(": | packscope-cli bench -", scratch).errors, HasSubstr("stdin is empty"));
  const std::stop_source stopped;
  stopped.request_stop();
  EXPECT_REFUSED(loadInput(scratch.path("pipe"), {}, {{.stop = stopped.get_token()}}), "was stopped");
}

TEST_F(Inspecting, AGitLfsPointerIsRefusedWhateverItStandsFor) {
  for (const char* name : {"m.safetensors", "table.csv"}) {
    EXPECT_REFUSED(load(name, "version https://git-lfs.github.com/spec/v1\r\noid sha256:00\r\nsize 4\r\n"),
                   "'git lfs pull'");
  }
}

TEST_F(Inspecting, AFileThatIsReachedTwiceCountsOnceUnderItsTellingName) {
  scratch.write("cache/blobs/0a", contentOf(scratch.path("model.bin")));
  std::filesystem::create_directory(scratch.path("cache/snapshot"));
  std::filesystem::create_symlink("../blobs/0a", scratch.path("cache/snapshot/m.safetensors"));
  std::filesystem::create_hard_link(scratch.path("cache/blobs/0a"), scratch.path("cache/twin"));
  EXPECT_THAT(shapesOf(loadDataset(scratch.path("cache"))), ElementsAre("8000 float32 1 50", "9 int8 0 0"));
}

TEST_F(Inspecting, OneBadFileInAFolderIsNamedAndTheRestIsMeasured) {
  scratch.write("in/bad.npy", "no array");
  scratch.write("in/good", "1234");
  const Finished finished = run("bench in -c lz4 --time 0 --csv -");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.errors, HasSubstr("in: bad.npy: it does not start like a NumPy file"));
  EXPECT_EQ(parseCsv(finished.output).at(0).at("original_bytes"), "4");
}

TEST_F(Inspecting, AReaderThatCrashesHangsOrIsMissingCostsOnlyItsInput) {
  for (const auto& [script, cause] : {std::pair{"kill -SEGV $$", "its reader crashed"},
                                      {"sleep 600", "its reader hung"},
                                      {"", "it comes in libodd"}}) {
    const Finished finished = withReader(script, "inspect model.bin text --timeout 300ms --csv -");
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.errors, AllOf(HasSubstr("model.bin: "), HasSubstr(cause)));
    EXPECT_EQ(parseCsv(finished.output).at(0).at("dataset"), "text");
  }
  EXPECT_THAT(withReader("", "bench model.bin -c lz4 --time 0").errors,
              AllOf(HasSubstr("--type bytes"), HasSubstr("it comes in libodd")));
}

TEST_F(Inspecting, MoreLinesThanATransferTakesAreStillMeasured) {
  scratch.write("log", std::string(mostChunks + 1, '\n'));
  EXPECT_EQ(survey(std::make_shared<const Dataset>(open("log", "*", "lines")), "memcpy")[0].compressedBytes,
            mostChunks + 1);
  EXPECT_THAT(run("transfer log --records lines --link 1gbe").errors, HasSubstr("put lines in batches"));
}
