#pragma once

#include <QTableView>

#include "core/base/table.h"
#include "ui/tables/grid_model.h"

namespace packscope {

// Shows a Grid, with a selection by id that a chart can share.
class GridView : public QTableView {
  Q_OBJECT

 public:
  explicit GridView(const QString& name);

  void setGrid(Grid grid);
  // It holds whenever a grid has a column of that title, until the user sorts by another.
  void sortBy(const QString& title, Qt::SortOrder order);
  GridModel& gridModel() { return model_; }
  // As it is rounded and sorted.
  Table shownTable() const;

  // In the order in which they were selected.
  const QStringList& selected() const { return selected_; }
  void setSelected(const QStringList& ids);
  void scrollToRow(const QString& id);

 signals:
  void selectedByUser(const QStringList& ids);

 protected:
  void selectionChanged(const QItemSelection& added, const QItemSelection& removed) override;
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  bool viewportEvent(QEvent* event) override;

 private:
  QModelIndex indexOf(const QString& id) const;
  void applySelection();
  void fitColumns();
  void applySort();
  Table tableOf(const std::function<bool(int row)>& wanted) const;
  void copySelection() const;

  GridModel model_;
  QStringList selected_;
  // Titles repeat, so a column is known by its own and by how many twins come before it.
  struct Sort {
    QString title{};
    qsizetype twins = 0;
    Qt::SortOrder order = Qt::AscendingOrder;
  } sort_;
  bool updating_ = false;
};

}  // namespace packscope
