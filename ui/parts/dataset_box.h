#pragma once

#include <QComboBox>

#include "ui/models/workbench.h"

namespace packscope {

// For pages that show one dataset: picks the workbench's subject, and shows only if there is a choice.
class DatasetBox : public QComboBox {
 public:
  explicit DatasetBox(Workbench& workbench);
};

}  // namespace packscope
