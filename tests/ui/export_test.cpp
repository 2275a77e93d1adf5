#include <QClipboard>
#include <QLabel>
#include <QXmlStreamReader>

#include "core/runs/run_file.h"
#include "tests/support/window_driver.h"

class ExportTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  const QStringList input_{QString::fromStdString(scratch_.write("=a<b>&数据", prose(30'000)))};

  std::string save(WindowDriver& driver, const std::string& name) {
    driver.answerFileDialog(scratch_.path(name));
    WindowDriver::waitUntil([&] { return driver.textOf("Message").contains(name.c_str()); }, name.c_str());
    return scratch_.path(name);
  }

 private slots:
  void initTestCase() { applyTheme(Theme::light()); }

  void chartTableAndRunAreExported() {
    WindowDriver driver(input_);
    driver.settle();
    driver.trigger("Export the chart");
    driver.type("Width", "900");
    driver.type("Height", "700");
    driver.click("Save…");
    QCOMPARE(QImage(save(driver, "chart.png").c_str()).size(), QSize(900, 700));

    driver.trigger("Export the table");
    const std::string csv = contentOf(save(driver, "table.csv"));
    QCOMPARE(parseCsv(csv).at(0).at("dataset"), "'=a<b>&数据");

    driver.trigger("Copy the chart");
    QTRY_VERIFY(!QGuiApplication::clipboard()->image().isNull());

    driver.trigger("Save the run");
    const std::string run = save(driver, "run.json");
    driver.trigger("Open a run");
    driver.answerFileDialog(run);
    driver.find("Saved run");
    QCOMPARE(toCsv(driver.window.currentPage()->table()), csv);
  }

  void aFigureForAPaperIsPreviewedAndSavedInGray() {
    WindowDriver driver(input_);
    driver.settle();
    driver.trigger("Export the chart");
    driver.choose("Figure preset", "One column");
    driver.choose("Style", "Grayscale");
    driver.settle();
    QVERIFY(driver.find<QLabel>("Preview")->pixmap().toImage().allGray());
    driver.click("Save…");
    const QImage figure(save(driver, "column.png").c_str());
    QVERIFY(figure.allGray());
    QCOMPARE(qRound(figure.width() * 1000.0 / figure.dotsPerMeterX()), 89);

    driver.trigger("Copy the table as LaTeX");
    QVERIFY(QGuiApplication::clipboard()->text().contains("\nlz4 & "));
  }

  void aDamagedRunIsRefusedAndNothingIsLost() {
    WindowDriver driver(input_);
    driver.settle();
    driver.drop(scratch_.write("cut.json", toJsonText(driver.window.currentPage()->run()).substr(0, 300)));
    QVERIFY(driver.textOf("Message").contains("cut short"));
    QVERIFY(isMeasured(driver.window.currentPage()->run().rows.at(0).status));
  }

  void plotNeedsNoDisplayOrEnvironment() {
    scratch_.write("plot.json", toJsonText({survey(datasetOf(prose(9000), "a<b>&c"), "lz4,zstd:1..3")}));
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
