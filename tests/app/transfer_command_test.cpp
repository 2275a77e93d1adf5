#include "tests/support/cli_test.h"

TEST_F(Cli, TransferKeepsItsColumnsAndAlwaysHasRaw) {
  const Finished finished = run("transfer text -c zstd:1 --bandwidth 1Mb/s --latency 100ms --time 0 --csv -");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.output,
              testing::StartsWith("dataset,spec,link,schedule,chunk_bytes,threads,original_bytes,wire_bytes,"
                                  "seconds,local_seconds,speedup_vs_raw,bottleneck"));
  const std::vector<CsvRow> rows = parseCsv(finished.output);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_THAT(rows[0], testing::IsSupersetOf(CsvRow{{"spec", "none"},
                                                    {"wire_bytes", "50000"},
                                                    {"chunk_bytes", "262144"},
                                                    {"schedule", "pipelined"},
                                                    {"speedup_vs_raw", "1"},
                                                    {"bottleneck", "link"},
                                                    {"note", "simulated"}}));
  EXPECT_NEAR(std::stod(rows[0].at("seconds")), 0.5, 1e-4);
  EXPECT_LT(std::stoi(rows[1].at("wire_bytes")), 25'000);
}

TEST_F(Cli, TransferRefusesAWrongRoute) {
  for (const auto& [route, words] : {std::pair{"", "--link"},
                                     {"--link 1gb", "1gbe"},
                                     {"--bandwidth 1G", "ambiguous"},
                                     {"--link wan --bandwidth 1Gb/s", "either"},
                                     {"--link wan --schedule fast", "serial"},
                                     {"--link wan --bus pcie3-k40 --pageable", "pageable"}}) {
    const Finished finished = run(std::string("transfer text ") + route);
    EXPECT_EQ(finished.status, 2) << route;
    EXPECT_THAT(finished.errors, HasSubstr(words));
  }
}

TEST_F(Cli, UsersKeepLinksOfTheirOwn) {
  EXPECT_EQ(parseCsv(run("links --csv -").output).size(), 15);
  EXPECT_EQ(run("links --add Lab --bandwidth 2MB/s --latency 1ms").status, 0);
  EXPECT_EQ(
      parseCsv(run("transfer text -c lz4 --link lab --time 0 --csv -").output).at(0).at("bandwidth_mb_s"),
      "2");
  EXPECT_EQ(run("links --add 1gbe --bandwidth 2MB/s").status, 2);
  EXPECT_EQ(parseCsv(run("links --remove lab --csv -").output).size(), 15);
}

TEST_F(Cli, LinksThatAreChangedAtOnceAreAllChanged) {
  const Finished finished = runCommand(R"(add() { packscope-cli links --add $1 --bandwidth 1Gb/s >/dev/null; }
for i in 1 2 3 4; do add old$i; done
for i in $(seq 16); do add new$i & done
for i in 1 2 3 4; do packscope-cli links --remove old$i >/dev/null & done
wait; grep -c '"new' .config/packscope/links.json; grep -c '"old' .config/packscope/links.json; ls -A .config/packscope)",
                                       scratch);
  EXPECT_EQ(finished.output, "16\n0\nlinks.json\n") << finished.errors;
}

TEST_F(Cli, EveryVerdictOnATraceSaysWhatWasNotRecorded) {
  scratch.writeTrace("t", "end_us,call,bytes\n1,h2d,50000\n", prose(50'000),
                     R"({"format": 1, "not_recorded": {"copies in a graph": 1200, "nothing": 0}})");
  for (const char* call :
       {"bench t -c lz4 --time 0 --json t.json", "bench t text -c lz4 --time 0 --csv -",
        "merge t.json --csv -", "compare t.json t.json 2>&1", "transfer t -c lz4 --link 1gbe --time 0",
        "transfer t -c lz4 --link 1gbe --time 0 --csv -", "recommend t -c lz4 --link 1gbe --time 1s",
        "recommend t -c lz4 --for storage --time 1s --csv -"})
    EXPECT_THAT(run(call).output, AllOf(HasSubstr("copies in a graph (1,200)"), Not(HasSubstr("nothing ("))))
        << call;
}

TEST_F(Cli, LinksFormat1OpensWholeAndADamagedFileIsLeftAlone) {
  scratch.write(".config/packscope/links.json",
                contentOf(sourceFolder() / "tests/samples/links-format-1.json"));
  EXPECT_THAT(parseCsv(run("links --csv -").output).back(),
              testing::IsSupersetOf(CsvRow{
                  {"link", "lab"}, {"bandwidth_mb_s", "312.5"}, {"latency_us", "80"}, {"message_us", "2"}}));
  const std::string path = scratch.write(".config/packscope/links.json", "{cut");
  EXPECT_THAT(run("links --add new --bandwidth 1Gb/s").errors, HasSubstr("links.json"));
  EXPECT_EQ(contentOf(path), "{cut");
}

TEST_F(Cli, ASamplesTimeIsProjectedOntoTheWholeInput) {
  EXPECT_THAT(run("transfer text -c lz4 --sample 10kB --bandwidth 1kB/s --time 0").output,
              testing::ContainsRegex("all 50.0 kB would take about .*, against 50.0 s raw"));
}
