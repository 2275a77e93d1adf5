#include "ui/transfer/remote_gpu_page.h"

#include <QPushButton>
#include <QSplitter>

#include "core/tables/transfer_tables.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/charts/figure_view.h"
#include "ui/models/command_line.h"
#include "ui/parts/timeline_plot.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/tables/grid_view.h"
#include "ui/transfer/lane_grid.h"
#include "ui/transfer/link_check_dialog.h"
#include "ui/transfer/route_controls.h"

namespace packscope {
namespace {

size_t laneToShow(const Study& study, const std::string& spec) {
  const auto chosen = std::ranges::find(study.lanes, spec, &Lane::spec);
  if (chosen != study.lanes.end()) return chosen - study.lanes.begin();
  return study.bestCodec() ? study.bestCodec() - study.lanes.data() : 0;
}

}  // namespace

RemoteGpuPage::RemoteGpuPage(Workbench& workbench)
    : Page("Remote GPU", workbench),
      datasets_(new DatasetBox(workbench)),
      chunk_(remembered(new SizeBox("Transfer chunk size", defaultTransferChunk))),
      savedChunk_(makeLabel()),
      showTime_(remembered(makeToggle("Show time", "Time instead of speed-up"))),
      check_(
          makeToggle("Check on a real link", "Send the data over TCP, and hold the model against the clock")),
      verdict_(named(makeWrappedLabel({}, "verdict"), "Verdict")),
      curves_(named(new FigureView, "Bandwidth chart")),
      lanes_(mainGrid(new GridView("Lanes"))),
      timeline_(named(new FigureView, "Timeline")) {
  auto* find = named(new QPushButton("Find the best"), "Find the best");
  find->setProperty("role", "primary");
  find->setToolTip("Search all codecs, levels, filters and chunk sizes for this link, for 10 s");
  connect(find, &QPushButton::clicked, this, &RemoteGpuPage::findTheBest);
  auto* actions = new QWidget;
  actions->setLayout(makeRow({check_, find}));
  auto* chunk = new QWidget;
  chunk->setLayout(makeRow({makeLabel(" Chunk", "muted"), chunk_, savedChunk_, showTime_, datasets_}));
  chunk_->setMinimumWidth(96);
  lanes_->setSelectionMode(QAbstractItemView::SingleSelection);
  lanes_->sortByColumn(1, Qt::AscendingOrder);
  lanes_->setMinimumWidth(428);
  timeline_->setMinimumHeight(120);
  auto* middle = remembered(named(new QSplitter, "Lanes splitter"));
  middle->addWidget(makeCard(curves_));
  middle->addWidget(makeCard(lanes_));
  middle->setHandleWidth(8);
  middle->setSizes({6200, 3800});
  layOutPage(makeColumn({makeCard(new RouteControls(workbench.route, actions, chunk)), verdict_}, nullptr, 8),
             middle, makeCard(timeline_), 0.6);

  connect(datasets_, &DatasetBox::chosen, this, &Page::wantedRowsChanged);
  connect(chunk_, &SizeBox::bytesChanged, this, &Page::wantedRowsChanged);
  connect(chunk_, &SizeBox::refused, &workbench, &Workbench::failed);
  connect(showTime_, &QToolButton::toggled, this, &RemoteGpuPage::refreshSoon);
  connect(&workbench.route, &RouteChoice::changed, this, &RemoteGpuPage::refreshSoon);
  connect(&workbench.route, &RouteChoice::changed, this, [this] { showCheck(nullptr); });
  connect(check_, &QToolButton::clicked, this, [this](bool on) {
    showCheck(nullptr);
    if (on && hasLiveData())
      makeLinkCheckDialog(this, [this](const wire::ClientSettings& settings) {
        checkOnRealLink(settings);
      })->open();
  });
  connect(curves_, &FigureView::clicked, this, &RemoteGpuPage::pick);
  connect(lanes_, &GridView::selectedByUser, this, [this](const QStringList& ids) { pick(ids.value(0)); });
}

std::vector<RowKey> RemoteGpuPage::wantedRows() const {
  if (workbench().savedRun() || !datasets_->dataset()) return {};
  std::vector<Spec> specs = workbench().codecs.specs();
  if (found_ && found_->study.dataset == datasets_->dataset()) {
    for (const Lane* lane : {&found_->best(), found_->runnerUp()}) {
      if (lane && lane->row && std::ranges::count(specs, lane->spec(), &Spec::text) == 0)
        specs.push_back(lane->row->spec);
    }
  }
  return planRows({datasets_->dataset()}, specs, chunk_->bytes());
}

bool RemoteGpuPage::hasLiveData() {
  const DatasetPtr dataset = datasets_->dataset();
  if (dataset && dataset->hasBytes() && !workbench().codecs.catalog().codecs().empty()) return true;
  emit workbench().noticed("That needs the data itself: tick a dataset, and close any saved run.");
  return false;
}

void RemoteGpuPage::checkOnRealLink(wire::ClientSettings settings) {
  if (!hasLiveData()) return;
  const Route& route = workbench().route.route();
  settings.hello.threads = route.threads;
  settings.hello.schedule = route.schedule;
  settings.chunkBytes = chunk_->bytes();
  wire::LinkCheck::Request request{datasets_->dataset(), workbench().codecs.catalog(), {}, settings};
  if (const auto& row = shown_ ? shown_->swept->study.lanes[shown_->selected].row : std::nullopt)
    request.specs = {row->spec};
  workbench().measurer.runAlone([this, request](const Measurer::OnProgress& onProgress,
                                                const std::stop_token& stop) {
    return [this, checked = std::make_shared<const CheckedLink>(wire::LinkCheck(request, onProgress, stop))] {
      // As the chosen link, it can be kept.
      if (!checked->check.isLoopback()) workbench().route.setLink(checked->check.rates[0].link.link);
      showCheck(checked);
    };
  });
}

void RemoteGpuPage::showCheck(std::shared_ptr<const CheckedLink> checked) {
  checked_ = std::move(checked);
  check_->setChecked(checked_ != nullptr);
  refreshSoon();
}

void RemoteGpuPage::findTheBest() {
  if (!hasLiveData()) return;
  showCheck(nullptr);
  const DatasetPtr dataset = datasets_->dataset();
  workbench().measurer.search({dataset, workbench().codecs.catalog(), workbench().route.route()},
                              [this](const Recommendation& found) { adopt(found); });
}

void RemoteGpuPage::adopt(const Recommendation& found) {
  found_ = found;
  selectedSpec_ = found.best().row ? found.best().spec() : "";
  if (found.best().row) chunk_->setBytes(found.best().chunkBytes);
  emit wantedRowsChanged();
}

void RemoteGpuPage::refresh() {
  const DatasetPtr dataset = datasets_->dataset();

  if (checked_ && checked_->check.request.dataset != dataset) showCheck(nullptr);
  if (!dataset) return presentNothing();
  std::vector<Row> rows = run().rows;
  std::erase_if(rows, [&](const Row& row) { return row.dataset != dataset || row.spec.isPlainCopy(); });
  // A saved run has the sizes that it has.
  const bool hasOneSize = workbench().savedRun() && std::ranges::all_of(rows, [&](const Row& row) {
                            return row.chunkBytes == rows[0].chunkBytes;
                          });
  chunk_->setHidden(hasOneSize);
  savedChunk_->setVisible(hasOneSize);
  savedChunk_->setText(rows.empty() ? QString() : qt(chunkText(rows[0].chunkBytes)));
  const bool hasChosenSize = rows.empty() || std::ranges::count(rows, chunk_->bytes(), &Row::chunkBytes) > 0;
  const uint64_t chunkBytes = hasChosenSize ? chunk_->bytes() : rows[0].chunkBytes;
  std::erase_if(rows, [chunkBytes](const Row& row) { return row.chunkBytes != chunkBytes; });
  analyse(
      [dataset, rows, chunkBytes, route = workbench().route.route(), links = workbench().route.links(),
       spec = selectedSpec_, theme = currentTheme()] {
        const auto swept = std::make_shared<const SweptStudy>(Study(dataset, chunkBytes, rows, route), links);
        const size_t selected = laneToShow(swept->study, spec);
        return Analysis{swept, selected, timelineFigure({swept->study, swept->study.lanes[selected]}, theme)};
      },
      [this](Analysis analysis) { present(std::move(analysis)); });
}

void RemoteGpuPage::present(Analysis analysis) {
  const Study& study = analysis.swept->study;
  const Lane& selected = study.lanes[analysis.selected];
  const bool foundHolds = found_ && found_->study.dataset == study.dataset &&
                          describe(found_->study.route) == describe(study.route);
  verdict_->setText(qt(foundHolds
                           ? "Best of " + std::to_string(found_->screened) + " tried. " + verdictOn(*found_)
                           : verdictOn(study)));
  Figure curves = bandwidthFigure(*analysis.swept, selected, showTime_->isChecked(), currentTheme());
  curves.notice = "Simulated, from measured chunks. " + qt(sampleNotice({study.dataset}));
  if (workbench().savedRun() && !chunk_->isHidden() && study.raw().chunkBytes != chunk_->bytes())
    curves.notice +=
        " This run has no such chunk size; shown: " + qt(chunkText(study.raw().chunkBytes)) + '.';
  if (checked_) verdict_->setText(qt(verdictOn(checked_->check)));
  curves_->setFigure(checked_ ? checked_->figure(currentTheme()) : std::move(curves));
  timeline_->setFigure(analysis.timeline);
  lanes_->setGrid(laneGrid({analysis.swept, &study}));
  lanes_->setSelected({qt(selected.spec())});
  shown_ = std::move(analysis);
}

void RemoteGpuPage::presentNothing() {
  verdict_->setText("There is nothing to send yet.");
  curves_->setFigure(emptyFigure(workbench().whyEmpty()));
  timeline_->setFigure(emptyFigure({}));
  lanes_->setGrid({});
  shown_.reset();
}

void RemoteGpuPage::pick(const QString& id) {
  for (const Link& link : workbench().route.links()) {
    if (id == "link:" + qt(link.name)) return workbench().route.setLink(link);
  }
  selectedSpec_ = id.toStdString();
  refreshSoon();
}

Figure RemoteGpuPage::figure(const Theme& theme) const {
  if (checked_) {
    Figure figure = curves_->withZoom(checked_->figure(theme));
    figure.caption = qt(verdictOn(checked_->check) + ' ' + captionOf(run()));
    return figure;
  }
  if (!shown_) return {theme};
  const Study& study = shown_->swept->study;
  const Lane& selected = study.lanes[shown_->selected];
  Figure figure = curves_->withZoom(bandwidthFigure(*shown_->swept, selected, showTime_->isChecked(), theme));
  const Figure timeline = timeline_->withZoom(timelineFigure({study, selected}, theme));
  figure.plots << timeline.plots;
  figure.plots.back().heightShare = 0.7;
  figure.columns = 1;
  figure.legend << timeline.legend;
  figure.title = qt(study.dataset->title) +
                 (study.route.bus.hasGpu() ? " to a remote GPU (simulated)" : " to another host (simulated)");
  figure.notice = qt(verdictOn(study));
  figure.caption = qt("Simulated on " + describe(study.route) + ". " + captionOf(run()));
  return figure;
}

LazyTable RemoteGpuPage::table() const {
  return [checked = checked_, swept = shown_ ? shown_->swept : nullptr] {
    if (checked)
      return sendTable(checked->check.trials(), *checked->check.request.dataset,
                       checked->check.request.client);
    return swept ? transferTable(swept->study) : Table();
  };
}

LazyTable RemoteGpuPage::readableTable() const { return checked_ ? table() : Page::readableTable(); }

QString RemoteGpuPage::command() const { return transferCommandFor(workbench(), wantedRows()); }

}  // namespace packscope
