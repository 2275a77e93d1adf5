#pragma once

#include <QScrollArea>

#include "ui/models/workbench.h"

namespace packscope {

// The findings on the workbench's subject, the largest saving first. They are looked for while it is shown.
class FindingList : public QScrollArea {
  Q_OBJECT

 public:
  explicit FindingList(Workbench& workbench);

  // One sentence, or nothing while there is no dataset or no findings can be had.
  QString headline() const;
  // While they rest on a first sample, or are yet to come.
  bool isEarly() const;

 signals:
  void changed();
  // Among the items of the dataset's contents. None if the user has let go of the finding.
  void itemsChosen(const std::vector<size_t>& items);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  QSize sizeHint() const override { return {780, 150}; }

 private:
  void follow();
  void fill();
  QString note() const;
  QWidget* makeFindingRow(const FindingGroup& group);
  void choose(QWidget* row, const std::vector<size_t>& items);

  Workbench& workbench_;
  DatasetFindings& findings_;
  QString chosen_;  // The claim of its row.
};

}  // namespace packscope
