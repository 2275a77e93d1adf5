#include <QDialogButtonBox>
#include <QInputDialog>
#include <QPushButton>

#include "core/transfer/user_links.h"
#include "tests/support/window_driver.h"
#include "ui/demo/demo_page.h"

class TransferViewTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  const Paths text_{scratch_.write("text", prose(600'000))};

  static void enter(WindowDriver& driver, const QString& field, const QString& text) {
    driver.type(field, text);
    QTest::keyClick(driver.find(field), Qt::Key_Enter);
    driver.settle();
  }

 private slots:
  void initTestCase() { applyTheme(Theme::light()); }

  void theVerdictFollowsTheLinkWithoutMeasuringAgain() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.openTab("Transfer");
    driver.settle();
    const double surveyed = driver.window.currentPage()->run().rows.at(0).survey.compress;
    enter(driver, "Bandwidth", "100 kb/s");
    QVERIFY(driver.textOf("Verdict").startsWith("Use "));
    driver.choose("Link", "InfiniBand NDR");
    driver.choose("Schedule", "serial");
    driver.settle();
    QVERIFY(driver.textOf("Verdict").startsWith("Send raw"));
    QCOMPARE(columnOf(driver.find<GridView>("Lanes"), 0).at(0), "raw");
    QCOMPARE(driver.window.currentPage()->run().rows.at(0).survey.compress, surveyed);
    QCOMPARE(parseCsv(toCsv(driver.window.currentPage()->table()())).at(0).at("schedule"), "serial");
    const Figure figure = driver.window.currentPage()->figure(Theme::light());
    QVERIFY(figure.plots.size() == 2 && figure.caption.startsWith("Simulated"));

    driver.clickPoint(driver.find<FigureView>("Bandwidth chart"), "100 Mb Ethernet");
    QCOMPARE(driver.workbench.route.route().link.name, "100mbe");
    driver.openTab("Explore");
    driver.choose("X axis", "Time on the link");
    driver.settle();
    QVERIFY(driver.find("Summary")->accessibleDescription().contains("Best on 100 Mb Ethernet"));
    QCOMPARE(driver.find<FigureView>("Explore chart")->figure().plots.at(0).points.size(), 8);
  }

  void aTypedLinkIsCheckedAndCanBeKept() {
    WindowDriver driver(text_);
    driver.openTab("Transfer");
    enter(driver, "Bandwidth", "1G");
    QVERIFY(driver.textOf("Message").contains("ambiguous"));
    enter(driver, "Latency", "2ms");
    driver.click("Keep…");
    auto* dialog = driver.find<QInputDialog>("Keep link");
    dialog->setTextValue("lab");
    QTest::mouseClick(dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok), Qt::LeftButton);
    driver.settle();
    QCOMPARE(findAnyLink("lab").latencySeconds, 2e-3);
    QCOMPARE(findAnyLink("lab").bytesPerSecond, 117.7e6);
  }

  void findTheBestAnswersInTheVerdict() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.openTab("Transfer");
    driver.click("Find the best");
    driver.settle();
    QVERIFY(driver.textOf("Verdict").startsWith("Best of "));
    QVERIFY(driver.textOf("Verdict").contains("This holds from"));
    driver.choose("Link", "10 GbE");
    QTRY_VERIFY(!driver.textOf("Verdict").startsWith("Best of "));
  }

  void theDataViewShowsPlanesAndCopies() {
    WindowDriver driver({"embedding-training", text_[0]});
    driver.openTab("Data");
    driver.choose("Dataset shown", "Embedding");
    driver.choose("Codec for the parts", "lz4");
    driver.settle();
    const Figure& figure = driver.find<FigureView>("Data chart")->figure();
    QCOMPARE(figure.plots.at(1).boxes.size(), 4);
    QCOMPARE(figure.plots.at(3).points.size(), 20);
    QCOMPARE(parseCsv(toCsv(driver.window.currentPage()->table()())).back().at("part"), "d2h");
    driver.choose("Dataset shown", "text");
    driver.choose("Element type", "float16");
    QTRY_COMPARE(driver.workbench.datasets.ticked().back()->messages[0].shape.element, PACKSCOPE_FLOAT16);
    QTRY_COMPARE(figure.plots.at(1).boxes.size(), 2);
  }

  void aCheckOnLoopbackDrawsMeasuredPointsOverPredictedCurves() {
    WindowDriver driver(text_);
    driver.choose("Preset", "Quick");
    driver.openTab("Transfer");
    driver.settle();
    driver.click("Check on a real link");
    driver.type("Server", "nowhere");
    QVERIFY(!driver.find("Send")->isEnabled());
    driver.type("Server", "");
    driver.click("Send");
    driver.settle();
    QVERIFY(driver.textOf("Verdict").startsWith("Over 6 transfers on paced loopback"));
    const Plot plot = driver.find<FigureView>("Bandwidth chart")->figure().plots.at(0);
    QVERIFY(plot.points.size() == 6 && plot.lines.size() == 2);
    QVERIFY(parseCsv(toCsv(driver.window.currentPage()->table()())).at(0).contains("measured_seconds"));
    driver.click("Check on a real link");
    QTRY_VERIFY(!driver.textOf("Verdict").startsWith("Over"));
  }

  void theHaloViewSaysThatItsFloatsBarelyCompress() {
    WindowDriver driver(text_);
    driver.openTab("Transfer");
    driver.choose("Scenario", "Multi-GPU");
    driver.choose("GPUs", "16");
    driver.settle();
    QVERIFY(driver.textOf("Halo verdict").startsWith("On 16 GPUs"));
    QVERIFY(driver.textOf("Halo verdict").contains("barely compress"));
    QCOMPARE(driver.window.currentPage()->table()().rows.size(), 2 * 5 * 4 * 5);
  }

  void theDemoYieldsToInputAndResumes() {
    WindowDriver driver(text_);
    driver.trigger("Full-screen demo");
    auto* page = driver.find<DemoPage>("Demo");
    auto* view = driver.find<StageView>("Stage");
    QVERIFY(page->isTouring());
    page->setIdleTime(std::chrono::hours(1));
    QTest::keyClick(page, Qt::Key_Space);  // Or the tour would go on while the codecs are measured.
    driver.settle();
    QCOMPARE(view->race()->work.name, "Coffee, blur");
    QCOMPARE(view->race()->tracks[1].wireBytes, 2 * 600 * 400 * 3);
    QCOMPARE(view->race()->tracks[1].packets.size(), 40);

    QTest::keyClick(page, Qt::Key_PageDown);
    QTest::mouseClick(view, Qt::LeftButton, {}, view->fromStage(stage::dialPosition(8)).toPoint());
    QTest::keyClick(page, Qt::Key_C);
    QTest::keyClick(page, Qt::Key_T);
    driver.settle();
    QVERIFY(!page->isTouring() && view->showsTechnical());
    QCOMPARE(view->race()->work.name, "CNN training");
    QCOMPARE(view->race()->tracks[2].title, "Remote, lz4");
    QVERIFY(!view->race()->codecWins());

    QImage picture(50, 30, QImage::Format_RGB32);
    picture.fill(Qt::darkCyan);
    picture.save(scratch_.path("mine.png").c_str());
    driver.drop(scratch_.path("mine.png"));
    driver.settle();
    QCOMPARE(view->race()->work.name, "mine.png, blur");
    driver.drop(scratch_.write("broken.png", "no picture"));
    QVERIFY(driver.textOf("Message").contains("broken.png"));

    page->setIdleTime(std::chrono::milliseconds(1));
    QTest::keyClick(page, Qt::Key_Space);
    QTRY_VERIFY(page->isTouring());
    QTest::keyClick(page, Qt::Key_Escape);
    driver.find("Views");
  }
};

QTEST_MAIN(TransferViewTest)
#include "transfer_view_test.moc"
