#include <QAbstractItemModelTester>
#include <QToolButton>
#include <QTreeView>

#include "tests/support/window_driver.h"

// A safetensors file under another name, so that only its signature tells.
class ContentsTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  std::string model_;

  static QModelIndex lastInput(WindowDriver& driver) {
    return driver.workbench.datasets.index(driver.workbench.datasets.rowCount() - 1);
  }

  static void clickRow(WindowDriver& driver, const QModelIndex& index, bool onItsArrow) {
    auto* list = driver.find<QTreeView>("Datasets");
    list->scrollTo(index);
    const QRect row = list->visualRect(index);
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                      onItsArrow ? QPoint(row.right() - 10, row.center().y()) : row.center());
    driver.settle();
  }

  static DatasetPtr subject(WindowDriver& driver) {
    driver.settle();
    return driver.workbench.datasets.ticked().at(0);
  }

 private slots:
  void initTestCase() {
    const std::string header = R"({"field":{"dtype":"U8","shape":[3,100,200],"data_offsets":[0,60000]},)"
                               R"("noise":{"dtype":"F32","shape":[2500],"data_offsets":[60000,70000]}})";
    const uint64_t length = header.size();
    model_ = scratch_.write("model.bin", std::string(reinterpret_cast<const char*>(&length), 8) + header +
                                             prose(60'000) + noise(10'000));
  }

  void aFileOpensAsItsContentsWithASwitchToItsBytes() {
    WindowDriver driver({model_});
    new QAbstractItemModelTester(&driver.workbench.datasets, this);
    QCOMPARE(subject(driver)->totalBytes, 70'000);
    QVERIFY(driver.find<QToolButton>("Contents")->isChecked());
    QVERIFY(driver.textOf("Saving").contains("% of model.bin: "));
    QCOMPARE(driver.find<FigureView>("Explore chart")->figure().plots.at(0).rules.at(0).value, 1.0);
    QVERIFY(!driver.window.currentPage()->command().contains(" --type"));

    driver.click("Bytes");
    QCOMPARE(subject(driver)->totalBytes, std::filesystem::file_size(model_));
    QCOMPARE(driver.workbench.datasets.rowCount(lastInput(driver)), 0);
    QVERIFY(driver.window.currentPage()->command().contains(" --type bytes"));
    driver.click("Contents");
    QCOMPARE(subject(driver)->items.size(), 2);
  }

  void aSlowInputIsPreviewedAndItsPointsStayUntilTheyAreExact() {
    WindowDriver driver;
    DatasetList& datasets = driver.workbench.datasets;
    driver.workbench.codecs.applyPreset("Quick");
    datasets.setPatience(Seconds(0));
    driver.drop(scratch_.write("large", prose(5'000'000)));
    const auto statuses = [&] {
      return distinct(driver.workbench.results->findAll(driver.workbench.plannedRows()), &Row::status);
    };
    // However slowly this machine measures, what the preview had is what the whole starts with.
    int carried = -1;
    int estimated = 0;
    connect(&datasets, &DatasetList::previewEnded, this,
            [&](const DatasetPtr& preview, const DatasetPtr& whole) {
              carried = 0;
              for (const RowKey& key : driver.workbench.plannedRows()) {
                QVERIFY(!hasExactSize(driver.workbench.results->find(key.with(preview))->status));
                estimated += driver.workbench.results->find(key.with(preview))->status == Status::Estimated;
                carried += driver.workbench.results->find(key.with(whole))->status == Status::Estimated;
              }
            });
    driver.waitUntil([&] { return !datasets.ticked().empty(); }, "the preview");
    QCOMPARE(datasets.ticked()[0]->sizeText(), "a 2 MiB preview of about 5.00 MB");
    QCOMPARE(lastInput(driver).data(DatasetList::SizeRole), "Previewed, and still reading…");
    QCOMPARE(subject(driver)->measuredBytes, 5'000'000);
    QVERIFY(carried >= 0 && carried <= estimated && (carried > 0 || estimated == 0));
    QVERIFY(std::ranges::all_of(statuses(), hasExactSize));
  }

  void anInputThatFailsAfterItsPreviewIsTakenAway() {
    scratch_.write("cut", noise(3'000'000));
    QCOMPARE(runCommand("gzip -1 cut && truncate -s -100 cut.gz", scratch_).status, 0);
    WindowDriver driver;
    driver.workbench.codecs.applyPreset("Quick");
    DatasetList& datasets = driver.workbench.datasets;
    datasets.setPatience(Seconds(0));
    QString failure;
    connect(&driver.workbench.messages, &Messages::failed, this,
            [&](const QString& text) { failure = text; });
    driver.drop(scratch_.path("cut.gz"));
    driver.waitUntil([&] { return !datasets.ticked().empty() && datasets.ticked()[0]->isPreview(); },
                     "the preview");
    QVERIFY(subject(driver)->isTrace());
    QVERIFY(failure.contains("cut short"));
  }

  void anItemIsMeasuredAloneInChunksAndComesBack() {
    const PrivateHome home;
    {
      WindowDriver driver(home, {model_});
      driver.workbench.measurer.settings.refineBudget = Seconds(0);
      driver.settle();
      clickRow(driver, lastInput(driver), true);
      const QModelIndex field = driver.workbench.datasets.index(0, 0, lastInput(driver));
      QCOMPARE(field.data(DatasetList::SizeRole), "60.0 kB · uint8, 3 × 100 × 200");
      clickRow(driver, field, false);
      driver.find("Cut into")->setFocus();
      driver.type("Cut into", "50 x 200");
      QTest::keyClick(driver.find("Cut into"), Qt::Key_Return);
      QCOMPARE(subject(driver)->messages.size(), 6);
      QVERIFY(driver.window.currentPage()->command().contains("--each --select field --chunk 50x200"));
    }
    WindowDriver driver(home, {});
    QCOMPARE(subject(driver)->label(), "model.bin/field, 50x200");
    QCOMPARE(driver.workbench.datasets.ticked().size(), 1);
  }

  void dataThatDoesNotShrinkIsFineAsItIs() {
    WindowDriver driver({scratch_.write("random", noise(100'000))});
    driver.settle();
    QVERIFY(driver.textOf("Saving").startsWith("random is fine as it is stored."));
  }

  void aFileThatCannotBeOpenedSaysWhyAndOffersItsBytes() {
    WindowDriver driver({scratch_.write("cut.bin", contentOf(model_).substr(0, 5000))});
    QTRY_VERIFY(driver.textOf("Message").contains("cut short"));
    driver.click("Take the offer");
    QCOMPARE(subject(driver)->totalBytes, 5000);
  }
};

QTEST_MAIN(ContentsTest)
#include "contents_test.moc"
