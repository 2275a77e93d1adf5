#pragma once

#include <QWidget>

#include "ui/models/workbench.h"

class QComboBox;
class QToolButton;

namespace packscope {

// Contents or bytes, where the input leaves that choice, and what is compressed on its own: an input's lines
// or chunks of a shape, or chunks of a size, which holds for all inputs.
class ReadingControls : public QWidget {
 public:
  explicit ReadingControls(Workbench& workbench);

  void showFor(const QModelIndex& index);

 private:
  void takeCutting();

  Workbench& workbench_;
  DatasetList& datasets_;
  QToolButton* contents_;
  QToolButton* bytes_;
  QComboBox* cutting_;
  std::optional<Input> source_;  // None for a trace.
  QString shown_;
  std::weak_ptr<const Contents> listedFor_;
};

}  // namespace packscope
