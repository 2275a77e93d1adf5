#include "ui/parts/dataset_box.h"

#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

DatasetBox::DatasetBox(Workbench& workbench) : workbench_(workbench) {
  named(this, "Dataset shown");
  setSizeAdjustPolicy(AdjustToContents);
  setMaximumWidth(170);
  hide();
  connect(&workbench, &Workbench::selectionChanged, this, &DatasetBox::list);
  connect(this, &QComboBox::activated, this, &DatasetBox::chosen);
}

DatasetPtr DatasetBox::dataset() const { return currentIndex() < 0 ? nullptr : datasets_.at(currentIndex()); }

void DatasetBox::list() {
  const DatasetPtr before = dataset();
  datasets_ =
      workbench_.savedRun() ? datasetsOf(workbench_.savedRun()->keys()) : workbench_.datasets.ticked();
  clear();
  for (const DatasetPtr& dataset : datasets_) {
    addItem(qt(dataset->title));
    if (before && dataset->name == before->name) setCurrentIndex(count() - 1);
  }
  setVisible(count() > 1);
}

}  // namespace packscope
