#include "ui/transfer/halo_page.h"

#include "core/codecs/presets.h"
#include "core/tables/transfer_tables.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/charts/figure_view.h"
#include "ui/parts/link_box.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

HaloPage::HaloPage(Workbench& workbench)
    : Page("Multi-GPU halo exchange", workbench),
      side_(makeCombo("Lattice")),
      gpus_(makeCombo("GPUs")),
      network_(makeCombo("InfiniBand")),
      bus_(makeCombo("Halo bus")),
      verdict_(named(makeWrappedLabel({}, "verdict"), "Halo verdict")),
      chart_(named(new FigureView, "Halo chart")) {
  for (const int side : haloSides) side_->addItem(QString::number(side) + "³", side);
  for (const int gpus : std::span(haloGpuCounts).subspan(1)) gpus_->addItem(QString::number(gpus), gpus);
  for (const Link& link : linkPresets()) {
    if (!link.name.starts_with("ib-")) continue;
    network_->addItem(qt(link.title), qt(link.name));
    network_->setItemData(network_->count() - 1, linkTooltip(link), Qt::ToolTipRole);
  }
  for (const Bus& bus : busPresets()) {
    if (bus.hasGpu()) bus_->addItem(qt(bus.name));
  }
  side_->setCurrentText("256³");
  gpus_->setCurrentText("8");
  network_->setCurrentText("InfiniBand EDR");
  auto* controls = new QWidget;
  controls->setLayout(
      makeRow({makeLabel(" Lattice", "muted"), side_, makeLabel(" GPUs", "muted"), gpus_,
               makeLabel(" APEnet+ against", "muted"), network_, makeLabel(" Bus", "muted"), bus_, nullptr}));
  layOutPage(makeColumn({makeCard(controls, 6), verdict_}, nullptr, 8), makeCard(chart_));

  for (QComboBox* box : {side_, gpus_, network_, bus_})
    connect(remembered(box), &QComboBox::currentIndexChanged, this, &HaloPage::refreshSoon);
  connect(chart_, &FigureView::hiddenChanged, this, &HaloPage::refreshSoon);
}

int HaloPage::side() const { return side_->currentData().toInt(); }

int HaloPage::gpus() const { return gpus_->currentData().toInt(); }

std::vector<RowKey> HaloPage::wantedRows() const {
  return halos_ ? planRows(*halos_, wireSpecs(workbench().codecs.catalog()), defaultTransferChunk)
                : std::vector<RowKey>();
}

void HaloPage::runTheLattices() {
  halos_.emplace();
  computeInBackground(
      this,
      [] {
        std::vector<DatasetPtr> halos(haloSides.size());
        std::ranges::transform(haloSides, halos.begin(), haloDataset);
        return halos;
      },
      [this](std::vector<DatasetPtr> halos) {
        halos_ = std::move(halos);
        emit wantedRowsChanged();
      },
      [this](const QString& message) { emit workbench().failed(message); });
}

void HaloPage::refresh() {
  if (!halos_) runTheLattices();
  analyse(
      [route = Route{.bus = busPresets()[bus_->currentIndex()]},
       link = findLink(linkPresets(), network_->currentData().toString().toStdString()), halos = *halos_,
       run = workbench().liveRun(wantedRows())] {
        return std::make_shared<const HaloStudy>(route, link, halos, run.read().rows);
      },
      [this](std::shared_ptr<const HaloStudy> study) {
        study_ = std::move(study);
        verdict_->setText(qt(verdictOn(*study_, side(), gpus())));
        Figure figure = haloFigure(*study_, side(), gpus(), chart_->hidden(), currentTheme());
        figure.notice =
            "Simulated. A spin glass is cut into slabs, which swap boundary planes after each half-sweep. "
            "Direct "
            "is CUDA-aware MPI.";
        chart_->setFigure(std::move(figure));
      });
}

Figure HaloPage::figure(const Theme& theme) const {
  if (!study_) return {theme};
  Figure figure = chart_->withZoom(haloFigure(*study_, side(), gpus(), chart_->hidden(), theme));
  figure.notice = verdict_->text();
  figure.caption += ' ' + qt(captionOf(workbench().liveRun(wantedRows()).read()));
  return figure;
}

LazyTable HaloPage::table() const {
  return [study = study_] { return study ? haloTable(*study) : Table(); };
}

}  // namespace packscope
