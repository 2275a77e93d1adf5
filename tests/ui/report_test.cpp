#include <fmt/format.h>
#include <unistd.h>

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTextDocumentFragment>

#include "core/base/text.h"
#include "core/runs/run_file.h"
#include "core/words/report_words.h"
#include "tests/support/web_server.h"
#include "tests/support/window_driver.h"
#include "ui/support/text.h"
#include "ui/views/view_list.h"

#define VERIFY_HAS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(QString(part)))

class ReportTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  WebServer server_;
  const std::string picture_ = "<img src=" + server_.url("/x") + " onerror=window.executed=1>";
  const std::string script_ = "</script></svg></title><script>executed=1</script>\"'&amp; {{body}} %1";

  QString textIn(const std::string& name) const { return qt(contentOf(scratch_.path(name))); }

  Finished succeed(const std::string& command) const {
    Finished finished = runCommand(command, scratch_);
    if (finished.status != 0) throw std::runtime_error(command + ": " + finished.errors);
    return finished;
  }

  QString commandIn(const std::string& report) const {
    return QTextDocumentFragment::fromHtml("<pre>" +
                                           textIn(report).section("<code>", 1).section("</code>", 0, 0))
        .toPlainText();
  }

  // Speeds of 2,000, 100 and 9 MB/s, which sort otherwise as text.
  void writeRun(const std::string& file, const std::vector<std::string>& names,
                const std::string& cpu = "Fast CPU", double slowing = 1) const {
    Run run;
    run.machine.cpu = cpu;
    for (const std::string& name : names) {
      const DatasetPtr data = datasetOf(prose(900'000), name);
      for (const auto& [spec, bytes, seconds] :
           {std::tuple{"zstd:3", 300'000, 0.009}, {"lz4", 450'000, 0.00045}, {"zstd:19", 200'000, 0.1}})
        run.rows.push_back(scriptedRow(data, spec, bytes, std::vector(3, seconds * slowing)));
      run.rows.push_back(
          {{data, specs("zstd:1")[0]}, Status::Failed, "/home/some one/x.so: it <b>crashed</b>"});
    }
    scratch_.write(file, toJsonText(run).json);
  }

  static QString chromium() { return QStandardPaths::findExecutable("chromium"); }

  // What report_driver.js sees in `page`, whose policy, if it has one, is made to admit that script.
  QJsonObject browse(QString page, int width, const std::string& toFetch = {}) const {
    const std::string driver = "{" + contentOf(sourceFolder() / "tests/ui/report_driver.js") + "}";
    const QByteArray hash = QCryptographicHash::hash(driver.c_str(), QCryptographicHash::Sha256).toBase64();
    page.replace("script-src ", "script-src 'sha256-" + hash + "' ");
    const std::string file =
        scratch_.write("driven.html", page.toStdString() + "<script>" + driver + "</script>");
    const Scratch profile;
    const Finished finished = succeed(fmt::format(
        "{} --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE "
        "127.0.0.1' "
        "{} --user-data-dir={} --window-size={},900 --virtual-time-budget=5000 --dump-dom {}",
        shellWord(chromium().toStdString()), geteuid() == 0 ? "--no-sandbox" : "", shellWord(profile.path()),
        width, shellWord("file://" + file + '#' + toFetch)));
    const QByteArray seen = qt(finished.output).section("SEEN", 1, 1).toUtf8();
    return QJsonDocument::fromJson(QByteArray::fromPercentEncoding(seen)).object();
  }

  static QStringList listOf(const QJsonValue& value) { return value.toVariant().toStringList(); }

  QString exportReport(WindowDriver& driver, const std::string& name) const {
    driver.trigger("Report as");
    driver.answerFileDialog(scratch_.path(name));
    WindowDriver::waitUntil([&] { return driver.textOf("Notice") == qt("Saved " + scratch_.path(name)); },
                            "the report");
    return textIn(name);
  }

 private slots:
  void initTestCase() {
    applyTheme(Theme::light());
    writeRun("markup.json", {picture_, script_});
    succeed("packscope plot markup.json -o markup.html");
  }

  // Without the policy, so that the escaping alone has to hold.
  void aBrowserShowsDetailsSortsAndKeepsNamesAsText() {
    if (chromium().isEmpty()) QSKIP("chromium is not on the PATH");
    const QJsonObject seen =
        browse(textIn("markup.html").remove(QRegularExpression("<meta http-equiv[^>]*>")), 1200);
    QCOMPARE(listOf(seen["layouts"]), QStringList("wide"));
    const QStringList hovered = listOf(seen["hovered"]);
    QCOMPARE(hovered.size(), 6);
    VERIFY_HAS(hovered[0], "zstd 19 on");
    VERIFY_HAS(hovered[0], "4.500");
    VERIFY_HAS(hovered[2], "lz4 on");
    QCOMPARE(seen["besideAPoint"].toString(), "");
    QCOMPARE(seen["tapped"].toString(), hovered[0]);
    QCOMPARE(seen["keyed"].toString(), hovered[1]);
    QCOMPARE(seen["escaped"].toString(), "");
    QCOMPARE(seen["silentCharts"].toInt(-1), 0);
    QCOMPARE(listOf(seen["descending"]), QStringList({"2,000", "100", "9.00", ""}));
    QCOMPARE(listOf(seen["ascending"]), QStringList({"9.00", "100", "2,000", ""}));
    QCOMPARE(seen["title"].toString(), qt("Compressing " + picture_ + " and " + script_));
    VERIFY_HAS(seen["text"].toString(), qt("zstd 1 on " + script_ + " (x.so: it <b>crashed</b>)"));
    QCOMPARE(seen["foreign"].toInt(-1), 0);
    QCOMPARE(seen["scripts"].toInt(), 2);
    QCOMPARE(seen["executed"], QJsonValue(false));
    QCOMPARE(server_.requests(), 0);
  }

  void onAPhoneItFitsAndItsPolicyForbidsOnlyTheNetwork() {
    if (chromium().isEmpty()) QSKIP("chromium is not on the PATH");
    const QJsonObject seen = browse(textIn("markup.html"), 500, server_.url("/x"));
    QCOMPARE(listOf(seen["layouts"]), QStringList("narrow"));
    QCOMPARE(seen["overflow"].toInt(-1), 0);
    VERIFY_HAS(seen["tapped"].toString(), "zstd 19 on");
    QCOMPARE(listOf(seen["refused"]), QStringList("img-src"));
    QCOMPARE(server_.requests(), 0);
  }

  void onAPhoneTablesAndTheHeatMapKeepTheirFirstColumn() {
    if (chromium().isEmpty()) QSKIP("chromium is not on the PATH");
    writeRun("wide.json", {"a", "b", "c", "d", "e", "f"});
    succeed("packscope plot wide.json -o wide.html");
    const QJsonObject seen = browse(textIn("wide.html"), 500);
    QCOMPARE(seen["drifts"].toArray(), QJsonArray({0, 0}));
    QCOMPARE(seen["belowFirstCell"].toString(), "\"a\"");
    QCOMPARE(seen["overflow"].toInt(-1), 0);
  }

  void withoutScriptsTheDetailsAreTitles() {
    VERIFY_HAS(textIn("markup.html"),
               qt("<title>lz4 on " + qt(picture_).toHtmlEscaped().toStdString() + "\nRatio: 2.000"));
    QVERIFY(!textIn("markup.html").contains("some one"));
    QCOMPARE(withoutFolders("cannot read '/a b/c/d.so' or /e/f: 5 MB/s"), "cannot read 'd.so' or f: 5 MB/s");
  }

  void theRowsDecideTheViewsAndTheCommandRepeatsThem() {
    std::vector<float> wave(100'000);
    for (size_t i = 0; i < wave.size(); ++i) wave[i] = std::sin(static_cast<float>(i) / 50);
    std::filesystem::create_directories(scratch_.path("secret/tree"));
    scratch_.write("secret/-it's $(a) wave", {reinterpret_cast<const char*>(wave.data()), wave.size() * 4});
    scratch_.write("secret/tree/a.log", records(900));
    scratch_.write("secret/tree/b.log", records(500));
    scratch_.write("secret/tree/c.txt", records(100));
    using Case = std::tuple<std::string, QStringList, QStringList>;
    for (const auto& [options, present, absent] :
         {Case{"\"$PWD\"/secret/-* --type float32 --sample 128KiB -c lz4,tensor:2 --error 0.1% --chunk 4KiB "
               "--chunk 32KiB --threads 1,2",
               {">Lossy</h2>", ">Chunk size</h2>", ">Threads</h2>", ">Transfer</h2>", "tensor 2 ±0.1%",
                "128 KiB sample"},
               {"secret", ">By dataset<"}},
          Case{"\"$PWD\"/secret/tree --each --select '*.log' --batch 50 -c zstd:1",
               {">By dataset</h2>", "Total of"},
               {"secret", ">Lossy", ">Chunk size<", ">Threads<"}}}) {
      succeed("packscope-cli bench " + options +
              " --time 0 --json first.json; packscope plot first.json -o first.html");
      for (const QString& part : present) VERIFY_HAS(textIn("first.html"), part);
      for (const QString& part : absent) QVERIFY2(!textIn("first.html").contains(part), qPrintable(part));
      succeed("cp first.json secret/run.json; cd secret; set -e\n" + commandIn("first.html").toStdString());
      const auto sizesIn = [&](const std::string& file) {
        std::map<std::string, std::pair<uint64_t, uint64_t>> sizes;
        for (const Row& row : readRunFile(scratch_.path(file)).rows)
          sizes[row.id()] = {row.dataset->hash, row.compressedBytes};
        return sizes;
      };
      QVERIFY(sizesIn("first.json") == sizesIn("secret/again.json"));
      QCOMPARE(commandIn("secret/report.html"), commandIn("first.html"));
    }
  }

  void itOpensWithTheAnswerForEachDataset() {
    writeRun("two.json", {"first", "second"});
    succeed("packscope plot two.json -o two.html --link 100mbe");
    const QStringList answers = textIn("two.html").section("<nav>", 0, 0).split("<div class=\"answer\">");
    QCOMPARE(answers.size(), 4);
    VERIFY_HAS(answers[1], "zstd 19 would save 78% of first");
    VERIFY_HAS(answers[2], "To send it</dt><dd>Use zstd 3");
    VERIFY_HAS(answers[3], "of the 2 datasets");

    succeed("packscope plot two.json -o stored.html --for storage --months 60");
    VERIFY_HAS(textIn("stored.html"), "<dl><dt>To store it</dt><dd><b>Use zstd 19: 1.00 TB for 60 months");
    VERIFY_HAS(textIn("stored.html"), "second: the best for storage");
    VERIFY_HAS(commandIn("stored.html"), "-o report.html --for storage --months 60");
  }

  void itHoldsTheAdviceOfASearchAndItsCardsSayThatTheyAreLossless() {
    const Finished searched = succeed(
        "packscope-cli recommend wind-field --for download --link 100mbe -c lz4,tensor:2 --error 1% --time "
        "1s --json search.json");
    succeed("packscope plot search.json -o search.html");
    const QString opening = textIn("search.html").section("<nav>", 0, 0);
    const QString advice = opening.section("To download it</dt><dd><b>", 1).section("</dd>", 0, 0);
    VERIFY_HAS(advice, "Use tensor 2 ±1%");
    VERIFY_HAS(qt(searched.output), advice.section(':', 0, 0));
    VERIFY_HAS(opening, "Fastest to compress, lossless");
    VERIFY_HAS(textIn("search.html"), "tried on a sample");
    VERIFY_HAS(commandIn("search.html"), "--for download --link 100mbe --bus none --error '1%'");
  }

  void exploresTableHasTheDelayAtTheRunsRateOfLines() {
    scratch_.write("lines.log", records(200));
    const Finished measured = succeed(
        "packscope-cli bench lines.log --batch 50 --lines-per-second 10 -c lz4 --time 0 --json lines.json "
        "--csv -");
    const ViewResult explore = viewCalled("explore").of(readRunFile(scratch_.path("lines.json")), {});
    QCOMPARE(parseCsv(toCsv(explore.table())).at(0).at("delay_seconds"),
             parseCsv(measured.output).at(0).at("delay_seconds"));
  }

  void olderRunsAndLzbenchsAreReported() {
    const std::filesystem::path samples = sourceFolder() / "tests/samples";
    succeed("packscope plot " + shellWord((samples / "lzbench.csv").string()) + " -o lzbench.html");
    VERIFY_HAS(textIn("lzbench.html"), "measured by lzbench");
    QVERIFY(!textIn("lzbench.html").contains("Repeat it"));
    succeed("packscope plot " + shellWord((samples / "run-format-1.json").string()) +
            " -o old.html --link 10gbe");
    VERIFY_HAS(commandIn("old.html"), "-o report.html --link 10gbe");
  }

  void severalRunsAreComparedAndNeverPooled() {
    writeRun("fast.json", {"data"});
    writeRun("slow.json", {"data"}, "Slow CPU", 4);
    writeRun("other.json", {"data"});
    const Finished drawn = succeed("packscope plot fast.json slow.json -o both.svg --both-speeds --csv -");
    VERIFY_HAS(qt(drawn.errors), "the CPUs differ");
    VERIFY_HAS(textIn("both.svg"), "slow.json: Data");
    const std::vector<CsvRow> rows = parseCsv(drawn.output);
    QCOMPARE(std::ranges::count_if(rows, [](const CsvRow& row) { return row.at("kind") == "point"; }), 12);
    QVERIFY(!qt(drawn.output).contains("frontier"));

    succeed("packscope plot fast.json slow.json other.json -o all.html");
    for (const char* part :
         {"fast.json → slow.json. ", "zstd 19 compresses 75% slower", "Of 9 figures: 0 better, 3 worse",
          "fast.json → other.json. Nothing surely changed.", ">other.json</h2>", "Slow CPU"})
      VERIFY_HAS(textIn("all.html"), part);
    for (const auto& [rest, cause] : {std::pair{"slow.json -o f.png --view heat-map", "give one run"},
                                      {"-o f.html --size 900x700", "--size is for PNG"},
                                      {"-o f.txt", ".html"}}) {
      const Finished refused = runCommand(std::string("packscope plot fast.json ") + rest, scratch_);
      QCOMPARE(refused.status, 2);
      VERIFY_HAS(qt(refused.errors), cause);
    }
  }

  void eachAnswerNamesItsFormatAndItsTermsStandOnce() {
    succeed(
        "packscope-cli recommend wind-field --for storage --format hdf5 -c zlib:1 --time 1s --json "
        "format.json");
    Run run = readRunFile(scratch_.path("format.json"));
    run.asked.value().question.format.reset();
    scratch_.write("any.json", toJsonText(run).json);
    succeed("packscope plot any.json -o any.html");
    const QString opening = textIn("any.html").section("<nav>", 0, 0);
    QCOMPARE(opening.count("<dt>To store it</dt>"), 1);
    QCOMPARE(opening.count("<dt>To store it as HDF5</dt>"), 1);
    QCOMPARE(opening.count("Keeping 1.00 TB"), 1);
  }

  void theWindowsReportLeadsWithItsAdviceWithinItsBound() {
    WindowDriver driver({"wind-field"});
    driver.choose("Preset", "Quick");
    driver.workbench.setLoss({{ErrorBound::parse("1%")}, true});
    driver.openTab("Decide");
    driver.choose("Goal", "Store");
    driver.settle();
    const QString advice = driver.textOf("Verdict").section(": ", 1).section(". ", 0, 0);
    VERIFY_HAS(advice, "±1%");
    VERIFY_HAS(exportReport(driver, "lossy.html"), "<dl><dt>To store it</dt><dd><b>" + advice);
    VERIFY_HAS(commandIn("lossy.html"), "--error '1%'");
  }

  void theWindowReportsWhatItMeasuredOrCompares() {
    WindowDriver driver({scratch_.write("<i>&amp;", prose(30'000))});
    driver.choose("Preset", "Quick");
    driver.settle();
    const QString live = exportReport(driver, "live.html");
    VERIFY_HAS(QString(live).remove("</b>"), driver.textOf("Saving").toHtmlEscaped());
    VERIFY_HAS(commandIn("live.html"), "packscope-cli repeat run.json");
    QVERIFY(!live.contains(qt(scratch_.path())));

    writeRun("a.json", {"data"});
    writeRun("b.json", {"data"}, "Slow CPU", 4);
    driver.drop(scratch_.path("a.json"));
    driver.settle();
    VERIFY_HAS(exportReport(driver, "saved.html"), "Fast CPU");
    driver.drop(scratch_.path("b.json"));
    driver.find("Runs chart");
    driver.settle();
    VERIFY_HAS(exportReport(driver, "compared.html"), "the CPUs differ");
  }
};

QTEST_MAIN(ReportTest)
#include "report_test.moc"
