#include "ui/session/session.h"

#include <QComboBox>
#include <QProcess>
#include <QSignalSpy>
#include <QSplitter>
#include <csignal>

#include "core/base/json.h"
#include "core/codecs/presets.h"
#include "core/runs/run_file.h"
#include "core/transfer/user_links.h"
#include "tests/support/window_driver.h"

namespace {

namespace fs = std::filesystem;

std::string stored(const char* name) { return stateFolder() / name; }

std::string resultsOn(WindowDriver& driver) { return toCsv(driver.window.currentPage()->table()()); }

}  // namespace

class SessionTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  Paths input(const std::string& name = "data", size_t bytes = 30'000) const {
    return {scratch_.write(name, prose(bytes))};
  }

  // Leaves `inputs` measured with the Quick preset, and returns the results.
  static std::string visit(const PrivateHome& home, const Paths& inputs) {
    WindowDriver driver(home, inputs);
    driver.choose("Preset", "Quick");
    driver.settle();
    return resultsOn(driver);
  }

 private slots:
  void init() { applyTheme(Theme::light()); }

  void theWindowComesBackAsItWasLeft() {
    const PrivateHome home;
    std::string results;
    QList<int> sizes;
    {
      WindowDriver driver(home, input());
      driver.choose("Preset", "Quick");
      driver.choose("Cut into", "4 KiB");
      driver.choose("Link", "10 GbE");
      driver.choose("X axis", "Peak memory");
      driver.click("X axis logarithmic");
      driver.trigger("Dark");
      driver.workbench.datasets.setData(driver.workbench.datasets.index(4), "Renamed", Qt::EditRole);
      driver.find<QSplitter>("Explore splitter")->setSizes({300, 300});
      driver.settle();
      sizes = driver.find<QSplitter>("Explore splitter")->sizes();
      results = resultsOn(driver);
      driver.clickRow(driver.find<GridView>("Results"), "snappy");
      driver.vary("Dataset");
    }
    init();
    WindowDriver driver(home, {});
    driver.find("Heat map chart");
    driver.vary("Codec");
    driver.settle();
    QCOMPARE(resultsOn(driver), results);  // To the last digit, so nothing was measured again.
    QCOMPARE(driver.find<FigureView>("Explore chart")->figure().plots.at(0).x.title, "Peak memory (MB)");
    QCOMPARE(driver.find<QComboBox>("Link")->currentText(), "10 GbE");
    QVERIFY(std::abs(driver.find<QSplitter>("Explore splitter")->sizes()[0] - sizes[0]) <= 1);
    QCOMPARE(driver.textOf("Inspected"), "snappy");
    QVERIFY(currentTheme().isDark);
    QCOMPARE(driver.workbench.recent(), input());
    QCOMPARE(driver.workbench.subject()->title, "Renamed");
  }

  void dataThatChangedIsMeasuredAgainAndLostDataKeepsItsResults() {
    const PrivateHome home;
    visit(home, input());
    input("data", 20'000);
    const std::string results = visit(home, {});
    QCOMPARE(parseCsv(results).at(0).at("original_bytes"), "20000");

    fs::remove(scratch_.path("data"));
    WindowDriver driver(home, {});
    QVERIFY(driver.textOf("Message").contains("No such file"));
    driver.click("Take the offer");
    driver.settle();
    QCOMPARE(resultsOn(driver), results);
    QTRY_VERIFY(driver.workbench.recent().at(0).filename().string().starts_with("results-"));
    QCOMPARE(readRunFile(driver.workbench.recent()[0]).datasets().at(0)->totalBytes, 20'000);
  }

  void aKilledRunIsOfferedAndResumed() {
    const PrivateHome home;
    {
      WindowDriver driver(home, input("long", 1'000'000));
      driver.workbench.codecs.restore({{"lz4", {true, {0}}}, {"brotli", {true, {11}}}}, {});
      driver.workbench.measurer.settings.refineBudget = Seconds(3600);
    }
    fs::remove(stored("last-results.json"));
    QProcess program;
    program.start((buildFolder() / "bin/packscope").c_str(), {});
    WindowDriver::waitUntil(
        [] {
          return fs::exists(stored("last-results.json")) &&
                 readSessionFile(stored("session.json")).wasRunning &&
                 std::ranges::any_of(readRunFile(stored("last-results.json")).rows, isMeasured, &Row::status);
        },
        "a run under way");
    program.kill();
    program.waitForFinished();
    const Run killed = readRunFile(stored("last-results.json"));
    const Row& kept = *std::ranges::find_if(killed.rows, isMeasured, &Row::status);

    WindowDriver driver(home, {});
    driver.settle();
    QVERIFY(driver.textOf("Offer").contains("in the middle of a run"));
    QCOMPARE(parseCsv(resultsOn(driver)).size(), 3);
    driver.workbench.datasets.setData(driver.workbench.datasets.index(4), "Renamed meanwhile", Qt::EditRole);
    driver.settle();
    driver.workbench.measurer.settings.refineBudget = Seconds(0);
    QSignalSpy finished(&driver.workbench.measurer, &Measurer::finished);
    driver.click("Take the offer");
    driver.settle();
    QCOMPARE(finished.size(), 1);
    for (const Row& row : driver.window.currentPage()->run().rows) {
      QVERIFY(isMeasured(row.status));
      QVERIFY(row.spec.text != kept.spec.text || row.survey.compress == kept.survey.compress);
    }
  }

  void aHangUpEndsTheWindowInOrder() {
    const PrivateHome home;
    QProcess program;
    program.start((buildFolder() / "bin/packscope").c_str(), {input()[0].c_str()});
    WindowDriver::waitUntil([] { return fs::exists(stored("last-results.json")); }, "the first results");
    kill(static_cast<pid_t>(program.processId()), SIGHUP);
    QVERIFY(program.waitForFinished());
    QCOMPARE(program.exitStatus(), QProcess::NormalExit);
    QVERIFY(!readSessionFile(stored("session.json")).wasRunning);
  }

  void namesThatAreNotUtf8StayApartAndComeBack() {
    const PrivateHome home;
    std::string results;
    {
      WindowDriver driver(home, input("caf\xE9", 20'000));
      driver.choose("Preset", "Quick");
      driver.drop(input("caf\xE8")[0]);
      driver.clickDataset(4, true);
      driver.settle();
      results = resultsOn(driver);
    }
    QCOMPARE(parseCsv(results).front().at("dataset"), R"(caf\xE9)");
    QCOMPARE(parseCsv(results).back().at("dataset"), R"(caf\xE8)");
    WindowDriver driver(home, {});
    driver.settle();
    QCOMPARE(resultsOn(driver), results);
    const Finished repeated = runCommand(driver.window.currentPage()->command().toStdString(), scratch_);
    QCOMPARE(repeated.status, 0);
  }

  void openRunsComeBackComparedAsTheyWere() {
    const PrivateHome home;
    Paths runs;
    for (const char* name : {"a.json", "b.json", "c.json"})
      runs.emplace_back(
          scratch_.write(name, toJsonText({{scriptedRow(datasetOf("abc"), "lz4", 2, {1})}}).json));
    {
      WindowDriver driver(home, runs);
      driver.choose("From run", "c.json");
      driver.choose("To run", "b.json");
    }
    WindowDriver driver(home, {});
    driver.settle();
    QVERIFY(driver.textOf("Runs verdict").startsWith("c.json → b.json"));
  }

  void aFirstLaunchListsAnExampleOfEachKindAndARemovedOneStaysAway() {
    const PrivateHome home;
    const auto titlesIn = [](const DatasetList& list) {
      QStringList titles;
      for (int row = 0; row < list.rowCount(); ++row) titles << list.index(row).data().toString();
      return titles.join(", ");
    };
    {
      WindowDriver driver(home, {});
      DatasetList& list = driver.workbench.datasets;
      QCOMPARE(titlesIn(list), "CNN training, English novels, Global wind, Micrograph");
      QCOMPARE(list.ticked().size(), 1);
      QCOMPARE(list.ticked()[0]->title, "English novels");
      QVERIFY(list.loaded()[2]->hasFloats() && list.loaded()[3]->isOpened);
      list.remove(0);
      driver.workbench.open({"lm-serving"});
    }
    WindowDriver driver(home, {});
    QCOMPARE(titlesIn(driver.workbench.datasets),
             "English novels, Global wind, Micrograph, Language model serving");
  }

  void aSecondWindowLeavesTheFirstOnesStateAlone() {
    const PrivateHome home;
    {
      WindowDriver first(home, input("first"));
      first.settle();
      visit(home, input("second"));
    }
    QCOMPARE(readSessionFile(stored("session.json")).selection.recent, input("first"));
  }

  void stateThatCannotBeReadIsSetAside() {
    const PrivateHome home;
    home.folder.write("packscope/session.json", R"({"format": 99})");
    WindowDriver driver(home, input());
    const QString message = driver.textOf("Message");
    QVERIFY(message.contains("newer version"));
    QCOMPARE(contentOf(stateFolder() / message.section("kept as ", 1).chopped(1).toStdString()),
             R"({"format": 99})");
  }

  void format1OpensWhole() {
    const PrivateHome home;
    const std::string sample = contentOf(sourceFolder() / "tests/samples/session-format-1.json");
    home.folder.write("packscope/session.json", sample);
    saveLink({"lab", "lab", 50e6, 2e-3, 0, "as typed"});
    const SessionState before = readSessionFile(stored("session.json"));
    WindowDriver driver(home, {});
    driver.find("Chunk chart");
    const QVariantMap layout = driver.window.layoutState();
    for (auto item = before.layout.begin(); item != before.layout.end(); ++item) {
      QVERIFY2(layout.contains(item.key()), qPrintable(item.key()));
      if (item.key() != "Window" && !item.key().endsWith("splitter"))
        QCOMPARE(layout[item.key()].toString(), item->toString());
    }
    const std::filesystem::path newest = sourceFolder() / "tests/samples/session-format-2.json";
    QCOMPARE(toJsonText({driver.workbench.selection(), before.layout}), contentOf(newest));
    QCOMPARE(toJsonText(readSessionFile(newest)), contentOf(newest));
  }

  void theTabsOfFormat1BecomeWhatToVaryAndAGoal() {
    Json old = Json::parse(contentOf(sourceFolder() / "tests/samples/session-format-1.json"));
    const auto opened = [&](const Json& changes) {
      old["layout"].update(changes);
      return readSessionFile(scratch_.write("old.json", old.dump()));
    };
    QCOMPARE(opened({{"Views", "Lossy"}}).layout["Vary"], "Error");
    const QVariantMap advice = opened({{"Views", "Advice"}, {"Goal", "Storage"}}).layout;
    QVERIFY(advice["Views"] == "Decide" && advice["Goal"] == "Store it");
    old["route"]["link"]["name"] = "1gbe";
    const SessionState halo = opened({{"Views", "Transfer"}, {"Scenario", "Multi-GPU halo exchange"}});
    QVERIFY(halo.layout["Goal"] == "Halo exchange" && halo.selection.route.link.name == "ib-edr");
  }

  void theDefaultCodecsOfFormat1BecomeThoseThatSuitTheData() {
    Json old = Json::parse(contentOf(sourceFolder() / "tests/samples/session-format-1.json"));
    std::map<std::string, std::vector<int>> levels;
    for (const Spec& spec : presetSpecs("Standard", catalog()))
      levels[spec.codec->name].push_back(spec.level);
    old["codecs"] = Json::object();
    for (const auto& [name, ofCodec] : levels)
      old["codecs"][name] = {{"ticked", true}, {"levels", ofCodec}, {"parameters", Json::object()}};
    QVERIFY(readSessionFile(scratch_.write("old.json", old.dump())).selection.codecs.empty());
  }

  void format1KeepsItsMachinesBoundsAndMeasuredLink() {
    const SessionState old =
        readSessionFile(sourceFolder() / "tests/samples/session-format-1-of-two-machines.json");
    const Selection chosen = readSessionFile(scratch_.write("again.json", toJsonText(old))).selection;
    QVERIFY(old.wasRunning && chosen.loss.rounds);
    QVERIFY((chosen.route.link ==
             Link{"custom", "94.2 Mb/s", 11775000.5, 11e-5, 2e-6, "measured", "", false, 32768, 3e-10}));
    QVERIFY(chosen.route.volumeBytes == 2e12 && chosen.route.path == Path::Direct &&
            !chosen.route.bus.hasGpu());
    QVERIFY((chosen.engine == EngineSettings{Seconds(2.5), Seconds(60), 0, true, GiB}));
    QCOMPARE(chosen.sampleBytes, wholeInput);
    QCOMPARE(textOf(chosen.loss.bounds), "0.1%,pr=1e-08, 1%");
    QVERIFY((chosen.machines == std::vector{Host{"me@far", "/opt/cli"}}));
    QVERIFY((chosen.builds == std::vector{Build{"new", "/opt/zstd"}} && chosen.plugins == Paths{"/mine.so"}));
    const DatasetChoice& first = chosen.datasets.at(0);
    QVERIFY(first.source.path == "/\xE9" && first.title == "T" && first.tickedItems.contains("pr"));
    QVERIFY((first.reading == Reading{.opening = {true}, .cuttings = {{{17}}}, .base = "/old.nc"}));
    QVERIFY(chosen.datasets.at(1).reading == Reading());
    const DatasetChoice& far = chosen.datasets.at(2);
    QVERIFY(far.ticked && far.source == Input("~/log", "me@far") &&
            far.reading.cuttings[0].linesPerMessage == 10);
    QVERIFY(far.reading.opening.unasked == OpeningOptions::Unasked::FiveEndings);
  }
};

QTEST_MAIN(SessionTest)
#include "session_test.moc"
