#pragma once

#include <QWidget>

#include "ui/models/dataset_list.h"

class QComboBox;
class QLabel;
class QToolButton;

namespace packscope {

// Contents or bytes, and how to cut them. Each shows only where the input leaves a choice.
class ReadingControls : public QWidget {
 public:
  explicit ReadingControls(DatasetList& datasets);

  void showFor(const QModelIndex& index);

 private:
  void takeCutting();

  DatasetList& datasets_;
  QToolButton* contents_;
  QToolButton* bytes_;
  QLabel* label_;  // Where there is room.
  QComboBox* cutting_;
  Input source_;
  std::weak_ptr<const Contents> listedFor_;
};

}  // namespace packscope
