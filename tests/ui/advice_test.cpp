#include <QClipboard>
#include <QLabel>
#include <QMenu>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QToolButton>

#include "core/base/text.h"
#include "core/words/advice_words.h"
#include "tests/support/window_driver.h"
#include "ui/support/text.h"

class AdviceTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  // Whichever codecs a short search gets to, they shrink this.
  const Paths text_{scratch_.write("text", QString::fromStdString(prose(200)).repeated(200).toStdString())};

  static void chooseGoal(WindowDriver& driver, Goal goal) {
    driver.choose("Goal", std::array{"Send", "Offer", "Store"}.at(static_cast<size_t>(goal)));
    driver.settle();
  }

  // With the CPU for free, only sizes count.
  static void askForStorage(WindowDriver& driver) {
    driver.openTab("Decide");
    chooseGoal(driver, Goal::Storage);
    driver.enter("CPU price", "0");
    driver.enter("Search time", "1 s");
  }

  static void search(WindowDriver& driver) {
    driver.click("Find the best");
    driver.settle();
  }

  static bool isSearched(WindowDriver& driver) {
    return !driver.textOf("Limits of the advice").contains("Only what is ticked");
  }

  static double cheapest(WindowDriver& driver) {
    return driver.find<GridView>("Finalists")
        ->gridModel()
        .cellAt(driver.find<GridView>("Finalists")->model()->index(0, 1))
        .sortValue.value_or(0);
  }

 private slots:
  void otherFiguresRankAgainAndAnotherGoalOrDatasetHasNoSearch() {
    WindowDriver driver(text_);
    askForStorage(driver);
    QVERIFY(!isSearched(driver));
    search(driver);
    QVERIFY(isSearched(driver));
    QVERIFY(driver.textOf("Verdict").contains("for 12 months"));
    const QList<PlotPoint> bars = driver.find<FigureView>("Cost chart")->figure().plots[0].points;
    const auto raw = std::ranges::find(bars, QString("raw"), &PlotPoint::series);
    QVERIFY(raw != bars.end());
    QCOMPARE(raw->label, "$240");
    const auto* note = driver.window.findChild<QLabel*>("Other figures");
    QVERIFY(!note->isVisible());

    const double forAYear = cheapest(driver);
    driver.enter("Months", "24");
    QVERIFY(qAbs(cheapest(driver) / forAYear - 2) < 1e-6);
    QVERIFY(note->isVisible());
    driver.clickTab("Advice charts", "Where it holds");
    const Plot& range = driver.find<FigureView>("Range chart")->figure().plots[0];
    QCOMPARE(range.points[0].value.x(), 24);
    QCOMPARE(range.boxes.size(), 1);
    QVERIFY(driver.textOf("Verdict").contains("Use " + range.boxes[0].text));

    driver.enter("Require", "ratio>=1.1, ratio>=900");
    QVERIFY(driver.textOf("Verdict").contains("Nothing that was tried meets the rules"));
    driver.enter("Require", "");
    chooseGoal(driver, Goal::Download);
    QVERIFY(!isSearched(driver));
    chooseGoal(driver, Goal::Storage);
    QVERIFY(isSearched(driver));
    for (const char* pieces : {"lines", "whole"}) driver.enter("Cut into", pieces);
    QVERIFY(isSearched(driver));
    driver.drop(scratch_.write("other", prose(1000)));
    driver.settle();
    QVERIFY(driver.textOf("Verdict").startsWith("other") && !isSearched(driver));
  }

  void aFormatOpensTheFileAndGivesItsRecipeAndItsCommand() {
    QCOMPARE(runCommand("gzip -1 <text >text.gz", scratch_).status, 0);
    WindowDriver driver({scratch_.path("text.gz")});
    driver.click("Bytes");
    askForStorage(driver);
    driver.choose("File format", "Zarr");
    search(driver);
    QVERIFY(driver.workbench.subject()->isOpened);
    QVERIFY(columnOf(driver.find<GridView>("Finalists"), 0).contains("as stored now"));
    QCOMPARE(driver.window.currentPage()->figure(Theme::light()).plots.size(), 2);

    driver.trigger("Copy command");
    const Finished again =
        runCommand(QGuiApplication::clipboard()->text().toStdString() + " --csv -", scratch_);
    QVERIFY2(again.status == 0, again.errors.c_str());
    const CsvRow shown = parseCsv(toCsv(driver.window.currentPage()->table()())).at(0);
    for (const char* column : {"goal", "format", "cpu_price", "stored_as", "stored_cost"})
      QCOMPARE(parseCsv(again.output).at(0).at(column), shown.at(column));

    driver.click("Use this…");
    QVERIFY(driver.textOf("Recipe fit").startsWith("The Zarr recipe"));
    driver.click("Close");
    driver.choose("File format", "any");
    driver.settle();
    QVERIFY(driver.workbench.subject()->cutting.isWhole());
  }

  void aFormatsPromiseAndRecipeAreThoseOfTheCommandLine() {
    const std::string header = "{'descr': '<u2', 'fortran_order': False, 'shape': (200, 100), }\n";
    const std::string start =
        std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header;
    WindowDriver driver({scratch_.write("a.npy", start + contentOf(text_[0]))});
    askForStorage(driver);
    driver.choose("File format", "HDF5");
    search(driver);
    const CsvRow best = parseCsv(toCsv(driver.window.currentPage()->table()())).at(0);
    const QString promise = qt(formatCount(std::stoull(best.at("promised_bytes"))));
    QVERIFY2(driver.textOf("Verdict").contains("writes " + promise + " bytes"),
             qPrintable(driver.textOf("Verdict")));
    QVERIFY(columnOf(driver.find<GridView>("Finalists"), 3).contains(promise));

    driver.trigger("Copy command");
    const std::string again = QGuiApplication::clipboard()->text().toStdString() + " -c " + best.at("spec");
    QCOMPARE(parseCsv(runCommand(again + " --csv -", scratch_).output).at(0).at("promised_bytes"),
             best.at("promised_bytes"));
    const std::string answer = runCommand(again, scratch_).output;
    const std::string recipe = split(answer.substr(answer.find("packscope-cli recipe")), '\n')[0];
    driver.click("Use this…");
    QCOMPARE(driver.find<QPlainTextEdit>("Recipe")->toPlainText(), qt(runCommand(recipe, scratch_).output));
  }

  void aSearchForADownloadCanBeStopped() {
    WindowDriver driver(text_);
    driver.openTab("Decide");
    chooseGoal(driver, Goal::Download);
    driver.choose("Link", "100 Mb");
    driver.click("Find the best");
    driver.trigger("Stop");
    driver.settle();
    QVERIFY(driver.textOf("Question problem").contains("stopped"));
    driver.enter("Search time", "1 s");
    search(driver);
    QVERIFY(driver.textOf("Verdict").contains("a reader waits"));
    QVERIFY(driver.window.currentPage()->command().contains("--for download --link 100mbe --bus none"));
  }

  void aBadFieldIsNamedAndTheQuestionComesBack() {
    const PrivateHome home;
    {
      WindowDriver driver(home, text_);
      askForStorage(driver);
      driver.enter("Months", "many");
      QVERIFY(driver.textOf("Question problem").startsWith("Months: 'many'"));
      driver.enter("Months", "60");
      driver.enter("Require", "link-time<=1s");
      driver.click("Find the best");
      QVERIFY(!driver.workbench.measurer.isRunning());
      QVERIFY(driver.textOf("Question problem").startsWith("Require: storage knows no link"));
      driver.enter("Require", "ratio>=2");
      driver.window.close();
    }
    WindowDriver driver(home, {});
    driver.settle();
    const QString command = driver.window.currentPage()->command();
    QVERIFY2(command.contains("--for storage --months 60") && command.contains("ratio>=2"),
             qPrintable(command));
  }

  void aFinishedSearchIsThereAfterQuittingUnlessItsDataHasChanged() {
    const PrivateHome home;
    const Paths input{scratch_.write("kept", contentOf(text_[0]))};
    const Question question{.goal = Goal::Storage};
    const auto adviceIn = [&](WindowDriver& driver) {
      driver.settle();
      const FinishedSearchPtr search = driver.workbench.searches.find(question);
      return search ? adviceOn(Recommendation(question, search->findings)) : std::string();
    };
    std::string advice;
    {
      WindowDriver driver(home, input);
      driver.workbench.searches.start(question, Seconds(1));
      advice = adviceIn(driver);
      QVERIFY(advice.starts_with("Use "));
    }
    for (const bool hasChanged : {false, false, true}) {
      if (hasChanged) scratch_.write("kept", prose(2000));
      WindowDriver driver(home, {});
      QCOMPARE(adviceIn(driver), hasChanged ? "" : advice);
    }
  }

  void aSavedSearchOpensWithItsQuestionAndCannotBeRepeated() {
    QCOMPARE(
        runCommand("packscope-cli recommend text -c lz4 --for storage --months 7 --time 1s --json run.json",
                   scratch_)
            .status,
        0);
    WindowDriver driver({scratch_.path("run.json")});
    driver.openTab("Decide");
    driver.settle();
    QVERIFY2(driver.textOf("Verdict").contains("for 7 months"), qPrintable(driver.textOf("Verdict")));
    QVERIFY(!driver.find("Find the best")->isEnabled());
  }
};

QTEST_MAIN(AdviceTest)
#include "advice_test.moc"
