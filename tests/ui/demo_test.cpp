#include <QLabel>
#include <QMenuBar>
#include <QScopeGuard>

#include "core/scenarios/booth.h"
#include "tests/support/window_driver.h"
#include "ui/demo/demo_page.h"
#include "ui/window/kiosk.h"

class DemoTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  std::string writePicture(const std::string& name) {
    QImage picture(50, 30, QImage::Format_RGB32);
    picture.fill(Qt::darkCyan);
    picture.save(scratch_.path(name).c_str());
    return scratch_.path(name);
  }

  // The tour would go on while the codecs are measured.
  static DemoPage* holdTheTour(WindowDriver& driver) {
    auto* page = driver.find<DemoPage>("Demo");
    page->setIdleTime(std::chrono::hours(1));
    QTest::keyClick(page, Qt::Key_X);
    driver.settle();
    return page;
  }

 private slots:
  void initTestCase() { applyTheme(Theme::light()); }

  void itYieldsToInputAndResumes() {
    WindowDriver driver;
    driver.trigger("Full-screen demo");
    DemoPage* page = holdTheTour(driver);
    auto* view = driver.find<StageView>("Stage");
    QCOMPARE(view->race()->work.name, "Coffee, blur");
    QCOMPARE(view->race()->tracks[1].wireBytes, 2 * 600 * 400 * 3);

    const auto turn = [&](const QRectF& dial, size_t stop) {
      QTest::mouseClick(view, Qt::LeftButton, {},
                        view->fromStage(stage::dialSegment(dial, stop, 9).center()).toPoint());
      driver.settle();
    };
    QTest::keyClick(page, Qt::Key_PageDown);
    driver.settle();
    turn(stage::linkDial, 8);
    QTest::keyClick(page, Qt::Key_C);
    QTest::keyClick(page, Qt::Key_T);
    driver.settle();
    QVERIFY(!page->isTouring() && page->showing().isTechnical);
    QCOMPARE(view->race()->work.name, "CNN training");
    QCOMPARE(view->race()->tracks[2].title, "Remote, zstd -5");
    QVERIFY(!view->race()->codecWins());

    QTest::keyClick(page, Qt::Key_Down);
    driver.settle();
    QCOMPARE(view->race()->work.name, "CNN training, in bulk");
    const double withOne = view->race()->tracks[2].seconds;
    turn(stage::threadsDial, 3);
    QTest::keyClick(page, Qt::Key_Plus);
    driver.settle();
    QVERIFY(view->race()->headline().startsWith("On InfiniBand NDR with 16 threads"));
    QVERIFY(view->race()->tracks[2].seconds < withOne);

    page->setIdleTime(std::chrono::milliseconds(1));
    QTest::keyClick(page, Qt::Key_Space);
    QTRY_VERIFY(page->isTouring());
    QTest::keyClick(page, Qt::Key_Escape);
    driver.find("Views");
  }

  void whatIsGivenOrDroppedJoinsTheTour() {
    WindowDriver driver({writePicture("mine.png")});
    driver.trigger("Full-screen demo");
    DemoPage* page = holdTheTour(driver);
    QCOMPARE(page->showing().race->work.name, "mine.png, blur");
    driver.drop(scratch_.write("notes", prose(9000)));
    driver.settle();
    QCOMPARE(page->showing().race->work.name, "notes");
    for (const char* next : {"mine.png, blur", "Coffee, blur"}) {
      QTest::keyClick(page, Qt::Key_PageDown);
      driver.settle();
      QCOMPARE(page->showing().race->work.name, next);
    }
    driver.drop(scratch_.path("absent"));
    driver.settle();
    QVERIFY(driver.textOf("Message").contains("absent") && page->showing().race);
  }

  void runGoesOnAfterAStop() {
    WindowDriver driver;
    driver.settle();
    const auto stopAtOnce =
        connect(&driver.workbench.measurer, &Measurer::runningChanged, this, [&](bool running) {
          if (running) driver.workbench.measurer.stop();
        });
    driver.openTab("Demo");
    DemoPage* page = holdTheTour(driver);
    QVERIFY2(page->showing().message.startsWith("Stopped before Coffee"),
             qPrintable(page->showing().message));
    disconnect(stopAtOnce);
    driver.click("Run");
    driver.settle();
    QCOMPARE(page->showing().race->work.name, "Coffee, blur");
    QCOMPARE(driver.window.findChild<QLabel*>("Message")->text(), "");
  }

  void aBoothHasItsOwnScenesAndAKioskCannotBeLeft() {
    writePicture("logo.png");
    scratch_.write("log", prose(9000));
    WindowDriver driver;
    driver.trigger("Open a booth");
    driver.answerFileDialog(
        scratch_.write("booth.json", R"({"format": 1, "title": "<Lab>", "logo": "logo.png",
      "scenes": [{"show": "log", "link": "ib-edr", "threads": 6, "say": "Ours"}, {"show": "logo.png", "work": "grayscale"}]})"));
    DemoPage* page = holdTheTour(driver);
    const Showing& showing = page->showing();
    QVERIFY(showing.captions.title == "<Lab>" && showing.captions.lead == "Ours" &&
            !showing.captions.logo.isNull());
    QVERIFY(showing.race->headline().startsWith("On InfiniBand EDR with 6 threads"));
    QCOMPARE(showing.race->linkStops.size(), 10);

    driver.window.setPresenting(true);
    const Kiosk kiosk(driver.window);
    for (const Qt::Key key : {Qt::Key_Escape, Qt::Key_F11, Qt::Key_PageDown, Qt::Key_B})
      QTest::keyClick(page, key);
    QTest::keyClick(page, Qt::Key_Tab, Qt::ControlModifier);
    QVERIFY(!driver.window.close());
    driver.window.showMinimized();
    driver.settle();
    QTRY_VERIFY(driver.window.isFullScreen() && !driver.window.isMinimized());
    QVERIFY(driver.window.menuBar()->isHidden() && !driver.find<StageView>("Stage")->isBlank());
    QCOMPARE(showing.race->work.name, "logo.png, grayscale");
  }

  // A script stands in for ffmpeg, and keeps the size of the frames that it gets.
  void aRaceGoesToFfmpegFrameByFrame() {
    const std::string script =
        scratch_.write("tools/ffmpeg", "#!/bin/sh\nfor last; do :; done\nwc -c >\"${last#file:}\"\n");
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    const QByteArray path = qgetenv("PATH");
    const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
    WindowDriver driver({writePicture("mine.png")});
    driver.openTab("Demo");
    holdTheTour(driver);
    qputenv("PATH", "/nonexistent");
    driver.trigger("Save the race");
    QVERIFY(driver.textOf("Message").contains("needs ffmpeg"));

    qputenv("PATH", QByteArray::fromStdString(scratch_.path("tools")) + ':' + path);
    driver.trigger("Save the race");
    driver.answerFileDialog(scratch_.path("race.gif"));
    WindowDriver::waitUntil([&] { return driver.textOf("Notice").startsWith("Saved"); }, "the video");
    const qint64 bytes = std::stoll(contentOf(scratch_.path("race.gif")));
    constexpr qint64 frame = 960LL * 540 * 4;
    QVERIFY(bytes % frame == 0 && bytes / frame > 150);

    scratch_.write("tools/ffmpeg", "#!/bin/sh\necho no such encoder >&2\nexit 1\n");
    const Finished failed = runCommand("packscope race mine.png -o race.gif", scratch_);
    QVERIFY2(failed.status == 1 && failed.errors.find("no such encoder") != std::string::npos,
             failed.errors.c_str());
    QCOMPARE(std::stoll(contentOf(scratch_.path("race.gif"))), bytes);
  }
};

QTEST_MAIN(DemoTest)
#include "demo_test.moc"
