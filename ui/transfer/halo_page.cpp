#include "ui/transfer/halo_page.h"

#include <QSpinBox>

#include "core/tables/transfer_tables.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/charts/figure_view.h"
#include "ui/parts/link_box.h"
#include "ui/support/text.h"
#include "ui/tables/grid_view.h"

namespace packscope {

HaloPage::HaloPage(Workbench& workbench)
    : Page("Multi-GPU halo exchange", workbench),
      side_(makeCombo("Lattice")),
      gpus_(makeCombo("GPUs")),
      network_(makeCombo("InfiniBand")),
      bus_(makeCombo("Halo bus")),
      threads_(named(new QSpinBox, "Halo threads")),
      byLattice_(remembered(makeToggle("By lattice", "Draw it against the lattice's size"))),
      spinGlass_(
          remembered(makeToggle("Spin glass planes", "A real spin glass's, in place of the ticked dataset"))),
      datasets_(new DatasetBox(workbench)),
      verdict_(named(new VerdictLabel, "Halo verdict")),
      chart_(named(new FigureView, "Halo chart")),
      grid_(mainGrid(new GridView("Halo ways"))) {
  for (const int side : haloSides) side_->addItem(QString::number(side) + "³", side);
  for (const int gpus : std::span(haloGpuCounts).subspan(1)) gpus_->addItem(QString::number(gpus), gpus);
  for (const Link& link : linkPresets()) {
    if (!link.name.starts_with("ib-") && !link.name.ends_with("gbe")) continue;
    network_->addItem(qt(link.title), qt(link.name));
    network_->setItemData(network_->count() - 1, linkTooltip(link), Qt::ToolTipRole);
  }
  for (const Bus& bus : busPresets()) {
    if (bus.hasGpu()) bus_->addItem(qt(bus.name));
  }
  side_->setCurrentText("256³");
  gpus_->setCurrentText("8");
  network_->setCurrentText("InfiniBand EDR");
  threads_->setRange(1, mostThreads);
  threads_->setToolTip("For the codec, beside each GPU");
  grid_->sortBy("Efficiency", Qt::DescendingOrder);

  const auto caption = [](const char* text) { return makeLabel(text, "muted"); };
  auto* controls = new QWidget;
  auto* rows = new QVBoxLayout(controls);
  rows->setContentsMargins({});
  rows->addLayout(makeRow({caption(" Lattice"), side_, caption(" GPUs"), gpus_, caption(" Network"), network_,
                           caption(" Bus"), bus_, caption(" Threads"), remembered(threads_), nullptr}));
  rows->addLayout(makeRow({byLattice_, spinGlass_, datasets_, nullptr}));
  layOutPage(makeColumn({makeCard(controls, 6), verdict_}, nullptr, 8), makeCard(chart_), makeCard(grid_),
             0.68);

  for (QComboBox* box : {side_, gpus_, network_, bus_})
    connect(remembered(box), &QComboBox::currentIndexChanged, this, &HaloPage::refreshSoon);
  connect(threads_, &QSpinBox::valueChanged, this, &HaloPage::refreshSoon);
  connect(byLattice_, &QToolButton::toggled, this, &HaloPage::refreshSoon);
  connect(spinGlass_, &QToolButton::toggled, this, &Page::wantedRowsChanged);
  shareSelection(chart_, grid_);
}

DatasetPtr HaloPage::planes() const {
  return spinGlass_->isChecked() && !workbench().savedRun() ? spinPlanes_.value_or(nullptr)
                                                            : workbench().subject();
}

std::vector<RowKey> HaloPage::wantedRows() const {
  if (!planes() || workbench().savedRun()) return {};
  return planRows({planes()}, workbench().codecs.specs(), defaultTransferChunk);
}

void HaloPage::runTheSpinGlass() {
  spinPlanes_.emplace();
  computeInBackground(
      this, [] { return haloDataset(256); },
      [this](DatasetPtr planes) {
        spinPlanes_ = std::move(planes);
        emit wantedRowsChanged();
      },
      workbench().messages.showFailure());
}

void HaloPage::refresh() {
  spinGlass_->setEnabled(!workbench().savedRun());
  if (spinGlass_->isChecked() && !spinPlanes_) runTheSpinGlass();
  if (!planes()) return present({});
  const Route route{.link = findLink(linkPresets(), network_->currentData().toString().toStdString()),
                    .bus = busPresets()[bus_->currentIndex()],
                    .threads = static_cast<unsigned>(threads_->value())};
  analyse(
      [route, data = planes(), stored = shownRun(),
       place = HaloView{nullptr, side_->currentData().toInt(), gpus_->currentData().toInt(),
                        byLattice_->isChecked()}] {
        Run run = stored.read();
        std::erase_if(run.rows, [&](const Row& row) { return row.dataset != data; });
        HaloView view = place;
        view.study = std::make_shared<const HaloStudy>(route, run.rows, view.side);
        const bool isEarly = std::ranges::count(run.rows, Status::Pending, &Row::status) > 0 ||
                             (view.study->codec && view.study->codec->status != Status::Ok);
        return Shown{
            view, qt(about(*data, isEarly) + verdictOn(*view.study, view.side, view.gpus)), isEarly,
            qt(noticeOn(run)),
            qt("Simulated with the H100's kernel times on " + describe(route) + ". " + captionOf(run))};
      },
      [this](Shown shown) { present(std::move(shown)); });
}

void HaloPage::present(std::optional<Shown> shown) {
  shown_ = std::move(shown);
  verdict_->answer(shown_ ? shown_->verdict : "There are no planes to send yet.", !shown_ || shown_->isEarly);
  Figure figure = shown_ ? haloFigure(shown_->view, currentTheme()) : emptyFigure(whyEmpty());
  if (shown_) {
    figure.notice =
        "Simulated: slabs of a lattice swap boundary planes, which compress as this data does. Direct is "
        "CUDA-aware MPI. " +
        shown_->notice;
  }
  chart_->setFigure(std::move(figure));
  grid_->setGrid(shown_ ? haloGrid(shown_->view) : Grid());
}

Figure HaloPage::figure(const Theme& theme) const {
  if (!shown_) return {theme};
  Figure figure = chart_->withZoom(haloFigure(shown_->view, theme));
  figure.notice = shown_->notice;
  figure.caption = shown_->verdict + ' ' + shown_->caption;
  return figure;
}

LazyTable HaloPage::table() const {
  return [study = shown_ ? shown_->view.study : nullptr] { return study ? haloTable(*study) : Table(); };
}

}  // namespace packscope
