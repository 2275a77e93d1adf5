#include <QComboBox>
#include <QLabel>

#include "tests/support/tensors.h"
#include "tests/support/window_driver.h"

class VariantsTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  static QStringList codecsIn(WindowDriver& driver) {
    driver.settle();
    return columnOf(driver.find<GridView>("Results"), 0);
  }

  std::string floats() const {
    return scratch_.write("floats",
                          arrayOf(40'000, [](size_t i) { return std::sin(static_cast<float>(i) / 99); }));
  }

 private slots:
  void theRowsFollowTheDataUntilTheUserChooses() {
    const PrivateHome home;
    {
      WindowDriver driver(home, {scratch_.write("log", records(500))});
      QVERIFY(codecsIn(driver).filter("+").isEmpty());
      driver.choose("Cut into", "lines");
      QTRY_VERIFY(codecsIn(driver).contains("dict+zstd 3"));
    }
    {
      WindowDriver driver(home, {floats()});
      QVERIFY(codecsIn(driver).contains("shuffle4+zstd 1") && codecsIn(driver).filter("dict").isEmpty());
      QCOMPARE(driver.window.findChild<QComboBox*>("Preset")->currentText(), "Auto");
      driver.clickCodec("snappy", 0);
    }
    WindowDriver driver(home, {scratch_.write("text", prose(9000))});
    QVERIFY(codecsIn(driver).contains("shuffle4+zstd 1") && !codecsIn(driver).contains("snappy"));
    driver.choose("Preset", "Auto");
    QVERIFY(codecsIn(driver).filter("+").isEmpty() && codecsIn(driver).contains("snappy"));
  }

  void addedVariantsSuitTheData() {
    WindowDriver driver({scratch_.write("log", records(500))});
    driver.choose("Preset", "Quick");
    driver.settle();
    driver.choose("Cut into", "lines");
    driver.settle();
    driver.tick("Add variants");
    QVERIFY(codecsIn(driver).contains("dict+zstd 3") && codecsIn(driver).filter("shuffle").isEmpty());
    driver.drop(floats());
    QTRY_VERIFY(codecsIn(driver).contains("shuffle4+zstd 3"));
  }

  void aCardThatWeWinNamesTheBestOfTheOthers() {
    WindowDriver driver({floats()});
    driver.workbench.codecs.select(specs("tensor:2,lz4"));
    driver.settle();
    QVERIFY(std::ranges::any_of(driver.window.findChildren<QLabel*>(), [](const QLabel* label) {
      return label->isVisible() && label->text().startsWith("Packscope's own codec. Best other: lz4, ratio");
    }));
  }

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

    driver.trigger("Dictionary");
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
