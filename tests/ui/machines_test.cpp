#include <QClipboard>
#include <QCompleter>
#include <QtWidgets>
#include <csignal>

#include "core/os/json_file.h"
#include "core/runs/run_file.h"
#include "tests/support/ssh_server.h"
#include "tests/support/window_driver.h"

namespace fs = std::filesystem;

class MachinesTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  SshServer server_;
  std::string text_;

  static void connectTo(WindowDriver& driver, const std::string& host) {
    driver.type("Host", host.c_str());
    driver.click("Connect");
  }

  static void clickFile(WindowDriver& driver, const QString& name, Qt::KeyboardModifiers modifiers = {}) {
    auto* files = driver.find<QTreeWidget>("Files");
    WindowDriver::waitUntil([&] { return !files->findItems(name, Qt::MatchExactly).isEmpty(); }, "the file");
    QTreeWidgetItem* item = files->findItems(name, Qt::MatchExactly)[0];
    files->scrollToItem(item);
    QTest::mouseClick(files->viewport(), Qt::LeftButton, modifiers, files->visualItemRect(item).center());
  }

  static void goTo(WindowDriver& driver, const std::string& path) {
    WindowDriver::waitUntil([&] { return !driver.find<QLineEdit>("Path")->text().isEmpty(); },
                            "the home folder");
    driver.type("Path", path.c_str());
    QTest::keyClick(driver.find("Path"), Qt::Key_Return);
  }

  static void addFrom(WindowDriver& driver, const std::string& host, const fs::path& path) {
    driver.trigger("Add a machine");
    connectTo(driver, host);
    goTo(driver, path.parent_path());
    clickFile(driver, path.filename().c_str());
    driver.click("Add");
    driver.settle();
  }

  static QString commandOf(WindowDriver& driver) {
    driver.trigger("Copy command");
    return QGuiApplication::clipboard()->text();
  }

  static size_t countMeasured(WindowDriver& driver, const std::string& host) {
    return std::ranges::count_if(driver.window.currentPage()->run().rows, [&](const Row& row) {
      return row.dataset->siteName() == host && isMeasured(row.status);
    });
  }

  // A program there that runs `first` before packscope-cli.
  std::string hostThat(const std::string& first) const {
    const std::string path =
        scratch_.write("wrapper", "#!/bin/sh\n" + first + "\nexec packscope-cli \"$@\"\n");
    fs::permissions(path, fs::perms::owner_all);
    return "far=" + path;
  }

  std::string hostWithInPlaceOfLz4(const std::string& testCodec) const {
    installProgram(scratch_, testCodec, "codecs readers");
    const fs::path codecs = scratch_.path(testCodec + "/lib/packscope/codecs");
    fs::remove(codecs / "lz4.so");
    fs::copy(buildFolder() / "tests/modules" / (testCodec + ".so"), codecs);
    return "far=" + scratch_.path(testCodec + "/bin/packscope-cli");
  }

 private slots:
  void initTestCase() {
    if (!server_.whyNot().empty()) QSKIP(server_.whyNot().c_str());
    qputenv("HOME", scratch_.path().c_str());
    for (const char* folder : {".ssh", "data"}) fs::create_directory(scratch_.path(folder));
    scratch_.write(".ssh/config", "Host far farther *.example # login\n  HostName 127.0.0.1\n");
    text_ = scratch_.write("data/text", prose(200'000));
    scratch_.write("data/<b>lines", records(300));
    runCommand("cd data && tar cf both.tar text '<b>lines'", scratch_);
  }

  void aPartIsMeasuredWhereItsInputLies() {
    WindowDriver driver({text_});
    addFrom(driver, "far", text_);
    driver.workbench.measurePart(driver.workbench.subject(), {{}, Region::ofBytes(1000, 9000)});
    driver.settle();
    QCOMPARE(driver.workbench.subject()->title, "text[1000B:9000B] on far");
    QCOMPARE(driver.workbench.subject()->totalBytes, 8000);
    QCOMPARE(countMeasured(driver, "far"), driver.workbench.plannedRows().size());
    QVERIFY(commandOf(driver).contains("--region 1000B:9000B"));
  }

  void measuresFilesThatArePickedOnAnotherMachine() {
    WindowDriver driver({text_});
    driver.trigger("Add a machine");
    auto* host = driver.find<QLineEdit>("Host");
    WindowDriver::waitUntil([&] { return host->completer(); }, "the hosts");
    QCOMPARE(host->completer()->model()->rowCount(), 2);
    connectTo(driver, "far");
    QCOMPARE(driver.textOf("Its CPU").toStdString(), thisMachine().cpu);
    QVERIFY(driver.textOf("Codec differences").startsWith("Both have the same"));
    goTo(driver, scratch_.path("absent"));
    WindowDriver::waitUntil([&] { return driver.textOf("Folder status").contains("cannot list"); },
                            "a refusal");
    goTo(driver, text_);
    clickFile(driver, "<b>lines", Qt::ControlModifier);
    driver.click("Add");
    driver.settle();
    const std::vector<DatasetPtr> ticked = driver.workbench.datasets.ticked();
    QCOMPARE(ticked.size(), 2);
    QCOMPARE(ticked[0]->title, "<b>lines on far");
    QCOMPARE(driver.workbench.subject(), ticked[1]);
    QCOMPARE(countMeasured(driver, "far"), driver.workbench.plannedRows().size());
    QVERIFY(commandOf(driver).contains("--on far"));
    QVERIFY(driver.workbench.recent().size() == 1);

    driver.openTab("Data");
    driver.settle();
    QVERIFY(driver.find<FigureView>("Data chart")->figure().notice.contains("stay on far"));
    driver.trigger("Add from far");
    driver.click("Forget this machine");
    driver.settle();
    QVERIFY(driver.workbench.datasets.ticked().empty());
    QVERIFY(eventually([&] { return QTest::qWait(10), server_.farEnds().empty(); }));
  }

  void opensItemsAndTakesABaseThere() {
    WindowDriver driver({text_});
    addFrom(driver, "far", scratch_.path("data/both.tar"));
    QVERIFY(driver.find<QToolButton>("Bytes")->isChecked());
    driver.click("Contents");
    driver.settle();
    auto* list = driver.find<QTreeView>("Datasets");
    const QModelIndex second = list->model()->index(1, 0, list->currentIndex());
    list->setCurrentIndex(second);
    driver.trigger("Measure only this one");
    driver.settle();
    QCOMPARE(driver.workbench.datasets.indexOf(driver.workbench.subject()), second);
    QVERIFY(countMeasured(driver, "far") > 0);
    driver.click("Bytes");
    driver.settle();
    QCOMPARE(driver.workbench.subject()->totalBytes, fs::file_size(scratch_.path("data/both.tar")));

    addFrom(driver, "far", text_);
    driver.trigger("Code against an earlier version");
    clickFile(driver, "text");
    driver.click("Choose");
    driver.settle();
    QCOMPARE(driver.workbench.subject()->base.value().matchedBytes, 200'000);
  }

  void aHostThatFailsGetsItsRemedyAndOneThatHangsCanBeStopped() {
    WindowDriver driver({text_});
    driver.trigger("Add a machine");
    for (const auto& [host, remedy] :
         {std::pair{"stranger", "Run 'ssh stranger' once"}, {"-oUser=x", "is not a host"}}) {
      connectTo(driver, host);
      WindowDriver::waitUntil(
          [&, remedy = remedy] { return driver.textOf("Connection advice").contains(remedy); }, remedy);
    }
    connectTo(driver, hostThat("cat >/dev/null"));
    QVERIFY(driver.find("Connecting"));
    QVERIFY(eventually([&] { return !server_.clients().empty(); }));
    driver.click("Connect");
    QVERIFY(eventually([&] { return server_.clients().empty(); }));
    driver.settle();
    QVERIFY(driver.workbench.machines.all().empty());
  }

  void eachMachineMeasuresTheCodecsThatItHas() {
    WindowDriver driver({text_});
    const int local = driver.workbench.datasets.rowCount() - 1;
    addFrom(driver, hostWithInPlaceOfLz4("runs"), text_);
    driver.clickDataset(local, true);
    QVERIFY(!driver.workbench.codecs.choice(*catalog().find("lz4")).ticked);
    driver.choose("Preset", "Quick");
    driver.clickCodec("runs", 0);
    driver.settle();
    std::set<std::string> unsupported;
    for (const Row& row : driver.window.currentPage()->run().rows) {
      if (!isMeasured(row.status))
        unsupported.insert(row.spec.codec->name + ' ' + row.dataset->title + ' ' +
                           std::string(nameOf(row.status)));
    }
    QCOMPARE(unsupported, (std::set<std::string>{"lz4 text on far unsupported", "runs text unsupported"}));
    QStringList legend;
    for (const LegendEntry& entry : driver.window.currentPage()->figure(currentTheme()).legend)
      legend << entry.name;
    QCOMPARE(legend.count("zstd"), 1);
    const QStringList lines = commandOf(driver).split('\n');
    QCOMPARE(lines.size(), 2);
    for (const QString& line : lines) QCOMPARE(runCommand(line.toStdString(), scratch_).status, 0);
    driver.trigger("Add from far");
    QVERIFY(driver.textOf("Codec differences").startsWith("2 of"));
  }

  void stopEndsTheWorkerThereAndKeepsThePoints() {
    WindowDriver driver({text_});
    addFrom(driver, hostWithInPlaceOfLz4("faulty"), text_);
    const size_t before = countMeasured(driver, "far");
    driver.clickCodec("faulty", 1);
    driver.type("fault", "hang");
    driver.click("Measure");
    WindowDriver::waitUntil([&] { return server_.farEnds().size() > 1; }, "a worker there");
    driver.stop();
    driver.settle();
    QCOMPARE(columnOf(driver.find<GridView>("Results"), 7).count("cancelled"), 1);
    QCOMPARE(countMeasured(driver, "far"), before);
    QVERIFY(eventually([&] { return server_.farEnds().size() == 1; }));
  }

  void aDroppedConnectionKeepsItsPointsAndResumes() {
    WindowDriver driver({text_});
    driver.choose("Preset", "Quick");
    addFrom(driver, "far", text_);
    driver.clickDataset(4, true);
    driver.settle();
    const size_t before = countMeasured(driver, "far");
    const int client = server_.clients().at(0);
    kill(client, SIGSTOP);
    driver.clickCodec("bzip2", 0);
    // A connection that goes before it is asked anything is made anew, without a word.
    WindowDriver::waitUntil([&] { return countMeasured(driver, "") > before; }, "the point from here");
    kill(client, SIGKILL);
    QVERIFY(driver.textOf("Message").contains("the connection to far was lost"));
    driver.settle();
    QCOMPARE(countMeasured(driver, "far"), before);
    DatasetList& datasets = driver.workbench.datasets;
    datasets.setData(datasets.index(datasets.rowCount() - 1), "Renamed meanwhile", Qt::EditRole);
    driver.settle();
    driver.click("Take the offer");
    driver.settle();
    QCOMPARE(countMeasured(driver, "far"), before + 1);
    QVERIFY(driver.window.findChild<QWidget*>("banner")->isHidden());
  }

  void twoMachinesOverlayLiveAndSaved() {
    WindowDriver driver({text_});
    driver.trigger("Add a machine");
    connectTo(driver, "far");
    driver.find("Files");
    driver.click("Cancel");
    driver.vary("Run or machine");
    driver.click("Measure the same here");
    driver.settle();
    QVERIFY(driver.textOf("Runs verdict").startsWith("this machine, now → far, now. "));
    QCOMPARE(countMeasured(driver, "far"), countMeasured(driver, ""));

    const std::string saved = scratch_.path("two.json");
    driver.trigger("Save the run");
    driver.answerFileDialog(saved);
    driver.settle();
    QCOMPARE(readRunFile(saved).byMachine().size(), 2);
    driver.drop(saved);
    driver.settle();
    QVERIFY(driver.textOf("Runs verdict").startsWith("two.json → two.json on far. "));
    QVERIFY(driver.textOf("Saved run").contains(" on far\n"));
    QCOMPARE(runCommand("packscope plot two.json -o two.svg && packscope plot two.json -o two.html", scratch_)
                 .status,
             0);
    for (const char* name : {"two.svg", "two.html"})
      QVERIFY(QString::fromStdString(contentOf(scratch_.path(name)))
                  .contains("two.json → two.json on machine 1"));
  }

  void whatIsMadeForOthersNamesNoLoginOrHost() {
    const std::string host = runCommand("printf %s@node-7.lab $(id -un)", scratch_).output;
    const auto isDiscreet = [](const QString& text) { return !text.isEmpty() && !text.contains("node-7"); };
    const auto file = [&](const char* name) {
      return QString::fromStdString(contentOf(scratch_.path(name)));
    };
    WindowDriver driver({text_});
    const int local = driver.workbench.datasets.rowCount() - 1;
    driver.choose("Preset", "Quick");
    addFrom(driver, host, text_);
    driver.clickDataset(local, true);
    const auto saveAs = [&](const char* name) {
      driver.answerFileDialog(scratch_.path(name));
      WindowDriver::waitUntil(
          [&] { return driver.textOf("Notice").startsWith(("Saved " + scratch_.path(name)).c_str()); }, name);
    };
    const auto checkExports = [&] {
      driver.settle();
      driver.trigger("Figure");
      driver.find<QCheckBox>("Numbers")->setChecked(true);
      driver.settle();
      driver.click("Save…");
      saveAs("chart.svg");
      driver.trigger("Report as");
      saveAs("report.html");
      for (const char* name : {"chart.svg", "chart.svg.csv", "report.html"}) {
        QVERIFY2(isDiscreet(file(name)), name);
        QVERIFY2(file(name).contains("machine 1") || QString(name).endsWith(".csv"), name);
        fs::remove(scratch_.path(name));
      }
      QGuiApplication::clipboard()->clear();
      driver.trigger("Copy the table as Markdown");
      QTRY_VERIFY(isDiscreet(QGuiApplication::clipboard()->text()));
    };
    checkExports();
    driver.trigger("Save the run");
    saveAs("both.json");
    driver.vary("Dataset");
    checkExports();
    driver.vary("Run or machine");
    checkExports();
    driver.openTab("Decide");
    driver.choose("Far end", host.c_str());
    checkExports();

    QCOMPARE(runCommand("packscope plot both.json -o both.html --rename text=Words && "
                        "packscope plot both.json -o both.svg --view explore --csv both.csv",
                        scratch_)
                 .status,
             0);
    for (const char* name : {"both.html", "both.svg", "both.csv"}) QVERIFY2(isDiscreet(file(name)), name);
  }

  void aTransferEndsOnEitherMachine() {
    WindowDriver driver({text_});
    const int local = driver.workbench.datasets.rowCount() - 1;
    driver.openTab("Decide");
    QVERIFY(!driver.window.findChild<QComboBox*>("Far end")->isVisible());
    addFrom(driver, "far", scratch_.path("data/both.tar"));
    const auto farMachine = [&] {
      driver.settle();
      return parseCsv(toCsv(driver.window.currentPage()->table()())).at(1).at("far_machine");
    };
    QCOMPARE(farMachine(), "");
    driver.choose("Far end", "this machine");
    QCOMPARE(farMachine(), "this machine");
    QCOMPARE(runCommand(commandOf(driver).toStdString(), scratch_).status, 0);

    driver.clickDataset(local, false);
    driver.choose("Far end", "far");
    QCOMPARE(farMachine(), "far");
    QVERIFY(commandOf(driver).contains("--far-end far"));
    QVERIFY(!driver.workbench.route.route().farEnd);

    const std::string changing = scratch_.write("changing", prose(9000));
    driver.choose("Far end", "like");
    driver.drop(changing);
    driver.settle();
    scratch_.write("changing", noise(9000));
    driver.choose("Far end", "far");
    QCOMPARE(farMachine(), "");
    QVERIFY(driver.textOf("Far end note").contains("other bytes on far"));
  }

  void findsTheBestThere() {
    WindowDriver driver({text_});
    addFrom(driver, "far", text_);
    driver.openTab("Decide");
    driver.click("Check on a real link");
    QVERIFY(driver.textOf("Notice").contains("stay on far"));
    driver.choose("Goal", "Store");
    driver.enter("Search time", "2 s");
    driver.settle();
    driver.click("Find the best");
    driver.settle();
    QVERIFY(countMeasured(driver, "far") > 0);
  }

  void comesBackEvenIfTheHostIsDown() {
    const PrivateHome home;
    const std::string down = scratch_.path("down");
    const auto firstPass = [](WindowDriver& driver) {
      return driver.window.currentPage()->run().rows.at(0).survey.compress;
    };
    double measured = 0;
    {
      WindowDriver driver(home, {text_});
      addFrom(driver, hostThat("[ -e " + down + " ] && exit 1"), text_);
      measured = firstPass(driver);
    }
    const Json state = Json::parse(contentOf(stateFolder() / "session.json"));
    for (size_t i = 0; i < state["datasets"].size(); ++i)
      QCOMPARE(state["datasets"][i]["ticked"].get<bool>(), state["request"]["inputs"][i].contains("on"));
    scratch_.write("down", "");
    for (const bool isMended : {false, true}) {
      WindowDriver driver(home, {});
      QVERIFY(driver.textOf("Message").contains("far"));
      driver.settle();
      QVERIFY(driver.workbench.whyEmpty().startsWith("far cannot be reached"));
      if (!isMended) continue;
      fs::remove(down);
      driver.click("Take the offer");
      driver.settle();
      QCOMPARE(driver.workbench.subject()->title, "text on far");
      QCOMPARE(firstPass(driver), measured);
      QVERIFY(driver.window.findChild<QWidget*>("banner")->isHidden());
    }
  }
};

QTEST_MAIN(MachinesTest)
#include "machines_test.moc"
