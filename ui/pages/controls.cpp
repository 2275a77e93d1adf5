#include "ui/pages/controls.h"

#include "ui/support/text.h"
#include "ui/support/widgets.h"
#include "ui/views/lane_plot.h"

namespace packscope {

QComboBox* makeMetricBox(const QString& name, const QList<Metric>& offered) {
  QComboBox* box = remembered(makeCombo(name));
  for (const MetricInfo& info : metrics()) {
    if (offered.isEmpty() || offered.contains(info.metric))
      box->addItem(qt(info.title), static_cast<int>(info.metric));
  }
  return box;
}

QComboBox* makeDatasetBox(Workbench& workbench) {
  auto* box = named(new QComboBox, "Dataset shown");
  box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  box->setMaximumWidth(170);
  box->hide();
  QObject::connect(&workbench, &Workbench::selectionChanged, box, [box, &workbench] {
    box->clear();
    const DatasetPtr subject = workbench.subject();
    for (const DatasetPtr& dataset : workbench.shownDatasets()) {
      box->addItem(qt(dataset->title));
      if (dataset == subject) box->setCurrentIndex(box->count() - 1);
    }
    box->setVisible(box->count() > 1);
  });
  QObject::connect(box, &QComboBox::activated, &workbench,
                   [&workbench](int index) { workbench.setSubject(workbench.shownDatasets().at(index)); });
  return box;
}

QComboBox* makeLinkBox(RouteChoice& choice) {
  QComboBox* box = makeCombo("Link");
  box->setPlaceholderText("Custom");
  box->setMaximumWidth(220);
  const auto showChosen = [box, &choice] {
    box->setCurrentIndex(box->findData(qt(choice.route().link.name)));
    box->setToolTip(linkTooltip(choice.route().link));
  };
  const auto list = [box, &choice, showChosen] {
    box->clear();
    for (const Link& link : choice.links()) {
      box->addItem(qt(link.title), qt(link.name));
      box->setItemData(box->count() - 1, linkTooltip(link), Qt::ToolTipRole);
    }
    showChosen();
  };
  list();
  QObject::connect(&choice, &RouteChoice::linksChanged, box, list);
  QObject::connect(&choice, &RouteChoice::changed, box, showChosen);
  QObject::connect(box, &QComboBox::activated, &choice,
                   [&choice](int index) { choice.setLink(choice.links().at(index)); });
  return box;
}

QWidget* makeChunkAndLinkRow(Workbench& workbench) {
  auto* chunk = new SizeBox("Chunk size", workbench.chunkBytes());
  chunk->setMinimumWidth(84);
  QObject::connect(chunk, &SizeBox::bytesChanged, &workbench, &Workbench::setChunkBytes);
  QObject::connect(chunk, &SizeBox::refused, &workbench.messages, &Messages::failed);
  QObject::connect(&workbench, &Workbench::selectionChanged, chunk, [chunk, &workbench] {
    if (chunk->bytes() != workbench.chunkBytes()) chunk->setBytes(workbench.chunkBytes());
    chunk->setEnabled(!workbench.savedRun());
  });
  auto* row = new QWidget;
  auto* grid = new QGridLayout(row);
  grid->setContentsMargins({});
  grid->setVerticalSpacing(1);
  grid->addWidget(makeLabel("CHUNK", "heading"), 0, 0);
  grid->addWidget(chunk, 1, 0);
  grid->addWidget(makeLabel("LINK", "heading"), 0, 1);
  grid->addWidget(makeLinkBox(workbench.route), 1, 1);
  return row;
}

}  // namespace packscope
