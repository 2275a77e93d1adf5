#include <set>

#include "core/base/text.h"
#include "core/runs/run_source.h"
#include "tests/support/cli_test.h"

namespace {

class NothingLost : public Cli {
 protected:
  Finished shell(const std::string& script) const {
    return runCommand(
        fmt::format("bench() {{ packscope-cli bench -c lz4 --time 0 \"$@\"; }}; faulty='{}'; {}",
                    (buildFolder() / "tests/modules/faulty.so").string(), script),
        scratch);
  }
  std::string file(const std::string& name) const { return contentOf(scratch.path(name)); }
};

}  // namespace

TEST_F(NothingLost, AnOutputNeverReplacesAnInput) {
  scratch.write("folder/inner", "inner");
  scratch.writeTrace("trace", "end_us,call,bytes\n1,h2d,3\n", "abc");
  ASSERT_EQ(shell("bench text --json a.json && ln -s text soft && ln text hard && ln -s .. folder/up && cp "
                  "$faulty f.so && "
                  "packscope-cli links --add lab --bandwidth 1Gb/s")
                .status,
            0);
  const std::string sums = "find . -type f | sort | xargs cksum";
  const std::string before = shell(sums).output;
  for (const char* command :
       {"bench text --csv text", "bench text --json ./soft", "bench soft --csv hard",
        "bench text --csv folder/up/text", "bench text --csv - >>text", "bench folder --csv folder/inner",
        "bench trace --csv trace/calls.csv", "bench text --plugin f.so --json f.so",
        "packscope-cli compare a.json a.json --csv a.json",
        "packscope-cli transfer text --link 1gbe --csv text",
        "packscope-cli recommend text --link 1gbe --csv hard",
        "packscope-cli links --csv .config/packscope/links.json"}) {
    const Finished finished = shell(command);
    EXPECT_EQ(finished.status, 2) << command;
    EXPECT_THAT(finished.errors, HasSubstr("would destroy")) << command;
  }
  EXPECT_EQ(shell(sums).output, before);
  EXPECT_EQ(shell("bench trace --csv trace/x.csv && bench trace --csv trace/x.csv").status, 0);
}

TEST_F(NothingLost, TwoOutputsNeverShareAFile) {
  for (const char* command : {"bench text --csv x --json ./x", "ln -s y to-y; bench text --csv y --json to-y",
                              "bench text --csv - --json /dev/stdout | cat; bench text --csv - --json z >z",
                              "echo old >log; bench text --csv log >>log"})
    EXPECT_EQ(shell(command).status, 2) << command;
  EXPECT_EQ(file("log"), "old\n");
  EXPECT_EQ(shell("bench text --csv /dev/null --json /dev/null").status, 0);
}

TEST_F(NothingLost, AClosedPipeCostsNoFile) {
  // The reader has gone before the first line, which is on standard error.
  shell(
      "{ while [ ! -e gone ]; do sleep 0.01; done; bench text -c zstd:1..2 --json run.json --csv run.csv "
      "2>&1; "
      "echo $? >status; } | { exec <&-; touch gone; }");
  EXPECT_EQ(file("status"), "0\n");
  EXPECT_EQ(loadRun(scratch.path("run.json")).rows.size(), 4);
  EXPECT_EQ(parseCsv(file("run.csv")).size(), 4);
}

TEST_F(NothingLost, AHangUpOrTwoSignalsAtOnceWriteWhatThereIs) {
  for (const char* signals :
       {"kill -HUP $!; sleep 0.001; kill -HUP $!", "kill -TERM $!; sleep 0.001; kill -TERM $!"}) {
    const Finished finished = shell(fmt::format(
        "rm -f run.json log; env --default-signal packscope-cli bench text --plugin $faulty "
        "-c faulty:fault=2..2 --json run.json 2>log & "
        "until grep -qs sweep log; do sleep 0.01; done; "
        "until grep -qs '(packscope-work.* '$!' ' /proc/[0-9]*/stat; do sleep 0.01; done; {}; wait $!",
        signals));
    EXPECT_EQ(finished.status, 1) << signals;
    EXPECT_EQ(loadRun(scratch.path("run.json")).rows.at(0).status, Status::Cancelled) << signals;
  }
}

TEST_F(NothingLost, ADescriptorIsAppendedTo) {
  shell(
      "echo old >log; bench text --csv /dev/stdout >>log; echo old >third; bench text --csv /dev/fd/3 "
      "3>>third");
  for (const char* name : {"log", "third"}) {
    EXPECT_THAT(file(name), testing::StartsWith("old\ndataset,spec,"));
    EXPECT_EQ(parseCsv(file(name).substr(4)).size(), 2);
  }
}

TEST_F(NothingLost, NamesThatAreNotUtf8StayApart) {
  scratch.write("in/caf\xE8", prose(900));
  scratch.write("in/caf\xE9", prose(500));
  scratch.write(R"(in/caf\xE9)", prose(300));
  const Finished finished = shell("bench in/* --csv - --json run.json");
  EXPECT_EQ(validUtf8(finished.output), finished.output);
  std::set<std::string> names;
  for (const DatasetPtr& dataset : loadRun(scratch.path("run.json")).datasets()) names.insert(dataset->name);
  EXPECT_THAT(names, ElementsAre(R"(caf\xE8)", R"(caf\xE9)", R"(in/caf\xE9)"));
}

TEST(Utf8, OnlyWhatIsNotIsSpeltOut) {
  EXPECT_EQ(validUtf8("aé数𝄞"), "aé数𝄞");
  EXPECT_EQ(validUtf8("\xC0\x80|\xED\xA0\x80|\xF4\x90\x80\x80|\xE6\x95"),
            R"(\xC0\x80|\xED\xA0\x80|\xF4\x90\x80\x80|\xE6\x95)");
}

TEST_F(NothingLost, MoreInputsThanDescriptorsAreEachMeasured) {
  for (size_t i = 1; i <= 100; ++i) scratch.write(fmt::format("in/{:03}", i), noise(50 * i, i));
  const Finished finished = shell("ulimit -n 40; bench in/* --jobs 2 --csv -");
  EXPECT_EQ(finished.errors, "");
  const std::vector<CsvRow> rows = parseCsv(finished.output);
  ASSERT_EQ(rows.size(), 200);
  EXPECT_EQ(rows[198].at("compressed_bytes"),
            std::to_string(survey(datasetOf(noise(5000, 100)), "lz4")[0].compressedBytes));
}

TEST_F(NothingLost, ACodecThatAllocatesWithoutEndCostsOneRow) {
  const Finished finished = shell(
      "bench text --plugin $faulty -c faulty:fault=insatiable,faulty:fault=hungry --memory 200MB --jobs 1 "
      "--csv -");
  EXPECT_THAT(finished.errors, AllOf(HasSubstr("memory limit of 200 MB"), HasSubstr("--memory")));
  std::vector<std::string> statuses;
  for (const CsvRow& row : parseCsv(finished.output)) statuses.push_back(row.at("status"));
  EXPECT_THAT(statuses, ElementsAre("provisional", "failed", "provisional", "provisional"));
}

TEST_F(NothingLost, ARelativeXdgPathIsIgnored) {
  shell("XDG_CONFIG_HOME=here packscope-cli links --add lab --bandwidth 1Gb/s");
  EXPECT_THAT(file(".config/packscope/links.json"), HasSubstr("lab"));
}
