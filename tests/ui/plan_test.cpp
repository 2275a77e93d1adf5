#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

#include "core/base/text.h"
#include "core/words/plan_words.h"
#include "tests/support/window_driver.h"
#include "ui/models/file_planner.h"
#include "ui/support/text.h"

#define VERIFY_HAS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(text))

namespace fs = std::filesystem;

class PlanTest : public QObject {
  Q_OBJECT

  enum Column { Variable, Shape, Codec, Chunks, MaxError, Now, Promised };

  std::optional<Scratch> scratch_;
  const std::string field_ = contentOf(sourceFolder() / "examples/field.h5");

  static void openPlan(WindowDriver& driver) {
    driver.openTab("Decide");
    driver.choose("Goal", "Store");
    driver.settle();
  }

  static const FilePlan& planOf(WindowDriver& driver) {
    return *driver.window.findChild<FilePlanner*>()->plan();
  }
  static QString cell(WindowDriver& driver, Column column) {
    return columnOf(driver.find<GridView>("Plan table"), column).value(0);
  }

  static void clickCell(WindowDriver& driver, Column column) {
    auto* grid = driver.find<GridView>("Plan table");
    QTest::mouseClick(grid->viewport(), Qt::LeftButton, {},
                      grid->visualRect(grid->model()->index(0, column)).center());
  }

  static void change(WindowDriver& driver, Column column, const QString& text) {
    clickCell(driver, column);
    driver.enter("Cell", text);
  }

  static QString write(WindowDriver& driver, const QString& output) {
    driver.type("Output", output);
    driver.click("Write");
    driver.settle();
    return driver.textOf("Write outcome");
  }

  std::string inspected(const std::string& name) {
    return runCommand("packscope-cli inspect " + name, *scratch_).output;
  }

  Words filesIn(const std::string& folder) {
    std::set<std::string> names;
    for (const fs::path& path : fs::directory_iterator(scratch_->path(folder))) names.insert(path.filename());
    return {names.begin(), names.end()};
  }

 private slots:
  void init() { scratch_.emplace(); }

  void theOfferLeadsToAPlanWhoseFileHasThePromisedSize() {
    WindowDriver driver({scratch_->write("field.h5", field_)});
    VERIFY_HAS(driver.textOf("Offer"), "field.h5 can be written anew");
    driver.click("Take the offer");
    driver.settle();
    QCOMPARE(cell(driver, Variable), "temperature");
    QVERIFY(cell(driver, Codec).startsWith("shuffle+zlib"));
    VERIFY_HAS(driver.textOf("Plan remarks"), "A stock HDF5 library reads it");
    const uint64_t promise = planOf(driver).total.bytes;
    VERIFY_HAS(driver.textOf("Plan verdict"), "becomes " + qt(promiseText(promise, 0)));

    driver.click("Write the file…");
    driver.click("Write");
    driver.settle();
    VERIFY_HAS(driver.textOf("Write outcome"), "Every value was read back, and is the same");
    QVERIFY(qAbs(1.0 * fs::file_size(scratch_->path("field.packed.h5")) / promise - 1) < 0.03);
    QVERIFY(contentOf(scratch_->path("field.h5")) == field_);
  }

  void aChangedCellMovesTheTotalAndReachesTheFileAndTheCommand() {
    WindowDriver driver({scratch_->write("it's a field.h5", field_)});
    openPlan(driver);
    const uint64_t best = planOf(driver).total.bytes;
    clickCell(driver, Codec);
    QTest::keyClick(driver.focus("Cell"), Qt::Key_Down);
    auto* box = driver.find<QComboBox>("Cell");
    QVERIFY(box->view()->isVisible());
    box->view()->setCurrentIndex(box->model()->index(box->findText("zlib:1"), 0));
    QTest::keyClick(box->view(), Qt::Key_Enter);
    driver.settle();
    QCOMPARE(cell(driver, Codec), "zlib:1");
    QVERIFY(planOf(driver).total.bytes > 1.1 * best);
    VERIFY_HAS(driver.textOf("Plan remarks"), "With plug-ins it would be");
    change(driver, Chunks, "24, 16, 16");
    QCOMPARE(cell(driver, Codec) + ' ' + cell(driver, Chunks), "zlib:1 24x16x16");
    change(driver, MaxError, "±1 %");
    QCOMPARE(cell(driver, Codec) + ' ' + cell(driver, MaxError), "round+zlib:1 1%");
    QVERIFY(planOf(driver).total.bytes < best / 2);
    VERIFY_HAS(driver.textOf("Plan verdict"), qt(promiseText(planOf(driver).total.bytes, 0)));

    driver.trigger("Copy command");
    const Finished copied = runCommand(QGuiApplication::clipboard()->text().toStdString(), *scratch_);
    QVERIFY2(copied.status == 0, copied.errors.c_str());
    driver.click("Write the file…");
    VERIFY_HAS(driver.textOf("Write outcome"), "It is lossy: 1 array");
    VERIFY_HAS(write(driver, "own.h5"), "within its bound");
    VERIFY_HAS(qt(inspected("own.h5")), "deflate:1 in chunks of 24x16x16");
    QCOMPARE(fs::file_size(scratch_->path("own.h5")),
             fs::file_size(scratch_->path("it's a field.packed.h5")));
    driver.click("Stop or close");

    driver.click("Stop or start again");
    driver.settle();
    QCOMPARE(cell(driver, MaxError), "exact");
    QVERIFY(cell(driver, Codec).startsWith("shuffle+zlib"));
  }

  void whatCannotBeIsNamedAndTakenBack() {
    WindowDriver driver({scratch_->write("field.h5", field_)});
    openPlan(driver);
    const std::string before = toJsonText(planOf(driver));
    for (const auto& [column, text, cause] : {std::tuple(Chunks, "big", "'big' should be a shape"),
                                              {MaxError, "-1", "-1"},
                                              {Codec, "brotli", "cannot be written with 'brotli'"},
                                              {Codec, "zstd:3", "“Allow plug-ins”"}}) {
      change(driver, column, text);
      VERIFY_HAS(driver.textOf("Plan problem"), cause);
      QCOMPARE(toJsonText(planOf(driver)), before);
    }
    driver.tick("Allow plug-ins");
    driver.settle();
    change(driver, Codec, "zstd:3");
    QCOMPARE(cell(driver, Codec), "zstd:3");
    VERIFY_HAS(driver.textOf("Plan remarks"), "may need a plug-in");

    driver.tick("Allow plug-ins");
    driver.settle();
    VERIFY_HAS(driver.textOf("Plan verdict"), "cannot read zstd:3");
    QCOMPARE(cell(driver, Promised), "…");
    QVERIFY(!driver.find("Write the file…")->isEnabled());
    change(driver, Codec, "");
    QVERIFY(driver.find("Write the file…")->isEnabled());
  }

  void theChartOffersChunksForHowItIsRead() {
    WindowDriver driver({scratch_->write("field.h5", field_)});
    openPlan(driver);
    driver.choose("Usual reads", "series");
    driver.settle();
    const auto holdsWholeSeries = [](const Prospect& way) {
      return way.chunk[0] == 24 && way.chunk[2] < 128;
    };
    QVERIFY(std::ranges::any_of(planOf(driver).items[0].trade, holdsWholeSeries));
    VERIFY_HAS(driver.window.currentPage()->command(), "--read-shape series");

    driver.enter("Usual reads", "Maps, 24 x 1 x 1");
    QCOMPARE(planOf(driver).readShapes, (Words{"maps", "24x1x1"}));
    auto* chart = driver.find<FigureView>("Plan chart");
    QCOMPARE(chart->figure().plots.size(), 2);
    const QString other = chart->figure().plots[0].points[0].label;
    QVERIFY(other != cell(driver, Chunks) && other != "now");
    driver.clickPoint(chart, other);
    driver.settle();
    QCOMPARE(cell(driver, Chunks), other);
    QVERIFY(chart->figure().plots[0].points.size() > 2);
  }

  void aSavedPlanComesBackWithItsBoundsAndABadOneChangesNothing() {
    const Paths input{scratch_->write("field.h5", field_)};
    std::string saved;
    {
      WindowDriver driver(input);
      openPlan(driver);
      driver.enter("Error bounds", "1%");
      driver.enter("Months", "60");
      driver.choose("Usual reads", "series");
      driver.settle();
      change(driver, MaxError, "0.01");
      change(driver, Codec, "zlib:2");
      saved = toJsonText(planOf(driver));
      driver.click("Save plan…");
      driver.answerFileDialog(scratch_->path("plan.json"));
      driver.settle();
    }
    WindowDriver driver(input);
    openPlan(driver);
    for (const auto& path : {scratch_->path("plan.json"), scratch_->write("bad.json", "{\"format\": 1}")}) {
      driver.click("Open a plan…");
      driver.answerFileDialog(path);
      driver.settle();
      QCOMPARE(toJsonText(planOf(driver)), saved);
    }
    VERIFY_HAS(driver.textOf("Plan problem"), "bad.json");
    QCOMPARE(driver.find<QLineEdit>("Months")->text(), "60");
    QCOMPARE(driver.find<QComboBox>("Usual reads")->currentText(), "series");
    driver.choose("Usual reads", "maps");
    driver.settle();
    QCOMPARE(cell(driver, MaxError), "0.01");
  }

  void nothingIsReplacedUnaskedAndTheInputNever() {
    WindowDriver driver({scratch_->write("field.h5", field_)});
    scratch_->write("old.h5", "earlier");
    openPlan(driver);
    driver.click("Write the file…");
    VERIFY_HAS(write(driver, "field.h5"), "would touch the input");
    VERIFY_HAS(write(driver, "nowhere/new.h5"), "No such file");
    VERIFY_HAS(write(driver, "new.zarr"), "is not named like");
    VERIFY_HAS(write(driver, "old.h5"), "exists already");
    QCOMPARE(contentOf(scratch_->path("old.h5")), "earlier");
    driver.click("Replace");
    driver.settle();
    VERIFY_HAS(qt(inspected("old.h5")), "temperature");
    QCOMPARE(filesIn(""), (Words{"field.h5", "old.h5"}));
  }

  void planningAndWritingCanBeStoppedAndStartedAgain() {
    WindowDriver driver({scratch_->write("field.h5", field_)});
    openPlan(driver);
    driver.tick("Allow plug-ins");
    driver.click("Stop or start again");
    driver.settle();
    VERIFY_HAS(driver.textOf("Plan verdict"), "stopped");
    QVERIFY(!driver.find("Write the file…")->isEnabled());
    driver.click("Stop or start again");
    driver.settle();

    driver.click("Write the file…");
    driver.click("Write");
    driver.click("Stop or close");
    driver.settle();
    // On a busy machine the stop can come too late.
    const bool wasInTime = driver.textOf("Write outcome") == "Stopped.";
    QCOMPARE(filesIn("").size(), wasInTime ? 1U : 2U);
    VERIFY_HAS(write(driver, "again.h5"), "Wrote");
  }

  void aFolderGoesFileByFileAndNamesThoseThatFail() {
    for (const char* folder : {"in", "out"}) fs::create_directory(scratch_->path(folder));
    for (const char* name : {"in/a.h5", "in/b.h5"}) scratch_->write(name, field_);
    scratch_->write("out/b.h5", "earlier");
    WindowDriver driver({scratch_->path("in")});
    openPlan(driver);
    QCOMPARE(planOf(driver).total.storedBytes, 2 * field_.size());
    driver.click("Write the file…");
    driver.click("Choose the output");
    driver.answerFileDialog(scratch_->path("out"));
    driver.click("Write");
    driver.settle();
    QCOMPARE(driver.textOf("Write outcome"), "1 file was not written.");
    VERIFY_HAS(driver.textOf("Write details"), "b.h5 exists already");
    QCOMPARE(contentOf(scratch_->path("out/b.h5")), "earlier");
    driver.click("Replace");
    driver.settle();
    VERIFY_HAS(driver.textOf("Write outcome"), "Wrote 2 files");
    QCOMPARE(filesIn("out"), (Words{"a.h5", "b.h5"}));
  }

  void aStoreIsWrittenInPlaceOfAnEarlierOne() {
    WindowDriver driver({scratch_->write("field.h5", field_)});
    openPlan(driver);
    driver.choose("New format", "Zarr");
    driver.settle();
    VERIFY_HAS(driver.textOf("Plan remarks"), "A stock Zarr library");
    driver.click("Write the file…");
    VERIFY_HAS(write(driver, "new.zarr"), "Wrote");
    VERIFY_HAS(write(driver, "new.zarr"), "exists already");
    driver.click("Replace");
    driver.settle();
    VERIFY_HAS(driver.textOf("Write outcome"), "Wrote");
    VERIFY_HAS(qt(inspected("new.zarr")), "temperature");
  }

  void otherAdviceLeadsToThePlanAndOtherDataHasNone() {
    WindowDriver driver({scratch_->write("field.h5", field_)});
    openPlan(driver);
    change(driver, Codec, "zlib:2");
    driver.choose("New format", "any");
    driver.settle();
    QCOMPARE(driver.window.currentPage()->view().name, "advice");
    driver.click("Use this…");
    driver.click("See the plan");
    driver.settle();
    QCOMPARE(cell(driver, Codec), "zlib:2");

    driver.drop(scratch_->write("text", prose(1000)));
    driver.settle();
    QCOMPARE(driver.window.currentPage()->view().name, "advice");
  }
};

QTEST_MAIN(PlanTest)
#include "plan_test.moc"
