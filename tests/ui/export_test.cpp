#include <QAbstractButton>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QMessageBox>
#include <QSignalSpy>
#include <QTabBar>
#include <QTimer>
#include <QXmlStreamReader>

#include "core/runs/run_file.h"
#include "tests/support/window_driver.h"
#include "ui/charts/figure_table.h"

class ExportTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  const Paths input_{scratch_.write("=a<b>&数据", prose(30'000))};

  std::string save(WindowDriver& driver, const std::string& name) {
    driver.answerFileDialog(scratch_.path(name));
    WindowDriver::waitUntil(
        [&] { return driver.textOf("Notice").startsWith(("Saved " + scratch_.path(name)).c_str()); },
        name.c_str());
    return scratch_.path(name);
  }

 private slots:
  void initTestCase() { applyTheme(Theme::light()); }

  void chartTableAndRunAreExported() {
    WindowDriver driver(input_);
    driver.settle();
    driver.trigger("Figure");
    driver.type("Size", "900 by 700");
    QTRY_VERIFY(!driver.find("Save…")->isEnabled());
    driver.type("Size", "900x700");
    QTRY_VERIFY(driver.find("Save…")->isEnabled());
    const QRect controls = driver.find("Views")->geometry() | driver.find("Panes splitter")->geometry();
    driver.click("Save…");
    QCOMPARE(QImage(save(driver, "chart.png").c_str()).size(), QSize(900, 700));
    QCOMPARE(driver.find("Views")->geometry() | driver.find("Panes splitter")->geometry(), controls);

    driver.trigger("Table as CSV");
    const std::string csv = contentOf(save(driver, "table.csv"));
    QCOMPARE(parseCsv(csv).at(0).at("dataset"), "'=a<b>&数据");

    driver.trigger("Copy the chart");
    QTRY_VERIFY(!QGuiApplication::clipboard()->image().isNull());

    driver.trigger("Save the run");
    const std::string run = save(driver, "run.json");
    driver.trigger("Open saved runs");
    driver.answerFileDialog(run);
    driver.find("Saved run");
    QCOMPARE(toCsv(driver.window.currentPage()->table()()), csv);
  }

  void viewsAndReportsOfATraceSayWhatWasNotRecorded() {
    WindowDriver driver({scratch_.writeTrace("gaps", "end_us,call,bytes\n1,h2d,30000\n", prose(30'000),
                                             R"({"format": 1, "not_recorded": {"copies in a graph": 12}})")});
    driver.choose("Preset", "Quick");
    for (const char* tab : {"Explore", "Data", "Decide"}) {
      driver.openTab(tab);
      driver.settle();
      QVERIFY2(driver.window.currentPage()->figure(Theme::light()).notice.contains("copies in a graph (12)"),
               tab);
    }
    driver.trigger("Save the run");
    save(driver, "gaps.json");
    QCOMPARE(runCommand("packscope plot gaps.json -o gaps.html && grep -q 'copies in a graph (12)' gaps.html",
                        scratch_)
                 .status,
             0);
  }

  void anExportNeverReplacesAnInput() {
    const std::string data = scratch_.write("data.csv", prose(9000));
    WindowDriver driver({data});
    driver.settle();
    driver.trigger("Table as CSV");
    QTimer confirm;
    confirm.callOnTimeout([] {
      if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
        box->button(QMessageBox::Yes)->click();
    });
    confirm.start(20);
    driver.answerFileDialog(data);
    QTRY_VERIFY(driver.textOf("Message").contains("would destroy the input"));
    QCOMPARE(contentOf(data), prose(9000));
  }

  void aFigureForAPaperIsPreviewedAndSavedInGray() {
    WindowDriver driver(input_);
    driver.settle();
    driver.trigger("Figure");
    driver.choose("Figure preset", "One column");
    driver.choose("Style", "Grayscale");
    driver.settle();
    QVERIFY(driver.find<QLabel>("Preview")->pixmap().toImage().allGray());
    driver.click("Save…");
    const QImage figure(save(driver, "column.png").c_str());
    QVERIFY(figure.allGray());
    QCOMPARE(qRound(figure.width() * 1000.0 / figure.dotsPerMeterX()), 89);

    driver.trigger("Figure");
    QCOMPARE(driver.find<QComboBox>("Style")->currentText(), "Grayscale");
    QCOMPARE(driver.find<QComboBox>("Size")->currentText(), "3.5 × 2.9 in");
    driver.click("Cancel");
    driver.trigger("Copy the table as LaTeX");
    QTRY_VERIFY(QGuiApplication::clipboard()->text().contains("\nlz4 (provisional) & "));
  }

  void aPanelAndItsNumbersAreOfTheMomentOfThePreview() {
    WindowDriver driver(input_);
    driver.choose("Preset", "Quick");
    driver.openTab("Decide");
    driver.settle();
    const std::string drawn =
        toCsv(drawnTable(driver.window.currentPage()->figure(Theme::light()).withOnlyPanel(0)));
    QTest::keyClick(driver.focus("Cut into"), Qt::Key_E, Qt::ControlModifier);
    driver.choose("Panel", "Speed-up");
    QTest::mouseClick(driver.find("Numbers"), Qt::LeftButton, {}, {8, 8});
    driver.workbench.measurer.measureAfresh(driver.window.currentPage()->wantedRows());
    driver.settle();
    driver.click("Save…");
    const std::string numbers = contentOf(save(driver, "curves.pdf") + ".csv");
    QCOMPARE(numbers, drawn);
    QVERIFY(std::ranges::count_if(parseCsv(numbers), [](const CsvRow& row) {
              return row.at("kind") == "line" && row.at("name") == "raw";
            }) > 30);
  }

  void plotDrawsAnyPanelOfAnyView() {
    QCOMPARE(runCommand("seq 30000 >a; seq 9 9 90000 >b; packscope-cli bench a b -c lz4,zstd:1 --chunk 4KiB "
                        "--chunk 64KiB --time 0 --json two.json",
                        scratch_)
                 .status,
             0);
    const auto plot = [&](const std::string& rest) {
      return runCommand("packscope plot two.json -o f.png --csv - " + rest, scratch_);
    };
    const auto rows =
        parseCsv(plot("--chunk 4KiB --rename a=Counts --panel 1 --preset one-column --size 89x70mm").output);
    QVERIFY(std::ranges::all_of(rows, [](const CsvRow& row) { return row.at("panel") == "Counts"; }) &&
            rows.size() > 2);
    QCOMPARE(QImage(scratch_.path("f.png").c_str()).size(), QSize(2102, 1654));
    for (const char* view :
         {"transfer --dataset a --panel 2 --bus none", "heat-map", "chunk-size --dataset b --panel 1"})
      QVERIFY2(parseCsv(plot(std::string("--view ") + view).output).size() > 3, view);
    for (const auto& [rest, cause] : {std::pair{"--view transfer", "--dataset"},
                                      {"--panel 9", "4 is b"},
                                      {"--rename c=d", "no dataset 'c'"}}) {
      const Finished refused = plot(rest);
      QVERIFY2(refused.status == 2 && refused.errors.find(cause) != std::string::npos,
               refused.errors.c_str());
    }
  }

  void theCopiedCommandRepeatsEachView() {
    WindowDriver driver({scratch_.write("it's $(a) file", prose(30'000))});
    driver.choose("Preset", "Quick");
    driver.choose("Cut into", "4 KiB");
    const auto expectSame = [&](const std::vector<std::string>& columns) {
      driver.settle();
      driver.trigger("Copy command");
      const auto repeated = parseCsv(
          runCommand(QGuiApplication::clipboard()->text().toStdString() + " --csv -", scratch_).output);
      const auto shown = parseCsv(toCsv(driver.window.currentPage()->table()()));
      const auto pick = [&](const std::vector<CsvRow>& rows) {
        QStringList picked;
        for (const CsvRow& row : rows) {
          picked << QString::fromStdString(row.at("dataset") + row.at("spec") + row.at("chunk_bytes"));
          for (const std::string& column : columns)
            picked.back() += ' ' + QString::fromStdString(row.at(column));
        }
        picked.sort();
        return picked;
      };
      QCOMPARE(pick(repeated), pick(shown));
    };
    driver.click("Limits");
    driver.type("Top", "2");
    expectSame({"compressed_bytes"});
    driver.openTab("Decide");
    driver.setBandwidth("123.4 Mb/s");
    driver.choose("Schedule", "serial");
    expectSame({"wire_bytes", "bandwidth_mb_s", "latency_us", "schedule"});
    Link measured = customLink(1e7, 1e-4);
    measured.burstBytes = 32 * KiB;
    measured.coreSecondsPerByte = 1e-9;
    measured.isUsers = true;  // But it is in no file.
    driver.workbench.route.setLink(measured);
    driver.workbench.route.loadLinks();
    driver.settle();
    QVERIFY(driver.window.currentPage()->command().contains("--burst 32KiB --socket-cost 1ns"));

    driver.openTab("Explore");
    driver.drop(scratch_.write("shown.json", toJsonText(driver.window.currentPage()->run()).json));
    const Finished again = runCommand("packscope-cli repeat shown.json --json again.json", scratch_);
    QVERIFY2(again.status == 0 && again.errors.empty(), again.errors.c_str());
    QVERIFY(readRunFile(scratch_.path("again.json")).wholeRequest() ==
            readRunFile(scratch_.path("shown.json")).wholeRequest());
    driver.choose("X axis", "Time on the link");
    driver.settle();
    driver.trigger("Copy command");
    QCOMPARE(runCommand(QGuiApplication::clipboard()->text().toStdString(), scratch_).status, 0);
    QVERIFY(!QImage(scratch_.path("figure.png").c_str()).isNull());
  }

  void everyViewOfTheDataIsExportedBesideWhatIsThere() {
    WindowDriver driver(input_);
    driver.choose("Preset", "Quick");
    scratch_.write("all/data.csv", "mine");
    QSignalSpy turns(driver.find<QTabBar>("Views"), &QTabBar::currentChanged);
    driver.trigger("Everything into");
    driver.answerFileDialog(scratch_.path("all"));
    WindowDriver::waitUntil([&] { return driver.textOf("Notice").startsWith("Exported 6 views"); },
                            "the export");
    QCOMPARE(turns.size(), 0);
    QCOMPARE(contentOf(scratch_.path("all/data.csv")), "mine");
    const QDir folder =
        QDir(scratch_.path("all").c_str()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot).at(0).filePath();
    for (const QString stem : {"explore", "remote-gpu", "data", "heat-map", "chunk-size", "threads"}) {
      QCOMPARE(QImage(folder.filePath(stem + ".png")).width(), 1600);
      const std::string csv = contentOf(folder.filePath(stem + ".csv").toStdString());
      QVERIFY2(parseCsv(csv).size() > 1 && csv.find("cancelled") == std::string::npos, qPrintable(stem));
      QVERIFY(!parseCsv(contentOf(folder.filePath(stem + ".png.csv").toStdString())).empty());
    }
    QCOMPARE(folder.entryList({"*.png"}).size(), 6);
    QCOMPARE(readRunFile(folder.filePath("explore.json").toStdString()).datasets().at(0)->name, "=a<b>&数据");
    QVERIFY(contentOf(folder.filePath("commands.sh").toStdString()).find("\npackscope-cli transfer ") !=
            std::string::npos);
  }

  void aDamagedRunIsRefusedAndNothingIsLost() {
    WindowDriver driver(input_);
    driver.settle();
    driver.drop(
        scratch_.write("cut.json", toJsonText(driver.window.currentPage()->run()).json.substr(0, 300)));
    QVERIFY(driver.textOf("Message").contains("cut short"));
    QVERIFY(isMeasured(driver.window.currentPage()->run().rows.at(0).status));
  }

  void plotNeedsNoDisplayOrEnvironment() {
    scratch_.write(
        "plot.json",
        toJsonText({survey(datasetOf(prose(9000), "a<b>&c\x01\x1B\uFFFF"), "lz4,zstd:1..3")}).json);
    const auto plot = [&](const std::string& rest) {
      return runCommand("env -i \"$(command -v packscope)\" plot plot.json " + rest, scratch_);
    };
    for (const char* rest : {"-o f.png --size 800x500 --x decompress", "-o f.svg", "-o f.PDF --y memory"}) {
      const Finished finished = plot(rest);
      QCOMPARE(finished.errors, "");
      QCOMPARE(finished.status, 0);
    }
    QCOMPARE(QImage(scratch_.path("f.png").c_str()).size(), QSize(800, 500));
    QVERIFY(contentOf(scratch_.path("f.PDF")).starts_with("%PDF"));
    QXmlStreamReader svg(QByteArray::fromStdString(contentOf(scratch_.path("f.svg"))));
    QString words;
    while (!svg.atEnd())
      words += svg.readNext() == QXmlStreamReader::Characters ? svg.text().toString() : QString();
    QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
    QVERIFY(words.contains("a<b>&c") && words.contains("CPU:") && words.contains("zstd 1."));
    QCOMPARE(plot("-o f.gif").status, 2);
    QCOMPARE(plot("-o f.png --size 0x0").status, 2);
    QCOMPARE(plot("-o no/f.png").status, 1);
  }
};

QTEST_MAIN(ExportTest)
#include "export_test.moc"
