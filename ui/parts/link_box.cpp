#include "ui/parts/link_box.h"

#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

QString linkTooltip(const Link& link) {
  return detailsTooltip(
      qt(link.title),
      {{"Payload rate", qt(formatBitRate(link.bytesPerSecond))},
       {"Latency, one way", qt(formatDuration(link.latencySeconds))}},
      link.source.empty() ? QString() : qt("Basis: " + link.basis + ". Source: " + link.source + '.'));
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

}  // namespace packscope
