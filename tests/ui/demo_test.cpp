#include <QLabel>
#include <QMenuBar>
#include <QScopeGuard>

#include "core/datasets/dataset_builder.h"
#include "core/scenarios/booth.h"
#include "tests/support/window_driver.h"
#include "ui/demo/demo_page.h"
#include "ui/demo/portrait.h"
#include "ui/demo/race_video.h"
#include "ui/views/view_list.h"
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

  // Every scene is measured, which takes time.
  static void shortenTheTour(WindowDriver& driver, size_t scenes) {
    Booth booth = usualBooth();
    booth.scenes.resize(scenes);
    driver.window.findChild<DemoPage*>()->setBooth(booth, {});
  }

  // A booth of one scene is soon measured.
  DemoPage* showAlone(WindowDriver& driver, const std::string& scene) {
    driver.trigger("Open a booth");
    driver.answerFileDialog(scratch_.write("one.json", R"({"format": 1, "scenes": [)" + scene + "]}"));
    return holdTheTour(driver);
  }

  static QImage frameOf(const Showing& showing, double seconds) {
    QImage frame(stage::size.toSize(), QImage::Format_RGB32);
    QPainter painter(&frame);
    StageFrames(showing, frame.size()).paint(painter, seconds);
    return frame;
  }

  static QImage portraitOfBytes(const std::vector<uint8_t>& bytes) {
    const Dataset dataset = datasetFromMemory("bytes", bytes, {{bytes.size()}});
    const auto workload = std::make_shared<const Workload>(workloadOf(dataset, 4 * KiB));
    const Lane raw{.workload = workload, .coding = std::make_shared<const Coding>(rawCoding(*workload))};
    return portraitOf(dataset, *workload, Journey(raw, {}), false);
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
    shortenTheTour(driver, 2);
    driver.trigger("Full-screen demo");
    DemoPage* page = holdTheTour(driver);
    auto* view = driver.find<StageView>("Stage");
    QCOMPARE(view->race()->work.name, "Coffee, pop art");
    QVERIFY(view->race()->laneAt(1).row->chunks);  // And not an estimate, which comes sooner.
    QCOMPARE(view->race()->laneAt(0).wireBytes, 2 * 600 * 400 * 3);

    const auto turn = [&](const QRectF& dial, size_t stop) {
      QTest::mouseClick(view, Qt::LeftButton, {},
                        view->fromStage(stage::dialSegment(dial, stop, 9).center()).toPoint());
      driver.settle();
    };
    QTest::keyClick(page, Qt::Key_PageDown);
    driver.settle();
    QVERIFY(!page->showing().hasControls);
    turn(stage::linkDial, 8);
    QVERIFY(page->showing().hasControls);
    QCOMPARE(view->race()->study.route.link.name, "100mbe");
    turn(stage::linkDial, 8);
    QTest::keyClick(page, Qt::Key_C);
    QTest::keyClick(page, Qt::Key_T);
    driver.settle();
    QVERIFY(!page->isTouring() && page->showing().isTechnical);
    QCOMPARE(view->race()->work.name, "CNN training");
    QCOMPARE(view->race()->codecIndex, 1);
    QVERIFY(view->race()->winner() != 1U);

    QTest::keyClick(page, Qt::Key_Down);
    driver.settle();
    QCOMPARE(view->race()->work.name, "CNN training, in bulk");
    const double withOne = view->race()->journeys[1].seconds;
    turn(stage::threadsDial, 3);
    QTest::keyClick(page, Qt::Key_Plus);
    driver.settle();
    QVERIFY(view->race()->headline().startsWith("On InfiniBand NDR with 16 threads"));
    // On a busy machine, more threads may be measured as slower.
    QVERIFY(view->race()->journeys[1].seconds != withOne);

    page->setIdleTime(std::chrono::milliseconds(1));
    QTest::keyClick(page, Qt::Key_Space);
    QTRY_VERIFY(page->isTouring() && !page->showing().hasControls);
    QTest::keyClick(page, Qt::Key_Escape);
    driver.find("Views");
  }

  void chunksShrinkQueueAndGrowAgainAndTheWinnersBarIsAhead() {
    WindowDriver driver;
    const Showing& showing =
        showAlone(driver, R"({"show": "cnn-training", "link": "100mbe", "work": "bulk"})")->showing();
    const Race& race = *showing.race;
    const stage::Way way(race);
    QVERIFY(race.winner() == 1U && way.finishOf(1) < way.finishOf(0));

    // The first one that is not too thin to be drawn to scale.
    const Parcel& parcel = *std::ranges::find_if(race.journeys[1].parcels,
                                                 [](const Parcel& one) { return one.wireBytes > 50 * KiB; });
    std::vector<double> widths;
    for (int frame = 0; frame < 60 * way.finish(); ++frame) {
      for (const stage::Way::Tile& tile : way.tilesAt(1, frame / 60.0)) {
        if (tile.parcel != &parcel) continue;
        widths.push_back(tile.box.width());
        if (way.wire().contains(tile.box))
          QVERIFY(std::abs(tile.box.width() / widths[0] - parcel.wireBytes / parcel.bytes) < 1e-6);
      }
    }
    QVERIFY(std::ranges::min(widths) < widths[0]);
    QCOMPARE(widths.back(), widths[0]);
    const auto queuesAtTheWire = [&](const stage::Way::Tile& tile) {
      return std::abs(tile.box.right() - way.wire().left()) < 1 && tile.box.top() < way.wire().top();
    };
    QVERIFY(std::ranges::count_if(way.tilesAt(0, way.finish() / 2), queuesAtTheWire) >= 2);

    // The longest run of its colour is a lane's bar.
    const auto barOf = [](const QImage& frame, size_t lane) {
      int longest = 0;
      const QRgb color = stage::laneColor(lane).rgb();
      for (int y = 0; y < stage::lanesArea(true).bottom(); y += 8) {
        for (int x = 640, run = 0; x < 1580; ++x) {
          run = frame.pixel(x, y) == color && frame.pixel(x, y + 8) == color ? run + 1 : 0;
          longest = std::max(longest, run);
        }
      }
      return longest;
    };
    for (const double seconds : {way.finishOf(1) - 0.3, way.finish()}) {
      const QImage frame = frameOf(showing, seconds);
      QVERIFY(barOf(frame, 0) > 0 && barOf(frame, 1) > 1.5 * barOf(frame, 0));
    }
    QVERIFY(way.progressAt(0, way.finish() - 0.01).done < 1 && way.progressAt(0, way.finish()).done == 1);
  }

  void itRacesTheCodecOfTheTransferView() {
    std::string field;
    for (int i = 0; i < 40'000; ++i) {
      const float value = std::sin(static_cast<float>(i) / 300);
      field.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    WindowDriver driver({scratch_.write("field.f32", field)});
    driver.settle();
    DemoPage* page = showAlone(driver, R"({"show": "field.f32", "link": "100mbe"})");
    QTest::keyClick(page, Qt::Key_Space);
    driver.settle();
    const Race& race = *page->showing().race;
    ViewInput input{.dataset = driver.workbench.subject(),
                    .ticked = {.specs = driver.workbench.codecs.specs()}};
    input.options.route = race.study.route;
    const View& transfer = viewCalled("transfer");
    const ViewResult shown = transfer.of(driver.workbench.liveRun(transfer.rows(input)).read(), input);
    QCOMPARE(shown.selected.value_or(""), qt(race.laneAt(1).name()));
    QCOMPARE(shown.grid.ids.size(), race.study.lanes.size());
    // A video has no window to ask.
    QVERIFY(std::ranges::is_permutation(race.work.rows(driver.workbench.codecs.catalog(), 1),
                                        transfer.rows(input)));
  }

  void untypedDataIsShownInItsOwnRowsOrLines() {
    // Each row of 200 pixels is red on the left and blue on the right.
    std::vector<uint8_t> photo;
    for (int i = 0; i < 200 * 140; ++i) {
      const auto blue = static_cast<uint8_t>(i % 200 + i / 200 % 7);
      photo.insert(photo.end(), {static_cast<uint8_t>(255 - blue), 9, blue});
    }
    const QImage shown = portraitOfBytes(photo);
    for (int y = 10; y < shown.height(); y += 50)
      QVERIFY(qRed(shown.pixel(20, y)) > 220 && qBlue(shown.pixel(shown.width() - 20, y)) > 180);

    const std::string text = prose(9000);
    const QImage page = portraitOfBytes({text.begin(), text.end()});
    QCOMPARE(page.pixelColor(2, 2), Theme::light().window);
    QVERIFY(page != portraitOfBytes({text.rbegin(), text.rend()}));
    for (const size_t size : {1, 2, 5, 97, 5000})
      QVERIFY(!portraitOfBytes(std::vector<uint8_t>(size, 1)).isNull());
  }

  void whatIsGivenOrDroppedJoinsTheTour() {
    WindowDriver driver({writePicture("mine.png")});
    shortenTheTour(driver, 1);
    driver.trigger("Full-screen demo");
    DemoPage* page = holdTheTour(driver);
    QCOMPARE(page->showing().race->work.name, "mine.png, pop art");
    driver.drop(scratch_.write("notes", prose(9000)));
    driver.settle();
    QCOMPARE(page->showing().race->work.name, "notes");
    for (const char* next : {"mine.png, pop art", "Coffee, pop art"}) {
      QTest::keyClick(page, Qt::Key_PageDown);
      driver.settle();
      QCOMPARE(page->showing().race->work.name, next);
    }
    driver.drop(scratch_.path("absent"));
    driver.settle();
    QVERIFY(driver.textOf("Message").contains("absent") && page->showing().race);
  }

  void aBundledSceneRacesWithoutJoiningTheUsersList() {
    WindowDriver driver({writePicture("mine.png")});
    DemoPage* page = showAlone(driver, R"({"show": "embedding-training"})");
    QTest::keyClick(page, Qt::Key_PageDown);
    driver.settle();
    const Work& work = page->showing().race->work;
    QCOMPARE(work.name, "Embedding training");
    QVERIFY(!work.pictures[0].isNull() && work.pictures[0] != work.pictures[1]);
    QVERIFY(!driver.workbench.datasets.contains(work.source));
  }

  void runGoesOnAfterAStop() {
    WindowDriver driver({writePicture("mine.png")});
    driver.settle();
    shortenTheTour(driver, 1);
    const auto stopAtOnce =
        connect(&driver.workbench.measurer, &Measurer::runningChanged, this, [&](bool running) {
          if (running) driver.workbench.measurer.stop();
        });
    driver.openTab("Demo");
    DemoPage* page = holdTheTour(driver);
    QVERIFY2(page->showing().message.startsWith("Stopped before mine.png"),
             qPrintable(page->showing().message));
    disconnect(stopAtOnce);
    driver.click("Run or stop");
    driver.settle();
    QCOMPARE(page->showing().race->work.name, "mine.png, pop art");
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
    shortenTheTour(driver, 1);
    driver.openTab("Demo");
    const Showing& showing = holdTheTour(driver)->showing();
    qputenv("PATH", "/nonexistent");
    driver.trigger("Video of");
    QVERIFY(driver.textOf("Message").contains("needs ffmpeg"));

    qputenv("PATH", QByteArray::fromStdString(scratch_.path("tools")) + ':' + path);
    driver.trigger("Video of");
    driver.answerFileDialog(scratch_.path("race.gif"));
    WindowDriver::waitUntil([&] { return driver.textOf("Notice").startsWith("Saved"); }, "the video");
    const qint64 bytes = std::stoll(contentOf(scratch_.path("race.gif")));
    constexpr qint64 frame = 960LL * 540 * 4;
    QVERIFY(bytes % frame == 0 && bytes / frame > 150);

    scratch_.write("tools/ffmpeg", "#!/bin/sh\nfor last; do :; done\ntail -c 2073600 >\"${last#file:}\"\n");
    saveRaceVideo(findFfmpeg(), showing, scratch_.path("last.gif"));
    const std::string pixels = contentOf(scratch_.path("last.gif"));
    const QImage last(reinterpret_cast<const uchar*>(pixels.data()), 960, 540, QImage::Format_RGBX8888);
    QVERIFY(showing.hasControls);
    QCOMPARE(frameOf(showing, 0).pixelColor(72, 892), stage::theme.window);
    QCOMPARE(last.pixelColor(36, 446), stage::theme.surface);  // A lane is there, and no dials.

    scratch_.write("tools/ffmpeg", "#!/bin/sh\necho no such encoder >&2\nexit 1\n");
    const Finished failed = runCommand("packscope race mine.png -o race.gif", scratch_);
    QVERIFY2(failed.status == 1 && failed.errors.find("no such encoder") != std::string::npos,
             failed.errors.c_str());
    QCOMPARE(std::stoll(contentOf(scratch_.path("race.gif"))), bytes);
  }
};

QTEST_MAIN(DemoTest)
#include "demo_test.moc"
