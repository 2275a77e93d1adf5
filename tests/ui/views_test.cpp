#include <random>

#include "core/base/text.h"
#include "core/scenarios/halo_exchange.h"
#include "tests/support/window_driver.h"
#include "ui/charts/figure_export.h"
#include "ui/charts/figure_table.h"
#include "ui/views/view_list.h"

class ViewsTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  std::mt19937 random_{1};

  bool coin() { return random_() % 2 == 0; }
  template <class Values>
  auto anyOf(const Values& values) {
    return *std::next(std::begin(values), random_() % std::size(values));
  }
  template <class Value>
  std::optional<Value> perhaps(Value value) {
    return coin() ? std::optional(value) : std::nullopt;
  }

  ViewOptions anyOptions() {
    const auto text = [&] { return anyOf(Words{"a", "it's $(a) b", "-x", "数据, 4x4", "a=b"}); };
    const auto metric = [&] { return anyOf(metrics()).metric; };
    const auto range = [&] {
      const double low = std::uniform_real_distribution(-1e6, 1e6)(random_);
      return Interval{low, low + std::uniform_real_distribution(1e-3, 1e9)(random_)};
    };
    ViewOptions options{
        .view = coin() ? anyOf(views()).name : "",
        .chunkBytes = perhaps(anyOf(std::array<uint64_t, 4>{0, 1000, 4096, 3'000'000})),
        .bound = coin() ? ErrorBound::parse(anyOf(Words{"0.1%", "1e-3", "1%,pr=1e-8"})) : ErrorBound(),
        .shortlist = {.top = random_() % 3, .by = metric()},
        .route = {.link = anyOf(linkPresets()), .threads = static_cast<unsigned>(1 + random_() % 4)},
        .x = perhaps(metric()),
        .y = metric(),
        .xLogarithmic = perhaps(coin()),
        .yLogarithmic = perhaps(coin()),
        .errorMeasure = static_cast<ErrorMeasure>(random_() % 3),
        .codec = coin() ? text() : "",
        .minus = coin() ? text() : "",
        .focus = {coin() ? text() : "", coin() ? text() : "",
                  perhaps(static_cast<PictureKind>(random_() % 4)),
                  perhaps(anyOf(std::array<uint64_t, 3>{0, 17, DataFocus::worstSlice}))},
        .latticeSide = anyOf(haloSides),
        .gpus = 2 << random_() % 4,
        .linesPerSecond = perhaps(anyOf(std::array{0.1, 1000.0, 2.5e8})),
        .edits = {.panel = static_cast<unsigned>(random_() % 3),
                  .title = perhaps(coin() ? text() : ""),
                  .hasCaption = perhaps(coin())}};
    for (bool* flag : {&options.bothSpeeds, &options.total, &options.frontierOnly, &options.everyLevel,
                       &options.showTime, &options.byLattice, &options.dark, &options.gray})
      *flag = coin();
    while (coin()) options.datasets.push_back(text());
    while (coin()) options.newNames.emplace_back(text(), "New name");
    while (coin()) options.hiddenNames << anyOf(QStringList{"lz4", "zstd", "zstd@new"});
    while (coin())
      options.shortlist.requirements.push_back({metric(), 0.25 * static_cast<double>(1 + random_() % 999)});
    while (coin())
      options.edits.zooms.push_back({static_cast<unsigned>(1 + random_() % 9), range(), range()});
    while (coin()) options.edits.labels.emplace_back(text(), coin() ? text() : "");
    while (coin()) options.edits.moves.push_back({text(), 2, {range().low / 1e3, -0.1}});
    while (coin()) options.links.push_back(anyOf(linkPresets()).name);
    return options;
  }

  // A field that is added to ViewOptions has to be added here, or this does not compile.
  static auto fieldsOf(const ViewOptions& options) {
    const auto& [view, datasets, newNames, chunk, bound, hidden, shortlist, route, links, x, y, xLog, yLog,
                 both, total, frontier, everyLevel, time, measure, codec, minus, focus, side, gpus, byLattice,
                 rate, dark, gray, edits] = options;
    const auto& [inside, item, picture, slice] = focus;
    const auto& [zooms, panel, title, caption, labels, moves] = edits;
    std::set marked(links.begin(), links.end());
    marked.insert(route.link.name);
    std::vector<std::pair<Metric, float>> rules;  // A change of unit can move the last bit of a double.
    for (const Requirement& rule : shortlist.requirements)
      rules.emplace_back(rule.metric, static_cast<float>(rule.value));
    return std::tuple(view, datasets, newNames, chunk, bound, hidden, rules, shortlist.top, shortlist.by,
                      route.link.name, route.threads, x, y, xLog, yLog, both, total, frontier, everyLevel,
                      time, measure, codec, minus, inside, item, picture, slice, side, gpus, byLattice, rate,
                      dark, gray, zooms, panel, title, caption, labels, moves, marked);
  }

  static ViewOptions parsed(const Words& arguments) {
    ViewOptions options;
    const std::vector<Option> entries = viewOptions().storingIn(options);
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Option& entry = *std::ranges::find(entries, arguments[i], &Option::flag);
      entry.take(entry.kind == Option::Flag ? "" : arguments.at(++i));
    }
    return options;
  }

  void expectTheSameFigure(WindowDriver& driver, const char* flag) {
    driver.settle();
    const Page& page = *driver.window.currentPage();
    const std::string command = page.command().toStdString();
    QVERIFY2(command.find(flag) != std::string::npos, command.c_str());
    const Finished plotted = runCommand(command + " --csv -", scratch_);
    QVERIFY2(plotted.status == 0, plotted.errors.c_str());
    const Figure figure = page.figure(currentTheme());
    QCOMPARE(plotted.output, toCsv(drawnTable(figure)));
    QCOMPARE(QImage(scratch_.path("figure.png").c_str()).convertToFormat(QImage::Format_RGB32),
             Drawing(figure, {}).toImage());
  }

 private slots:
  void initTestCase() { applyTheme(Theme::light()); }

  void printingAndParsingGiveTheSameOptions() {
    for (int round = 0; round < 300; ++round) {
      const ViewOptions options = anyOptions();
      const Words arguments = viewOptions().arguments(options);
      QVERIFY2(fieldsOf(parsed(arguments)) == fieldsOf(options), commandLine("plot", arguments).c_str());
    }
  }

  void everyViewSaysWhyItHasNothingToShow() {
    for (const View& view : views()) {
      for (const bool isLive : {false, true}) {
        const ViewResult result = view.of(Run(), {.isLive = isLive});
        QVERIFY2(!result.figure && !result.whyEmpty.isEmpty() && view.rows({}).empty(), view.name.c_str());
      }
    }
  }

  void everyViewHasAPage() {
    WindowDriver driver({scratch_.write("text", prose(3000))});
    for (const View& view : views()) QVERIFY2(driver.window.findChild<Page*>(view.title), view.name.c_str());
    QVERIFY_THROWS_EXCEPTION(std::runtime_error, driver.openTab("No such tab"));
  }

  void theCommandThatAPageCopiesDrawsItsFigure() {
    QCOMPARE(runCommand(
                 "seq 30000 >\"it's\"; seq 9 9 90000 >b; packscope-cli bench \"it's\" b -c lz4,zstd:1,zstd:3 "
                 "--chunk 4KiB --chunk 64KiB --threads 1,2 --time 0 --json run.json",
                 scratch_)
                 .status,
             0);
    WindowDriver driver({scratch_.path("run.json")});
    const auto press = [&](const char* chart, Qt::Key key) {
      driver.settle();
      QTest::keyClick(driver.find(chart), key);
    };
    driver.choose("X axis", "Time on the link");
    driver.choose("Link", "10 GbE");
    driver.click("Total");
    driver.click("Y axis logarithmic");
    press("Explore chart", Qt::Key_1);
    expectTheSameFigure(driver, "--hide lz4");
    press("Explore chart", Qt::Key_Plus);
    expectTheSameFigure(driver, "--zoom 1,");

    driver.openTab("Decide");
    driver.choose("Dataset shown", "b");
    driver.clickTab("Transfer charts", "Time");
    driver.setBandwidth("123.4 Mb/s");
    press("Lanes", Qt::Key_Down);
    expectTheSameFigure(driver, "--codec");
    driver.choose("Goal", "Halo");
    driver.choose("GPUs", "4");
    expectTheSameFigure(driver, "--gpus 4");

    driver.openTab("Data");
    expectTheSameFigure(driver, "--view data");
    driver.vary("Dataset");
    driver.click("Every level");
    expectTheSameFigure(driver, "--every-level");
    for (const auto& [view, chart] : {std::pair{"Chunk size", "Chunk chart"}, {"Threads", "Threads chart"}}) {
      driver.vary(view);
      press(chart, Qt::Key_2);
      expectTheSameFigure(driver, "--hide zstd");
    }

    driver.drop(sourceFolder() / "tests/samples/run-with-lossy-rows.json");
    driver.settle();
    driver.vary("Error");
    driver.choose("Error axis", "PSNR");
    expectTheSameFigure(driver, "--against psnr");
  }
};

QTEST_MAIN(ViewsTest)
#include "views_test.moc"
