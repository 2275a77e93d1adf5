#include <QDialogButtonBox>
#include <QHeaderView>
#include <QInputDialog>
#include <QPushButton>
#include <QRegularExpression>

#include "core/transfer/user_links.h"
#include "tests/support/window_driver.h"

class TransferViewTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  const Paths text_{scratch_.write("text", prose(600'000))};

 private slots:
  void initTestCase() { applyTheme(Theme::light()); }

  void theVerdictFollowsTheLinkWithoutMeasuringAgain() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.openTab("Decide");
    driver.settle();
    const double surveyed = driver.window.currentPage()->run().rows.at(0).survey.compress;
    driver.setBandwidth("100 kb/s");
    QVERIFY(driver.textOf("Verdict").contains(QRegularExpression("^text(, so far)?: Use ")));
    driver.choose("Link", "InfiniBand NDR");
    driver.choose("Schedule", "serial");
    driver.settle();
    QVERIFY(driver.textOf("Verdict").contains(": Send raw"));
    QCOMPARE(columnOf(driver.find<GridView>("Lanes"), 0).at(0), "raw");
    QCOMPARE(driver.window.currentPage()->run().rows.at(0).survey.compress, surveyed);
    QCOMPARE(parseCsv(toCsv(driver.window.currentPage()->table()())).at(0).at("schedule"), "serial");
    const Figure figure = driver.window.currentPage()->figure(Theme::light());
    QVERIFY(figure.plots.size() == 2 && figure.caption.startsWith(driver.textOf("Verdict")));

    driver.clickPoint(driver.find<FigureView>("Bandwidth chart"), "100 Mb Ethernet");
    QCOMPARE(driver.workbench.route.route().link.name, "100mbe");
    driver.openTab("Explore");
    driver.choose("X axis", "Time on the link");
    driver.settle();
    QVERIFY(driver.find("Summary")->accessibleDescription().contains("Best on 100 Mb Ethernet"));
    QCOMPARE(driver.find<FigureView>("Explore chart")->figure().plots.at(0).points.size(), 7);
  }

  void aTypedLinkIsCheckedAndCanBeKept() {
    WindowDriver driver(text_);
    driver.openTab("Decide");
    driver.choose("Link", "Your own link");
    driver.type("Latency", "1G");
    QVERIFY(driver.textOf("Link problem").contains("1G") && !driver.find("Use it")->isEnabled());
    driver.type("Latency", "2ms");
    driver.type("Link name", "lab");
    driver.click("Use it");
    driver.settle();
    QCOMPARE(findAnyLink("lab").latencySeconds, 2e-3);
    QCOMPARE(findAnyLink("lab").bytesPerSecond, 117.7e6);
    QCOMPARE(driver.find<QComboBox>("Link")->currentText(), "lab");
    driver.choose("Link", "Your own link");
    driver.click("Forget this link");
    driver.settle();
    QCOMPARE(driver.find<QComboBox>("Link")->findText("lab"), -1);
  }

  void theVerdictOfASearchDoesNotOutliveItsQuestion() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.openTab("Decide");
    driver.click("Find the best");
    driver.settle();
    const auto namesTheTablesLeader = [&] {
      return driver.textOf("Verdict").contains(columnOf(driver.find<GridView>("Lanes"), 0).at(0) + ' ') ||
             driver.textOf("Verdict").contains("Send raw");
    };
    QVERIFY(namesTheTablesLeader());
    driver.enter("Transfer chunk size", "300 B");
    QVERIFY(driver.textOf("Verdict").contains("in 300 B chunks"));
    driver.choose("Link", "10 GbE");
    driver.settle();
    QVERIFY(!driver.textOf("Verdict").contains("tried"));
  }

  void aVolumeAndATransferWithoutAGpu() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.openTab("Decide");
    driver.choose("Bus", "no GPU");
    driver.setBandwidth("1 MB/s");
    driver.enter("Volume", "864 GB");
    QVERIFY2(driver.textOf("Verdict").contains(QRegularExpression("864 GB takes .* against 10.0 days raw")),
             qPrintable(driver.textOf("Verdict")));
    QVERIFY(driver.window.currentPage()->command().contains("--bus none --volume"));
  }

  void whatIsAddedIsTheSubjectOfEveryViewUnderItsNewName() {
    WindowDriver driver;
    driver.choose("Preset", "Quick");
    driver.drop(text_[0]);
    driver.settle();
    QCOMPARE(driver.workbench.datasets.ticked().size(), 1);
    const double surveyed = driver.window.currentPage()->run().rows.at(0).survey.compress;
    QTest::keyClick(driver.focus("Datasets"), Qt::Key_F2);
    QTest::keyClicks(driver.window.focusWidget(), "<b>Prose\r");
    QTRY_VERIFY(driver.textOf("Saving").contains("<b>Prose"));
    driver.settle();
    QCOMPARE(driver.window.currentPage()->run().rows.at(0).survey.compress, surveyed);
    for (const char* tab : {"Decide", "Data"}) {
      driver.openTab(tab);
      driver.settle();
      QVERIFY2(driver.window.currentPage()->figure(Theme::light()).title.contains("<b>Prose"), tab);
    }
  }

  void aSortSurvivesAChangeOfSelection() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.openTab("Decide");
    driver.settle();
    auto* lanes = driver.find<GridView>("Lanes");
    QTest::mouseClick(lanes->horizontalHeader()->viewport(), Qt::LeftButton, {}, {20, 8});
    const QStringList byName = columnOf(lanes, 0);
    QVERIFY(std::ranges::is_sorted(byName) || std::is_sorted(byName.rbegin(), byName.rend()));
    driver.drop(scratch_.write("other", prose(50'000)));
    driver.settle();
    QVERIFY(driver.textOf("Verdict").startsWith("other"));
    QCOMPARE(columnOf(lanes, 0), byName);
  }

  void aCheckOnLoopbackDrawsMeasuredPointsOverPredictedCurves() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.openTab("Decide");
    driver.settle();
    driver.click("Check on a real link");
    driver.type("Server", "nowhere");
    QVERIFY(!driver.find("Send")->isEnabled());
    driver.type("Server", "");
    driver.click("Send");
    driver.settle();
    QVERIFY(driver.textOf("Verdict").startsWith("text: Over 6 transfers on paced loopback"));
    const Plot plot = driver.find<FigureView>("Bandwidth chart")->figure().plots.at(0);
    QVERIFY(plot.points.size() == 6 && plot.lines.size() == 2);
    QVERIFY(parseCsv(toCsv(driver.window.currentPage()->table()())).at(0).contains("measured_seconds"));
    driver.click("Check on a real link");
    QTRY_VERIFY(!driver.textOf("Verdict").contains("Over"));
  }

  void theHaloViewSendsTheTickedDatasetOrASpinGlass() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.openTab("Decide");
    driver.choose("Goal", "Halo");
    driver.choose("GPUs", "16");
    const auto savedPercent = [&] {
      driver.settle();
      return QRegularExpression("On 16 GPUs.* saves (\\d+)% of the bytes")
          .match(driver.textOf("Halo verdict"))
          .captured(1)
          .toInt();
    };
    QVERIFY2(savedPercent() > 30 && driver.textOf("Halo verdict").startsWith("text"),
             qPrintable(driver.textOf("Halo verdict")));
    QCOMPARE(driver.find<FigureView>("Halo chart")->figure().plots.size(), 1);
    QVERIFY(columnOf(driver.find<GridView>("Halo ways"), 0).size() >= 4);
    driver.click("Spin glass planes");
    QVERIFY(savedPercent() < 20 && !driver.textOf("Halo verdict").startsWith("text"));
  }
};

QTEST_MAIN(TransferViewTest)
#include "transfer_view_test.moc"
