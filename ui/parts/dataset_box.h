#pragma once

#include <QComboBox>

#include "ui/models/workbench.h"

namespace packscope {

// For pages that show one dataset: picks among the ticked ones, and shows only if there are several.
class DatasetBox : public QComboBox {
  Q_OBJECT

 public:
  explicit DatasetBox(Workbench& workbench);

  // Null if none is ticked.
  DatasetPtr dataset() const;

 signals:
  void chosen();

 private:
  void list();

  Workbench& workbench_;
  std::vector<DatasetPtr> datasets_;
};

}  // namespace packscope
