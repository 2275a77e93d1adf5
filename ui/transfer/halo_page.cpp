#include "ui/transfer/halo_page.h"

#include "core/codecs/presets.h"
#include "ui/charts/figure_view.h"
#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/transfer/link_box.h"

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
  for (const Bus& bus : busPresets()) bus_->addItem(qt(bus.name));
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

std::vector<Row> HaloPage::wantedRows() const {
  return halos_ ? planRows(*halos_, wireSpecs(workbench().codecs.catalog()), defaultTransferChunk)
                : std::vector<Row>();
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

HaloStudy HaloPage::study() const {
  return {{.bus = busPresets()[bus_->currentIndex()]},
          findLink(linkPresets(), network_->currentData().toString().toStdString()),
          halos_.value_or(std::vector<DatasetPtr>()),
          workbench().measurer.lookUp(wantedRows())};
}

void HaloPage::refresh() {
  if (!halos_) runTheLattices();
  const HaloStudy halo = study();
  verdict_->setText(halo.verdict(side(), gpus()));
  Figure figure = halo.figure(side(), gpus(), chart_->hidden(), currentTheme());
  figure.notice =
      "Simulated. A spin glass is cut into slabs, which swap boundary planes after each half-sweep. Direct "
      "is CUDA-aware MPI.";
  chart_->setFigure(std::move(figure));
}

Figure HaloPage::figure(const Theme& theme) const {
  const HaloStudy halo = study();
  Figure figure = chart_->withZoom(halo.figure(side(), gpus(), chart_->hidden(), theme));
  figure.notice = halo.verdict(side(), gpus());
  figure.caption += ' ' + qt(captionOf({workbench().measurer.lookUp(wantedRows())}));
  return figure;
}

LazyTable HaloPage::table() const {
  return [halo = study()] { return halo.table(); };
}

}  // namespace packscope
