#include "ui/pages/controls.h"

#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

QComboBox* makeMetricBox(const QString& name, const QList<Metric>& offered) {
  QComboBox* box = remembered(makeCombo(name));
  for (const MetricInfo& info : metrics()) {
    if (offered.isEmpty() || offered.contains(info.metric))
      box->addItem(qt(info.title), static_cast<int>(info.metric));
  }
  return box;
}

QWidget* makeDatasetRow(Workbench& workbench) {
  QComboBox* box = makeCombo("Dataset shown");
  box->setMaximumWidth(480);
  box->setToolTip("Which of the ticked datasets this view is about");
  QObject::connect(&workbench, &Workbench::selectionChanged, box, [box, &workbench] {
    box->clear();
    const DatasetPtr subject = workbench.subject();
    for (const DatasetPtr& dataset : workbench.shownDatasets()) {
      box->addItem(qt(dataset->title));
      if (dataset == subject) box->setCurrentIndex(box->count() - 1);
    }
  });
  QObject::connect(box, &QComboBox::activated, &workbench,
                   [&workbench](int index) { workbench.setSubject(workbench.shownDatasets().at(index)); });
  return makeRowWidget({captionFor("Data", box), box, nullptr});
}

}  // namespace packscope
