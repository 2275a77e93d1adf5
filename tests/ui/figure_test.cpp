#include <QClipboard>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>

#include "core/os/output_files.h"
#include "core/runs/run_file.h"
#include "core/transfer/what_if.h"
#include "core/words/transfer_words.h"
#include "tests/support/window_driver.h"
#include "ui/charts/box_texts.h"
#include "ui/charts/figure_export.h"
#include "ui/views/bandwidth_plot.h"
#include "ui/views/view_list.h"
#include "ui/window/export_dialog.h"

// What figures draw, and how they are edited.
class FigureTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  const DatasetPtr data_ = datasetOf(prose(600'000), "St. Louis");

  Run quickAndSlowCodecs() const {
    Run run;
    for (const auto& [spec, bytes, seconds] : {std::tuple{"memcpy", 600'000, 1e-5},
                                               {"lz4", 300'000, 1e-4},
                                               {"shuffle4+lz4", 290'000, 8e-4},
                                               {"snappy", 400'000, 9e-4},
                                               {"zstd:3", 200'000, 2e-3},
                                               {"zstd:9", 150'000, 2e-2},
                                               {"zlib:6", 250'000, 5e-2}})
      run.rows.push_back(scriptedRow(data_, spec, bytes, std::vector(9, seconds), 1e-4));
    return run;
  }

  EditedFigure edited(const ViewOptions& options, const char* preset = "screen") const {
    const ViewInput input{options, data_, {}, {linkPresets().begin(), linkPresets().end()}};
    return {viewCalled(options.view).of(quickAndSlowCodecs(), input), options, findFigurePreset(preset)};
  }

  static QStringList labelsOf(const Plot& plot) {
    QStringList labels;
    for (const LabelOwner owner : plot.labelled()) labels << plot.labelOf(owner);
    return labels;
  }

  static QPoint placeOf(WindowDriver& driver, FigurePart::Kind kind, const QString& start) {
    driver.settle();
    const auto* preview = driver.find<FigurePreview>("Preview");
    for (const FigurePart& part : preview->parts()) {
      if (part.kind == kind && part.text.startsWith(start)) return preview->boxOf(part).center().toPoint();
    }
    return {};
  }

  static void chooseIn(QMenu* menu, const QString& start) {
    for (QAction* action : menu->actions()) {
      if (action->text().startsWith(start)) menu->setActiveAction(action);
    }
    QTest::keyClick(menu, Qt::Key_Enter);
  }

  static void choose(WindowDriver& driver, FigurePart::Kind kind, const QString& part,
                     const QString& action) {
    const QPoint place = placeOf(driver, kind, part);
    QVERIFY2(!place.isNull(), qPrintable(part));
    QTest::mouseClick(driver.find("Preview"), Qt::LeftButton, {}, place);
    chooseIn(driver.find<QMenu>("Part menu"), action);
  }

  static void undo(WindowDriver& driver, const QString& change) {
    driver.settle();
    auto* list = driver.find<QListWidget>("Changes");
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                      list->visualItemRect(list->findItems(change, Qt::MatchContains).at(0)).center());
  }

  static QImage imageOf(WindowDriver& driver) {
    driver.settle();
    const auto* dialog = driver.window.findChildren<ExportDialog*>().back();
    return Drawing(dialog->edited().figure, dialog->format().figureSize()).toImage();
  }

  Finished runItsCommand(WindowDriver& driver, const std::string& more = {}) const {
    driver.settle();
    driver.click("Copy the figure's command");
    return runCommand(QGuiApplication::clipboard()->text().toStdString() + more, scratch_);
  }

  QImage saved(const std::string& name) const {
    return QImage(scratch_.path(name).c_str()).convertToFormat(QImage::Format_RGB32);
  }

 private slots:
  void initTestCase() { applyTheme(Theme::light()); }

  void aNameChangesWhereItStandsWholeAndACodecsEverywhere() {
    const EditedFigure renamed = edited({.view = "explore",
                                         .edits = {.labels = {{"plain lz4", "Today"},
                                                              {"zstd 3", "zstd 9"},
                                                              {"zstd 9", "zstd 3"},
                                                              {"zlib", "Deflate"},
                                                              {"snappy", "S"},
                                                              {"memcpy", "Copy"},
                                                              {"Ratio", ""},
                                                              {"xz", "X"}}}},
                                        "slide");
    QCOMPARE(labelsOf(renamed.figure.plots[0]).join("; "),
             "Today; shuffle4+lz4; S; zstd 9; zstd 3; Deflate 6; Copy, 60,000 MB/s; better");
    QCOMPARE(renamed.figure.legend.at(0).name, "lz4");
    QCOMPARE(renamed.figure.plots[0].y.title, "");
    QCOMPARE(renamed.figure.title,
             "St. Louis: smallest with zstd 3 (ratio 4.00), fastest to compress with Today (6,000 MB/s)");
    QCOMPARE(renamed.misfits, QStringList("xz"));
  }

  void whatIsHiddenLeavesTheFrontierAndTheConclusion() {
    const EditedFigure fewer =
        edited({.view = "explore", .hiddenNames = {"plain lz4", "zstd 9", "memcpy", "better"}}, "slide");
    QCOMPARE(labelsOf(fewer.figure.plots[0]).join("; "), "shuffle4+lz4; snappy; zstd 3; zlib 6");
    QCOMPARE(fewer.figure.plots[0].lines.at(0).values.size(), 2);
    QVERIFY2(fewer.figure.title.contains("without plain lz4, zstd 9, smallest with zstd 3"),
             qPrintable(fewer.figure.title));
    QVERIFY(!edited({.view = "explore", .hiddenNames = {"zlib"}}, "slide").figure.title.contains("without"));
    QVERIFY(edited({.view = "heat-map", .hiddenNames = {"zstd"}}, "slide")
                .figure.title.startsWith("Without zstd: "));
    QCOMPARE(fewer.misfits, QStringList());

    const Plot timeline = edited({.view = "transfer", .hiddenNames = {"local"}}).figure.plots.at(1);
    QVERIFY(timeline.y.names.at(0) == (Tick{0, "raw: link"}));
    QCOMPARE(timeline.y.range->low, timeline.y.names.back().value - 0.6);
  }

  void aHiddenCurveGoesAloneAndAHiddenCodecIsNamed() {
    const ViewOptions all{.view = "transfer", .route = {findLink(linkPresets(), "10gbe")}};
    const Figure before = edited(all).figure;
    ViewOptions options = all;
    options.hiddenNames = {"plain lz4"};
    const Figure after = edited(options).figure;
    QStringList labels = labelsOf(before.plots[0]);
    QVERIFY(labels.removeOne("lz4"));
    QCOMPARE(labelsOf(after.plots[0]), labels);
    QCOMPARE(after.conclusion, before.conclusion);
    QCOMPARE(after.plots[0].boxes.size(), before.plots[0].boxes.size());
    QVERIFY(after.plots[1].y.names == before.plots[1].y.names);

    options.hiddenNames = {"lz4"};
    const Figure without = edited(options).figure;
    QVERIFY(labelsOf(without.plots[0]).filter("lz4").isEmpty());
    QVERIFY2(without.notice.contains("Without lz4."), qPrintable(without.notice));
    QVERIFY2(without.conclusion.startsWith("St. Louis: without lz4, "), qPrintable(without.conclusion));
  }

  void aClickOnACurveHidesNoOtherOfItsCodec() {
    WindowDriver driver({scratch_.write("curves.json", toJsonText(quickAndSlowCodecs()).json)});
    driver.openTab("Decide");
    driver.settle();
    driver.trigger("Figure");
    choose(driver, FigurePart::Line, "lz4", "Hide “");
    QCOMPARE(driver.window.findChild<ExportDialog*>()->options().hiddenNames, QSet<QString>{"plain lz4"});
  }

  void theNameOfANarrowBandStandsWholeAboveIt() {
    const PlotAxis unit{.range = Interval{0, 1}};
    Plot plot{.x = unit, .y = unit};
    const QStringList names{"shuffle+xz 1", "bitshuffle+lz4", "stream+lz4hc 3", "raw"};
    const std::array ends{0.0, 0.15, 0.3, 0.7, 1.0};
    for (qsizetype i = 0; i < names.size(); ++i)
      plot.boxes << PlotBox{
          "fastest", {ends[i], ends[i + 1]}, {0.8, 0.9}, Qt::gray, names[i], {}, names[i], {}, true};
    FigureScene scene({true});
    scene.setFigure({.theme = Theme::light(), .plots = {plot}}, {400, 300});
    const PlotGeometry& geometry = scene.panels()[0]->geometry();
    const QList<BoxText> texts = placeBoxTexts(geometry);
    QCOMPARE(texts.size(), names.size());
    for (const BoxText& text : texts) {
      QCOMPARE(text.text, names[text.box]);
      QCOMPARE(text.leader.isNull(), text.box >= 2);
      QVERIFY(geometry.content().area.contains(text.place));
      QVERIFY(text.leader.isNull() || geometry.toPixels(plot.boxes[text.box]).contains(text.leader.p2()));
      QCOMPARE(std::ranges::count_if(
                   texts, [&](const BoxText& other) { return (other.place & text.place).width() > 0.01; }),
               1);
    }
  }

  void aSlideNamesItsTiesAndSaysSoFarUntilAllIsMeasured() {
    const auto titleOf = [&](const Run& run, const char* view = "explore") {
      const ViewInput input{{.view = view}, data_};
      return EditedFigure(viewCalled(view).of(run, input), input.options, findFigurePreset("slide"))
          .figure.title;
    };
    Run run = quickAndSlowCodecs();
    for (const char* spec : {"zstd:1", "lz4hc:1"})
      run.rows.push_back(scriptedRow(data_, spec, 310'000, std::vector(9, 1.0001e-4), 1e-4));
    QVERIFY2(titleOf(run).endsWith("fastest to compress with lz4, zstd 1 or lz4hc 1 (6,000 MB/s)"),
             qPrintable(titleOf(run)));
    run.rows[1] = scriptedRow(data_, "lz4", 300'000, {9e-5}, 1e-4);
    QVERIFY2(titleOf(run).contains("fastest to compress so far with lz4 ("), qPrintable(titleOf(run)));

    run = quickAndSlowCodecs();
    QVERIFY(!titleOf(run, "transfer").contains("so far"));
    run.rows.push_back({data_, specs("zstd:19").at(0)});
    QVERIFY2(titleOf(run).contains("smallest so far"), qPrintable(titleOf(run)));
    QVERIFY2(titleOf(run, "transfer").endsWith(", so far"), qPrintable(titleOf(run, "transfer")));
  }

  void aTransferFigureHasTheLinksThatWereAskedAboutAndNamesEachCurve() {
    const ViewOptions options{.view = "transfer",
                              .route = {findLink(linkPresets(), "100mbe")},
                              .links = {"100gbe"},
                              .edits = {.panel = 1}};
    const auto scene =
        layOutForExport(edited(options, "one-column").figure, findFigurePreset("one-column").figureSize());
    const PlotGeometry& geometry = scene->panels().at(0)->geometry();
    const Plot& plot = geometry.content().plot;
    QCOMPARE(plot.points.size(), 2);
    QCOMPARE(plot.points[1].label, "100 GbE: raw");
    const auto curves =
        std::ranges::count_if(plot.lines, [](const PlotLine& line) { return line.values.size() > 2; });
    QVERIFY(curves >= 3 && curves <= 5);
    QCOMPARE(geometry.labels().size(), curves + 2);
    const QString svg =
        Drawing(edited(options, "one-column").figure, findFigurePreset("one-column").figureSize()).toSvg();
    for (const char* tick : {">100 Mb/s<", ">1 Gb/s<", ">10 Gb/s<", ">100 Gb/s<"})
      QVERIFY2(svg.contains(tick), tick);
    QVERIFY2(edited(options, "slide")
                 .figure.title.endsWith("on 100 Mb Ethernet, and no codec surely beats raw on 100 GbE"),
             qPrintable(edited(options, "slide").figure.title));
  }

  void verdictTableCurvesAndTimelineAgreeForEveryVolume() {
    const Run run = quickAndSlowCodecs();
    for (const uint64_t volume : {0UL, 1000UL, 700'000UL, 14'000'000'000UL}) {
      for (const Schedule schedule : {Schedule::Pipelined, Schedule::Serial}) {
        const Route route{.link = findLink(linkPresets(), "10gbe"),
                          .threads = 8,
                          .schedule = schedule,
                          .volumeBytes = volume};
        const ViewResult result = viewCalled("transfer").of(run, {{.route = route, .showTime = true}, data_});
        const Study& study = studyIn<SweptStudy>(result.study)->study;
        const Lane& lane = *std::ranges::find(study.lanes, result.selected->toStdString(), &Lane::name);
        const QList<Plot> plots = result.figure(Theme::light()).plots;
        const auto isAbout = [&](double seconds, const Lane& one) {
          return std::abs(seconds / one.seconds.median / volumeFactorOf(study) - 1) < 1e-9;
        };
        QVERIFY(isAbout(plots[0].points[0].value.y(), study.best()));
        QVERIFY(isAbout(plots[1].points[1].value.x(), study.raw()) &&
                isAbout(plots[1].points[2].value.x(), lane));
        QVERIFY2(result.verdict.contains(plots[1].points[1].label), qPrintable(result.verdict));
        QVERIFY(!result.verdict.contains(": Use ") || result.verdict.contains(plots[1].points[2].label));
        QVERIFY(result.grid.tooltip(0).contains(plots[1].points[1].label));
        for (const PlotBox& box : plots[1].boxes)
          QVERIFY(box.x.low >= 0 && box.x.high <= plots[1].x.range->high);
      }
    }
  }

  void aSlideOfEachViewHasOnePanelUnderItsConclusion() {
    const Finished measured = runCommand(
        "seq 9000 >a; packscope-cli bench a -c lz4,zstd:1 --chunk 4KiB --chunk 16KiB --threads 1,2 --time 0 "
        "--json a.json && "
        "packscope-cli bench a --batch 16 --batch 256 --time 0 --json lines.json",
        scratch_);
    QVERIFY2(measured.status == 0, measured.errors.c_str());
    for (const auto& [arguments, conclusion] : std::initializer_list<std::pair<std::string, const char*>>{
             {"a.json", "smallest"},
             {"a.json --view heat-map", "is best on"},
             {"a.json --view chunk-size", "chunks keep"},
             {"a.json --view threads", "On 2 threads"},
             {"a.json --view transfer", "1 GbE"},
             {"a.json --view halo", "the best way"},
             {"a.json --view advice --for storage", "12 months"},
             {"a.json --view data", "bits per"},
             {"a.json a.json", "Nothing surely changed"},
             {"lines.json --view batches", "reaches a ratio"}}) {
      const Finished drawn =
          runCommand("packscope plot -o slide.svg --preset slide --csv - " + arguments, scratch_);
      QVERIFY2(drawn.status == 0 && drawn.errors.find("room") == std::string::npos, drawn.errors.c_str());
      const auto rows = parseCsv(drawn.output);
      QCOMPARE(distinct(rows, [](const CsvRow& row) { return row.at("panel"); }).size(), 1);
      const QString title =
          QString::fromStdString(contentOf(scratch_.path("slide.svg"))).section("</title>", 0, 0);
      QVERIFY2(title.contains(conclusion), qPrintable(title));
    }
    const auto linesIn = [&](const std::string& more) {
      return distinct(parseCsv(runCommand("packscope plot lines.json -o f.svg --view batches --csv -" + more,
                                          scratch_)
                                   .output),
                      [](const CsvRow& row) { return row.at("name"); })
          .size();
    };
    QVERIFY(linesIn("") <= 6 && linesIn(" --every-level") > 12);
  }

  void editsOnThePreviewGoIntoTheCommandAndAreKept() {
    const std::string run = scratch_.write("it's a run.json", toJsonText(quickAndSlowCodecs()).json);
    const PrivateHome home;
    QImage edited;
    QImage plain;
    {
      WindowDriver driver(home, {run});
      driver.settle();
      driver.trigger("Figure");
      plain = imageOf(driver);
      choose(driver, FigurePart::Label, "zlib 6", "Hide “");
      choose(driver, FigurePart::Label, "memcpy", "Hide “");
      choose(driver, FigurePart::Legend, "snappy", "Hide “");
      choose(driver, FigurePart::Label, "zstd 9", "Rename");
      driver.type("New name", "level=9 $(x)\r");
      choose(driver, FigurePart::Heading, "Ratio", "Rename");
      driver.type("New name", "<b>Gain\r");
      const QPoint from = placeOf(driver, FigurePart::Label, "level=9");
      const QPoint to = from + QPoint(60, 70);
      QWidget* preview = driver.find("Preview");
      QTest::mousePress(preview, Qt::LeftButton, {}, from);
      QTest::mouseMove(preview, to);
      QTest::mouseRelease(preview, Qt::LeftButton, {}, to);
      QVERIFY((placeOf(driver, FigurePart::Label, "level=9") - to).manhattanLength() <= 3);
      QVERIFY(placeOf(driver, FigurePart::Label, "zlib 6").isNull() &&
              placeOf(driver, FigurePart::Label, "memcpy").isNull());
      undo(driver, "zlib 6");
      QVERIFY(!placeOf(driver, FigurePart::Label, "zlib 6").isNull());
      driver.type("Title", "Mine");

      const Finished repeated = runItsCommand(driver);
      QVERIFY2(repeated.status == 0 && repeated.errors.empty(), repeated.errors.c_str());
      edited = imageOf(driver);
      QCOMPARE(saved("figure.png"), edited);
      driver.click("Cancel");
      QCOMPARE(driver.window.currentPage()->figure(Theme::light()).plots[0].y.title, "Ratio");
    }
    WindowDriver driver(home, {run});
    driver.settle();
    QGuiApplication::clipboard()->clear();
    driver.trigger("Copy the chart");
    QTRY_COMPARE(QGuiApplication::clipboard()->image(), edited);
    createFolder(scratch_.path("all"));
    driver.trigger("Everything into");
    driver.answerFileDialog(scratch_.path("all"));
    WindowDriver::waitUntil([&] { return driver.textOf("Notice").startsWith("Exported"); }, "the export");
    QCOMPARE(saved("all/explore.png"), edited);
    QCOMPARE(runCommand("rm all/*.png && PATH=/usr/bin:/bin sh -e all/commands.sh", scratch_).status, 0);
    QCOMPARE(saved("all/explore.png"), edited);

    driver.trigger("Figure");
    QCOMPARE(imageOf(driver), edited);
    undo(driver, "All of these");
    QCOMPARE(imageOf(driver), plain);
  }

  void theCommandForLiveResultsMeasuresAndDraws() {
    WindowDriver driver({scratch_.write("it's text", prose(600'000))});
    driver.workbench.codecs.applyPreset("Quick");
    driver.openTab("Decide");
    driver.settle();
    driver.trigger("Figure");
    driver.choose("Figure preset", "Slide");
    auto* links = driver.find("Links")->findChild<QMenu*>();
    links->popup({});
    chooseIn(links, "100 GbE");
    choose(driver, FigurePart::Label, "100 GbE", "Rename");
    driver.type("New name", "Our cluster\r");
    const Finished repeated = runItsCommand(driver, " --csv drawn.csv");
    QVERIFY2(repeated.status == 0, repeated.errors.c_str());
    QCOMPARE(saved("figure.png").size(), QSize(1920, 1080));
    QStringList points;
    for (const CsvRow& row : parseCsv(contentOf(scratch_.path("drawn.csv")))) {
      if (row.at("kind") == "point") points << row.at("name").c_str();
    }
    QCOMPARE(points.join(", "), "1 GbE, Our cluster");
  }

  void aLiveFigureIsSavedWithAScriptThatDrawsItExactly() {
    WindowDriver driver({scratch_.write("text", prose(600'000))});
    driver.workbench.codecs.applyPreset("Quick");
    driver.settle();
    driver.trigger("Figure");
    driver.settle();
    auto* preview = driver.find<FigurePreview>("Preview");
    const auto isLine = [](const FigurePart& part) { return part.kind == FigurePart::Line; };
    const auto lines = std::ranges::count_if(preview->parts(), isLine);
    for (auto steps = std::ranges::find_if(preview->parts(), isLine) - preview->parts().begin();
         steps-- >= 0;)
      QTest::keyClick(preview, Qt::Key_Right);
    QTest::keyClick(preview, Qt::Key_Space);
    chooseIn(driver.find<QMenu>("Part menu"), "Hide “");
    driver.settle();
    QVERIFY(std::ranges::count_if(preview->parts(), isLine) < lines);
    const QImage shown = imageOf(driver);
    driver.tick("Numbers");
    driver.click("Save…");
    driver.answerFileDialog(scratch_.path("it's mine.png"));
    WindowDriver::waitUntil([&] { return driver.textOf("Notice").startsWith("Saved"); }, "the figure");
    QCOMPARE(runCommand("rm it*mine.png && PATH=/usr/bin:/bin sh it*mine.png.sh", scratch_).status, 0);
    QCOMPARE(saved("it's mine.png"), shown);
  }

  void plotRefusesAnEditThatItCannotReadAndNotesOneThatFitsNothing() {
    scratch_.write("run.json", toJsonText(quickAndSlowCodecs()).json);
    for (const char* edit :
         {"--label lz4", "--move lz4=1,2", "--move lz4=1,nan,2", "--link 1gbe --link nothing", "--font 0.1"})
      QCOMPARE(runCommand(std::string("packscope plot run.json -o f.svg ") + edit, scratch_).status, 2);
    const Finished noted =
        runCommand("packscope plot run.json -o f.svg --hide zsdt --move 'lz4=9,1,1'", scratch_);
    QCOMPARE(noted.status, 0);
    QCOMPARE(noted.errors, "The figure has nothing called 'zsdt'.\nThe figure has nothing called 'lz4'.\n");
  }
};

QTEST_MAIN(FigureTest)
#include "figure_test.moc"
