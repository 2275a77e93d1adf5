#include "core/base/table_markup.h"
#include "core/base/text.h"
#include "core/codecs/presets.h"
#include "core/worker/installed_codecs.h"
#include "tests/support/cli_test.h"

namespace {

// Builds the example with the line that its own comment gives, after `edit` has been applied by sed.
void buildExample(const Scratch& scratch, const std::string& edit = "") {
  const Finished built = runCommand(fmt::format("sed '{1}' '{0}/codecs/example/runs.c' >runs.c && cc -O2 "
                                                "-shared -fPIC runs.c -o runs.so -I'{0}/codecs/include'",
                                                sourceFolder().string(), edit),
                                    scratch);
  ASSERT_EQ(built.status, 0) << built.errors;
}

}  // namespace

TEST_F(Cli, TheExamplePluginBuildsWithOneLineAndIsMeasured) {
  buildExample(scratch);
  EXPECT_THAT(run("codecs --plugin runs.so").output, HasSubstr("Run-length coding"));
  const Finished finished =
      run("bench embedding-training text --plugin runs.so -c runs:shortest=3..4 --time 0 --csv -");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.errors, HasSubstr("2 configurations"));
  EXPECT_GT(std::stod(parseCsv(finished.output).at(0).at("ratio")), 1.5);
  EXPECT_THAT(run("bench text --plugin runs.so --time 0").output, HasSubstr("\nruns "));
}

TEST_F(Cli, APluginThatIsRebuiltIsNotMeasuredUntilItIsLoadedAgain) {
  const auto load = [&] { return parseSpecs("runs", installedCodecs({scratch.path("runs.so")})); };
  const auto rowOf = [](const std::vector<Spec>& loaded) {
    return measure(planRows({datasetOf(prose(5000))}, loaded, 0), {Seconds(0)}).at(0);
  };
  std::filesystem::copy(buildFolder() / "tests/modules/runs.so", scratch.path());
  const std::vector<Spec> first = load();
  runCommand("echo >>runs.so", scratch);
  EXPECT_THAT(rowOf(first).problem, HasSubstr("runs.so has changed since it was loaded"));
  EXPECT_EQ(rowOf(load()).status, Status::Provisional);
}

TEST_F(Cli, TwoBuildsOfOnePluginGoByTheirFiles) {
  buildExample(scratch);
  runCommand("mv runs.so old.so && mkdir 'A b' c && cp old.so 'A b/runs.so' && cp old.so lz4.so", scratch);
  buildExample(scratch, "s/Run-length coding/The later build/");
  runCommand("cp runs.so new.so && cp runs.so c", scratch);
  const std::string both = " --plugin old.so --plugin new.so";
  const Finished paired = run("bench text -c new --baseline old --time 0.3s --json run.json --csv -" + both);
  const auto specOf = [](const CsvRow& row) { return row.at("spec"); };
  EXPECT_THAT(distinct(parseCsv(paired.output), specOf), ElementsAre("old", "new", "memcpy"))
      << paired.errors;
  EXPECT_EQ(run("repeat run.json --time 0.1s" + both).status, 0);
  EXPECT_THAT(run("bench text -c runs" + both).errors, HasSubstr("go by their files: new, old"));

  const auto namesOf = [&](const std::vector<std::string>& files) {
    std::vector<std::string> paths;
    for (const std::string& file : files) paths.push_back(scratch.path(file));
    const Catalog catalog = installedCodecs(paths);
    std::map<std::string, std::string> names;
    for (const CodecPtr& codec : catalog.codecs()) names[codec->module] = codec->name;
    for (std::string& path : paths) path = names.at(path);
    return paths;
  };
  EXPECT_THAT(namesOf({"A b/runs.so", "c/runs.so"}), ElementsAre("a-b-runs", "c-runs"));
  EXPECT_THAT(namesOf({"old.so", "runs.so", "new.so", "old.so"}), ElementsAre("old", "runs", "new", "old"));
  EXPECT_THAT(namesOf({"old.so", "old.so"}), testing::Each("runs"));
  EXPECT_THAT(namesOf({"lz4.so", "new.so"}), testing::Each(Not("lz4")));
  EXPECT_THAT(installedCodecs({scratch.path("old.so"), scratch.path("new.so")}).require("new")->description,
              HasSubstr("The later build"));
}

TEST_F(Cli, APluginBuiltForInterface2Loads) {
  buildExample(scratch, "s/.abi = PACKSCOPE_CODEC_ABI/.abi = 2/");
  const Finished finished = run("bench embedding-training --plugin runs.so -c runs --time 0 --csv -");
  EXPECT_GT(std::stod(parseCsv(finished.output).at(0).at("ratio")), 1.5);
}

TEST_F(Cli, ABadPluginIsRefusedWithItsCause) {
  for (const auto& [edit, words] :
       {std::pair{"s/.abi = PACKSCOPE_CODEC_ABI/.abi = 99/", "version 99"},
        {"s/.abi = PACKSCOPE_CODEC_ABI/.abi = 1/", "version 1 of the codec interface"},
        {"s/return &codec/abort()/", "crashed"},
        {"s/packscope_codec_entry/other/", "does not export"},
        {"s/.name = \"runs\"/.name = \"zstd\"/", "already"}}) {
    buildExample(scratch, edit);
    const Finished finished = run("codecs --plugin runs.so");
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.errors, AllOf(HasSubstr("runs.so"), HasSubstr(words)));
  }
}

TEST_F(Cli, TopAndRequirementsNarrowTheRows) {
  const auto specsOf = [&](const std::string& options) {
    std::vector<std::string> texts;
    for (const CsvRow& row : parseCsv(run("bench text -c lz4,zlib:0,xz --time 0 --csv - " + options).output))
      texts.push_back(row.at("spec"));
    return texts;
  };
  EXPECT_THAT(specsOf("--top 2 --by ratio"), ElementsAre("xz", "lz4", "memcpy"));
  EXPECT_THAT(specsOf("--require 'ratio>=1.1' --require 'memory<=1MB'"), ElementsAre("lz4", "memcpy"));
  EXPECT_EQ(run("bench text --require 'ratio<=2'").status, 2);
}

TEST(Presets, AllHasEveryLosslessCodecAndFamiliesHaveTheirs) {
  const Catalog installed = installedCodecs();
  EXPECT_EQ(std::ssize(presetSpecs("All", installed)) + 1,
            std::ranges::count_if(installed.codecs(), [](const CodecPtr& codec) {
              return codec->available() && !codec->needsBound();
            }));
  EXPECT_THAT(textsOf(presetSpecs("Fast", installed)),
              AllOf(testing::Contains("lz4"), Not(testing::Contains("xz"))));
  EXPECT_THAT(textsOf(presetSpecs("Strong", installed)),
              AllOf(testing::Contains("xz"), Not(testing::Contains("lz4"))));
}

TEST(Markup, TextStaysText) {
  const Table table{{"name", "± %"}, {{"a|*b*_$&\\", 1.5}}};
  EXPECT_EQ(toMarkdown(table), "| name | ± % |\n|---|--:|\n| a\\|\\*b\\*\\_$\\&\\\\ | 1.5 |\n");
  EXPECT_THAT(toLatex(table), AllOf(HasSubstr("{lr}"), HasSubstr("$\\pm$ \\%"),
                                    HasSubstr("\\_\\$\\&\\textbackslash{} & 1.5 \\\\")));
}
