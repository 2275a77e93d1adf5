#include "ui/transfer/remote_gpu_page.h"

#include <QMenu>
#include <QPushButton>
#include <QSplitter>

#include "core/tables/transfer_tables.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/charts/figure_view.h"
#include "ui/models/command_line.h"
#include "ui/parts/route_controls.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/tables/grid_view.h"
#include "ui/transfer/lane_grid.h"
#include "ui/transfer/link_check_dialog.h"

namespace packscope {
namespace {

bool asksTheSame(const TransferAnswer::Question& a, const TransferAnswer::Question& b) {
  return a.dataset == b.dataset && a.chunkBytes == b.chunkBytes && a.spec == b.spec &&
         a.route.farEnd == b.route.farEnd && a.route.volumeBytes == b.route.volumeBytes &&
         describe(a.route) == describe(b.route);
}

QToolButton* makeOtherGoalsButton(Workbench& workbench) {
  QToolButton* button =
      makeButton("Other goals", "Find the best for a download, for storage or within rules");
  button->setIcon(QIcon(":/icons/down.svg"));
  button->setIconSize({12, 12});
  button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
  button->setPopupMode(QToolButton::InstantPopup);
  button->setMenu(new QMenu(button));
  for (const auto& [text, goal] : {std::pair{"For a &download…", Goal::Download},
                                   {"For &storage…", Goal::Storage},
                                   {"With &rules or a format…", Goal::Transfer}})
    button->menu()->addAction(text, &workbench,
                              [&workbench, goal = goal] { emit workbench.adviceWanted(goal); });
  return button;
}

}  // namespace

RemoteGpuPage::RemoteGpuPage(Workbench& workbench)
    : Page("Remote GPU", workbench),
      datasets_(new DatasetBox(workbench)),
      farEnd_(new FarEndRow(workbench)),
      chunk_(remembered(new SizeBox("Transfer chunk size", defaultTransferChunk))),
      savedChunk_(makeLabel()),
      showTime_(remembered(makeToggle("Show time", "Time instead of speed-up"))),
      check_(
          makeToggle("Check on a real link", "Send the data over TCP, and hold the model against the clock")),
      verdict_(named(new VerdictLabel, "Verdict")),
      curves_(named(new FigureView, "Bandwidth chart")),
      lanes_(mainGrid(new GridView("Lanes"))),
      timeline_(named(new FigureView, "Timeline")) {
  auto* find = named(new QPushButton("Find the best"), "Find the best");
  find->setProperty("role", "primary");
  find->setToolTip("Search all codecs, levels, steps and chunk sizes for this link, for 10 s");
  connect(find, &QPushButton::clicked, this, &RemoteGpuPage::findTheBest);
  auto* actions = new QWidget;
  actions->setLayout(makeRow({check_, find, makeOtherGoalsButton(workbench)}, 4));
  auto* chunk = new QWidget;
  chunk->setLayout(makeRow({makeLabel(" Chunk", "muted"), chunk_, savedChunk_, showTime_, datasets_}));
  chunk_->setMinimumWidth(96);
  lanes_->setSelectionMode(QAbstractItemView::SingleSelection);
  lanes_->sortBy("Time", Qt::AscendingOrder);
  lanes_->setMinimumWidth(428);
  timeline_->setMinimumHeight(120);
  auto* middle = remembered(named(new QSplitter, "Lanes splitter"));
  middle->addWidget(makeCard(curves_));
  middle->addWidget(makeCard(lanes_));
  middle->setHandleWidth(8);
  middle->setSizes({6200, 3800});
  QWidget* route = makeColumn({new RouteControls(workbench.route, actions, chunk), farEnd_}, nullptr);
  layOutPage(makeColumn({makeCard(route), verdict_}, nullptr, 8), middle, makeCard(timeline_), 0.6);

  connect(farEnd_, &FarEndRow::changed, this, &Page::wantedRowsChanged);
  connect(chunk_, &SizeBox::bytesChanged, this, &Page::wantedRowsChanged);
  connect(chunk_, &SizeBox::refused, &workbench.messages, &Messages::failed);
  connect(showTime_, &QToolButton::toggled, this, &RemoteGpuPage::refreshSoon);
  connect(&workbench.route, &RouteChoice::changed, this, &RemoteGpuPage::refreshSoon);
  connect(&workbench.route, &RouteChoice::changed, this, [this, threads = 1U]() mutable {
    showCheck(nullptr);
    const unsigned now = this->workbench().route.route().threads;
    if (std::exchange(threads, now) != now) emit wantedRowsChanged();
  });
  connect(check_, &QToolButton::clicked, this, [this](bool on) {
    showCheck(nullptr);
    if (const DatasetPtr dataset = this->workbench().subject(); on && dataset && dataset->isRemote())
      return emit this->workbench().messages.noticed(
          qt("A real link is checked with the bytes, which stay on " + dataset->siteName() +
             ". Run 'packscope-cli send' there."));
    if (on && hasLiveData())
      makeLinkCheckDialog(this, [this](const wire::ClientSettings& settings) {
        checkOnRealLink(settings);
      })->open();
  });
  connect(curves_, &FigureView::clicked, this, &RemoteGpuPage::pick);
  connect(lanes_, &GridView::selectedByUser, this, [this](const QStringList& ids) { pick(ids.value(0)); });
}

std::vector<RowKey> RemoteGpuPage::nearRows() const {
  if (workbench().savedRun() || !workbench().subject()) return {};
  std::vector<RowKey> rows = workbench().loss().addTo(
      planRows({workbench().subject()}, workbench().codecs.specs(), chunk_->bytes()));
  if (found_ && found_->study.dataset == workbench().subject()) {
    for (const Lane* lane : {&found_->best(), found_->runnerUp()}) {
      if (!lane || !lane->row) continue;
      const RowKey key{workbench().subject(), lane->row->spec, chunk_->bytes(), 0, lane->row->bound};
      const bool isAllowed = !key.isLossy() || std::ranges::count(workbench().loss().bounds, key.bound) > 0;
      if (isAllowed && std::ranges::count(rows, key) == 0) rows.push_back(key);
    }
  }
  return rows;
}

std::vector<RowKey> RemoteGpuPage::wantedRows() const {
  std::vector<RowKey> rows = nearRows();
  for (size_t i = 0, near = farEnd_->dataset() ? rows.size() : 0; i < near; ++i)
    rows.push_back(rows[i].with(farEnd_->dataset()));
  std::ranges::move(planScaling(rows, workbench().route.route().threads), std::back_inserter(rows));
  return rows;
}

bool RemoteGpuPage::hasLiveData() {
  const DatasetPtr dataset = workbench().subject();
  if (dataset && dataset->canBeMeasured() && !workbench().codecs.catalog().codecs().empty()) return true;
  emit workbench().messages.noticed("That needs the data itself: tick a dataset, and close any saved run.");
  return false;
}

void RemoteGpuPage::checkOnRealLink(wire::ClientSettings settings) {
  if (!hasLiveData() || !workbench().subject()->hasBytes()) return;
  const Route& route = workbench().route.route();
  settings.hello.threads = route.threads;
  settings.hello.schedule = route.schedule;
  settings.chunkBytes = chunk_->bytes();
  wire::LinkCheck::Request request{workbench().subject(), workbench().codecs.catalog(), {}, settings};
  if (const auto& row = shown_ ? shown_->lane().row : std::nullopt) {
    request.specs = {row->spec.withoutRounding()};
    if (row->isLossy())
      emit workbench().messages.noticed(
          qt("A real link is checked without loss, so with " + request.specs[0].label() + '.'));
  }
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
  const DatasetPtr dataset = workbench().subject();
  if (farEnd_->dataset())
    emit workbench().messages.noticed(
        "The search times the near end alone. Its best are then measured at both ends.");
  workbench().measurer.search({.dataset = dataset,
                               .catalog = workbench().codecs.catalogFor(*dataset),
                               .question = {workbench().route.route()},
                               .bounds = workbench().loss().bounds},
                              [this](const Recommendation& found) { adopt(found); });
}

void RemoteGpuPage::adopt(const Recommendation& found) {
  found_ = found;
  selectedSpec_.clear();
  if (const Lane* codec = found.study.bestCodec()) chunk_->setBytes(codec->chunkBytes);
  emit wantedRowsChanged();
}

TransferAnswer::Question RemoteGpuPage::question() const {
  Route route = workbench().route.route();
  route.farEnd = farEnd_->dataset();
  return {workbench().subject(), chunk_->bytes(), route, workbench().route.links(), selectedSpec_};
}

void RemoteGpuPage::refresh() {
  const TransferAnswer::Question asked = question();
  if (checked_ && checked_->check.request.dataset != asked.dataset) showCheck(nullptr);
  if (!asked.dataset) return presentNothing();
  const bool isLong = asked.dataset->calls.size() > callsWorthAGlimpse;
  if (isLong && shown_ && asksTheSame(shown_->question, asked)) return replayer_.request();
  analyse(
      [asked, run = shownRun(), earlier = glimpse_,
       depth = isLong ? TransferAnswer::Depth::Glimpse : TransferAnswer::Depth::Whole] {
        return std::make_shared<const TransferAnswer>(asked, run.read(), depth, earlier.get());
      },
      [this, isLong](AnswerPtr answer) {
        glimpse_ = isLong ? answer : nullptr;
        present(std::move(answer));
        if (isLong) replayer_.requestAfter(std::chrono::milliseconds(80));  // Once the glimpse is painted.
      });
}

void RemoteGpuPage::replayInFull() {
  if (!workbench().subject()) return;
  replayer_.compute([asked = question(),
                     run = shownRun()] { return std::make_shared<const TransferAnswer>(asked, run.read()); },
                    [this](AnswerPtr answer) {
                      if (asksTheSame(answer->question, question())) present(std::move(answer));
                    },
                    workbench().messages.showFailure());
}

// Only while what is shown is what the search found.
QString RemoteGpuPage::searchNote() const {
  const Study& study = shown_->study();
  const Lane& best = study.best();
  const bool holds = found_ && found_->study.dataset == study.dataset &&
                     describe(found_->study.route) == describe(study.route) &&
                     std::ranges::any_of(found_->study.lanes, [&](const Lane& lane) {
                       return lane.name() == best.name() &&
                              (!lane.row || lane.chunkBytes == best.chunkBytes) &&
                              isTooCloseToCall(lane, found_->best());
                     });
  return holds ? QString(" None of %1 tried is surely better.").arg(found_->findings.screened) : QString();
}

void RemoteGpuPage::present(AnswerPtr answer) {
  const AnswerPtr before = std::exchange(shown_, std::move(answer));  // The charts' tooltips still use it.
  const uint64_t chunkBytes = shown_->study().raw().chunkBytes;
  const StoredRun* saved = workbench().savedRun();
  const bool hasOneSize = saved && !hasSeveralChunkSizes(saved->keys());
  chunk_->setHidden(hasOneSize);
  savedChunk_->setVisible(hasOneSize);
  savedChunk_->setText(qt(chunkText(chunkBytes)));

  Figure curves = shown_->curves(showTime_->isChecked(), currentTheme());
  if (!hasOneSize && chunkBytes != shown_->question.chunkBytes)
    curves.notice += " This run has no such chunk size; shown: " + savedChunk_->text() + '.';
  verdict_->answer(checked_ ? qt(about(*shown_->question.dataset) + verdictOn(checked_->check))
                            : shown_->verdict + searchNote(),
                   !checked_ && shown_->isEarly);
  curves_->setFigure(checked_ ? checked_->figure(currentTheme()) : std::move(curves));
  timeline_->setFigure(shown_->timelineOrWait(currentTheme()));
  lanes_->setGrid(laneGrid({shown_, &shown_->study()}));
  lanes_->setSelected({qt(shown_->lane().name())});
  if (!before || before->study().best().name() != shown_->study().best().name())
    lanes_->scrollToRow(qt(shown_->study().best().name()));
}

void RemoteGpuPage::presentNothing() {
  verdict_->answer("There is nothing to send yet.", true);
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
  return shown_->joined(curves_->withZoom(shown_->curves(showTime_->isChecked(), theme)),
                        timeline_->withZoom(shown_->timelineOrWait(theme)));
}

LazyTable RemoteGpuPage::table() const {
  return [checked = checked_, shown = shown_] {
    if (checked)
      return sendTable(checked->check.trials(), *checked->check.request.dataset,
                       checked->check.request.client);
    return shown ? transferTable(shown->study()) : Table();
  };
}

LazyTable RemoteGpuPage::readableTable() const { return checked_ ? table() : Page::readableTable(); }

QString RemoteGpuPage::command() const {
  const OpenRun* saved = workbench().runs.shown();
  if (!saved) return transferCommandFor(workbench(), nearRows(), farEnd_->dataset());
  if (saved->path.empty() || !shown_) return {};
  return CommandLine("packscope plot")
      .add(saved->path.string())
      .add("-o", "transfer.png")
      .add("--view", "transfer")
      .add("--dataset", shown_->question.dataset->label())
      .add("--chunk", chunkText(shown_->study().raw().chunkBytes))
      .add(workbench().route)
      .addIf(showTime_->isChecked(), "--show-time")
      .text();
}

}  // namespace packscope
