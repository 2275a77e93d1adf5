#include "tests/support/window_driver.h"

class VariantsTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  static QStringList codecsIn(WindowDriver& driver) {
    driver.settle();
    return columnOf(driver.find<GridView>("Results"), 0);
  }

 private slots:
  void manySmallMessagesSuggestADictionary() {
    WindowDriver driver({scratch_.write("<b>log", records(500))});
    driver.choose("Preset", "Quick");
    driver.settle();
    driver.choose("Cut into", "lines");
    QVERIFY(driver.textOf("Offer").startsWith("<b>log, lines has 500 messages"));
    driver.click("Take the offer");
    const QStringList codecs = codecsIn(driver);
    QVERIFY(codecs.contains("dict+zstd 3") && codecs.contains("stream+xz 1"));
    QVERIFY(!codecs.contains("dict+snappy"));

    QSet<unsigned> markers;
    for (const PlotPoint& point : driver.find<FigureView>("Explore chart")->figure().plots.at(0).points) {
      if (point.label.endsWith("zstd 3")) markers << point.marker.signs;
    }
    QCOMPARE(markers.size(), 3);

    driver.trigger("Save the dictionary");
    driver.answerFileDialog(scratch_.path("log.dict"));
    WindowDriver::waitUntil([&] { return driver.textOf("Notice").startsWith("Saved"); }, "the dictionary");
    QVERIFY(contentOf(scratch_.path("log.dict")).find("night freight") != std::string::npos);
  }

  void aBaseAndAnotherBuildAreAddedAndComeBack() {
    const PrivateHome home;
    {
      WindowDriver driver(home, {scratch_.write("new", 'x' + noise(30'000).substr(1))});
      driver.choose("Preset", "Quick");
      driver.settle();
      driver.trigger("Code against an earlier version");
      driver.answerFileDialog(scratch_.write("empty", ""));
      const QWidget* message = driver.find("Message");
      driver.trigger("Code against an earlier version");
      driver.answerFileDialog(scratch_.write("old", noise(30'000)));
      QTRY_VERIFY(driver.workbench.subject() && driver.workbench.subject()->base);
      QVERIFY(!message->isVisible());
      QVERIFY(codecsIn(driver).contains("prev+lz4"));
      QVERIFY(driver.textOf("Saving").contains("prev+"));

      driver.workbench.codecLoader.addBuild(scratch_.path());
      QVERIFY(driver.textOf("Message").contains("only the system's libraries"));
      driver.trigger("Add another build");
      driver.answerFileDialog(writeOtherZstd(scratch_));
      QTRY_VERIFY_WITH_TIMEOUT(codecsIn(driver).contains("zstd@other 3"), 60'000);
    }
    WindowDriver driver(home, {});
    QVERIFY(codecsIn(driver).contains("prev+zstd@other 3"));
    const QString command = driver.window.currentPage()->command();
    QVERIFY(command.contains("--library") && command.contains("--base"));
  }
};

QTEST_MAIN(VariantsTest)
#include "variants_test.moc"
