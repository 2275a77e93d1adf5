#include <QTest>

#include "core/base/units.h"
#include "core/datasets/loader.h"
#include "core/runs/run_file.h"
#include "tests/support/window_driver.h"
#include "ui/support/text.h"
#include "ui/views/advice.h"
#include "ui/views/view_list.h"

// Advice from a run's own rows, and from the search that a saved run holds.
class AdviceViewTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  const DatasetPtr data_ = datasetOf(prose(900'000), "data");

  Run scriptedRun() const {
    Run run;
    for (const auto& [spec, bytes, seconds] :
         {std::tuple{"zstd:3", 300'000, 0.004}, {"lz4", 450'000, 0.0004}, {"zstd:19", 200'000, 0.2}})
      run.rows.push_back(scriptedRow(data_, spec, bytes, std::vector(3, seconds)));
    return run;
  }

  static ViewResult adviceFor(const Run& run, const Question& question, ViewInput input = {}) {
    input.dataset = run.rows.at(0).dataset;
    input.advice = adviceAskedOf(run, input, question);
    return viewCalled("advice").of(run, input);
  }

  Finished run(const std::string& command) const { return runCommand(command, scratch_); }

 private slots:
  void withoutASearchTheRowsAreRankedForEachGoal() {
    const ViewResult transfer = adviceFor(scriptedRun(), {});
    QVERIFY2(transfer.verdict.startsWith("data: Use lz4"), qPrintable(transfer.verdict));
    QVERIFY(transfer.remark.contains("Only what this run measured was considered (3 configurations)"));
    QVERIFY(transfer.figure && !transfer.isEarly);
    QVERIFY(adviceFor(scriptedRun(), {.goal = Goal::Storage}).verdict.startsWith("data: Use zstd 19"));

    const Question fast{.goal = Goal::Storage, .requirements = {parseRequirement("compress>=100MB/s")}};
    QVERIFY(adviceFor(scriptedRun(), fast).verdict.startsWith("data: Use zstd 3"));
  }

  void rowsThatLostTheirChunksAreStillRanked() {
    Run saved = scriptedRun();
    for (Row& row : saved.rows) row.chunks.reset();
    QCOMPARE(adviceFor(saved, {.goal = Goal::Storage}).verdict,
             adviceFor(scriptedRun(), {.goal = Goal::Storage}).verdict);
  }

  void aLossyRowCountsOnlyWithinABoundThatIsAllowed() {
    Run lossy = scriptedRun();
    const ErrorBound bound = ErrorBound::parse("1%");
    lossy.rows.emplace_back(scriptedRow(data_, "tensor:2", 10'000, std::vector(3, 0.001))).bound = bound;
    const ViewResult exact = adviceFor(lossy, {});
    QVERIFY(exact.verdict.startsWith("data: Use lz4") && exact.remark.contains("and no lossy row"));
    QVERIFY(adviceFor(lossy, {}, {.options = {.bound = bound}}).verdict.startsWith("data: Use tensor 2 ±1%"));
  }

  void aFormatNeedsASearch() {
    const ViewResult result =
        adviceFor(scriptedRun(), {.format = parseRecipeTarget("hdf5")}, {.isLive = true});
    QVERIFY(!result.figure && result.verdict.contains("Click the button “Find the best”"));
    QVERIFY(result.choices().empty());
  }

  void storageTellsTheMoneySavedItsPriceAndItsMonths() {
    const ViewResult result =
        adviceFor(scriptedRun(), {.goal = Goal::Storage, .storage = {.pricePerCoreHour = 1e-6}});
    QVERIFY2(result.verdict.contains("costs $53.33") &&
                 result.verdict.contains("That saves $187 (78%) at $20 a TB a month."),
             qPrintable(result.verdict));
    const Plot costs = result.charts(Theme::light()).at(0).plots.at(0);
    QCOMPARE(costs.x.title, "Cost of 1 TB for 12 months");
    QCOMPARE(costs.legend.size(), 1);
    QCOMPARE(costs.legend[0].name, "keeping");
  }

  void theStripGivesRawTheLinksFromTheBreakEvenOn() {
    const Run run = scriptedRun();
    const ViewResult result = viewCalled("transfer").of(run, {.dataset = data_});
    const QList<PlotBox> strip = result.charts(Theme::light()).at(0).plots.at(0).boxes;
    const double breakEven = Study(data_, 0, run.rows, {}).lanes.at(2).breakEvenBytesPerSecond;
    QCOMPARE(strip.back().text, "raw from " + qt(formatBitRate(breakEven)));
    QCOMPARE(strip.at(strip.size() - 2).text, "too close to call");
  }

  void batchesMeasureAllThatIsTickedInTheUsersOwnSizeAndSelectWhatTheyAdvise() {
    const auto inBatchesOf = [log = scratch_.write("log", records(3000))](uint64_t lines) {
      return std::make_shared<const Dataset>(loadDataset(log, {.cuttings = {{.linesPerMessage = lines}}}));
    };
    const std::vector<DatasetPtr> batches{inBatchesOf(1), inBatchesOf(16), inBatchesOf(256)};
    const ViewInput input{.dataset = batches[0],
                          .ticked = {.specs = specs("zstd:1,zstd:3,xz:6"), .batches = batches}};
    const std::vector<RowKey> rows = viewCalled("batches").rows(input);
    QCOMPARE(std::ranges::count(rows, batches[0], &RowKey::dataset), 3);
    QCOMPARE(std::ranges::count(rows, batches[1], &RowKey::dataset), 2);

    Run run;
    for (const auto& [size, bytes] : {std::pair{0, 90'000}, {1, 21'000}, {2, 20'000}})
      run.rows.push_back(scriptedRow(batches[size], "lz4", bytes, std::vector(3, 0.001)));
    const ViewResult result = viewCalled("batches").of(run, input);
    QVERIFY2(result.verdict.contains("use lz4 in batches of 16 lines"), qPrintable(result.verdict));
    QCOMPARE(result.selected.value(), qt(run.rows[1].id()));
    QCOMPARE(result.figure(Theme::light()).plots.at(0).points.at(1).label, "advised");
  }

  void whatARunningSearchHasTriedIsRankedAsAnEarlyAnswer() {
    ViewInput input{.dataset = data_, .isLive = true, .isMeasuring = true};
    input.advice = std::make_shared<const AdviceAsked>(
        AdviceAsked{.question = {.goal = Goal::Storage},
                    .tried = {scriptedRow(data_, "lz4", 100, std::vector(3, 1e-6))}});
    const ViewResult result = viewCalled("advice").of(Run(), input);
    QVERIFY2(result.isEarly && result.verdict.contains("so far") && result.verdict.contains("lz4"),
             qPrintable(result.verdict));
    QVERIFY(result.figure && result.remark.contains("The search goes on"));
  }

  void theTickedCodecsOfItsDatasetAreMeasuredForIt() {
    ViewInput input{.dataset = data_,
                    .ticked = {.datasets = {data_, datasetOf("other")}, .specs = specs("lz4,zstd")}};
    input.advice = std::make_shared<const AdviceAsked>();
    QVERIFY(viewCalled("advice").rows(input) == planRows({data_}, input.ticked.specs, 0));
  }

  void aSavedSearchGivesTheSameAdviceAndFlagsChangeItsQuestion() {
    const Finished searched =
        run("packscope-cli recommend wind-field --for storage --format hdf5 --months 60 --volume 40TB "
            "--error 0.1% "
            "-c zlib:1,shuffle+zlib:1 --time 1s --json search.json");
    QVERIFY2(searched.status == 0, searched.errors.c_str());
    const Run saved =
        readRunFile(scratch_.write("twice.json", toJsonText(readRunFile(scratch_.path("search.json"))).json));
    const ViewResult again = adviceFor(saved, saved.asked.value().question);
    QVERIFY(!again.isEarly && again.verdict.contains("±0.1%") && again.verdict.contains("The recipe writes"));
    QVERIFY2(qt(searched.output).contains(qt(again.finding)), again.finding.c_str());
    const QList<Fact> facts = matching(again.choices(), {{*again.selected}}).at(0).meaning().lines;
    const auto fileSize = std::ranges::find(facts, QString("File size"), &Fact::name);
    QVERIFY(fileSize != facts.end() &&
            again.verdict.contains("writes " + fileSize->text.chopped(2) + " bytes"));

    const auto captionWith = [&](const std::string& flags) {
      const Finished drawn =
          run("packscope plot search.json --view advice -o advice.svg --size 4000x1500 " + flags);
      return qt(drawn.status == 0 ? contentOf(scratch_.path("advice.svg")) : drawn.errors);
    };
    QVERIFY(captionWith("").contains("40.0 TB for 60 months"));
    const QString other = captionWith("--months 6");
    QVERIFY(other.contains("40.0 TB for 6 months") && other.contains("for other figures"));
    QVERIFY(captionWith("--for download --link 100mbe").contains("a reader waits"));
    QVERIFY(captionWith("--format zarr").contains("Find the best"));
    QVERIFY(captionWith("--for transfer --reads 3").contains("go with --for storage"));
  }

  void theWindowFindsTheSearchOfASavedRunAndSavesItAgain() {
    scratch_.write("text", prose(30'000));
    QCOMPARE(
        run("packscope-cli recommend text --bandwidth 3Mb/s -c lz4,zstd --time 1s --json link.json").status,
        0);
    WindowDriver driver({scratch_.path("link.json")});
    const StoredRun& shown = *driver.workbench.savedRun();
    const Question question = shown.withoutRows().asked.value().question;
    const FinishedSearchPtr search = driver.workbench.searches.find(question);
    QVERIFY(search && !search->isForOtherFigures(question, {}));
    QVERIFY(!driver.workbench.searches.find({.goal = Goal::Storage}));

    const Question faster{question.route.withBandwidth(1e9)};
    const ViewInput input{.advice = std::make_shared<const AdviceAsked>(AdviceAsked{search, faster})};
    const Run again =
        readRunFile(scratch_.write("again.json", toJsonText(runForAdvice(shown, input).read()).json));
    QCOMPARE(again.asked.value().question.route.link.bytesPerSecond, 1e9);
    QVERIFY(again.searches.at(0)->request.question == question);
  }
};

QTEST_MAIN(AdviceViewTest)
#include "advice_view_test.moc"
