#include "ui/parts/dataset_box.h"

#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

DatasetBox::DatasetBox(Workbench& workbench) {
  named(this, "Dataset shown");
  setSizeAdjustPolicy(AdjustToContents);
  setMaximumWidth(170);
  hide();
  connect(&workbench, &Workbench::selectionChanged, this, [this, &workbench] {
    clear();
    const DatasetPtr subject = workbench.subject();
    for (const DatasetPtr& dataset : workbench.shownDatasets()) {
      addItem(qt(dataset->title));
      if (dataset == subject) setCurrentIndex(count() - 1);
    }
    setVisible(count() > 1);
  });
  connect(this, &QComboBox::activated, &workbench,
          [&workbench](int index) { workbench.setSubject(workbench.shownDatasets().at(index)); });
}

}  // namespace packscope
