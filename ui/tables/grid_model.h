#pragma once

#include <QAbstractTableModel>
#include <functional>
#include <memory>
#include <optional>

#include "ui/style/marker.h"

namespace packscope {

struct GridColumn {
  QString title;
  int width = 80;
  bool numeric = true;
  QString tooltip{};
  bool isSpare = false;  // It gives way where there is no room, since the inspector has it too.

  bool operator==(const GridColumn&) const = default;
};

struct GridCell {
  QString text{};
  std::optional<double> sortValue{};  // In a numeric column, cells without one go last either way.
  std::optional<Marker> marker{};
  QColor color{};
  bool bold = false;
  double bar = 0;  // From 0 to 1.
  QColor barColor{};
};

// Rows are known by id, and cells are made only when they are shown or sorted.
struct Grid {
  QList<GridColumn> columns{};
  QStringList ids{};
  std::function<GridCell(int row, int column)> cell{};
  std::function<QString(int row)> tooltip{};

  QString tooltipOf(const QString& id) const {
    const auto row = static_cast<int>(ids.indexOf(id));
    return row < 0 ? QString() : tooltip(row);
  }
};

// A header beside the way to its cells, so that the two cannot fall out of step.
template <class Item>
struct ColumnOf {
  GridColumn header;
  std::function<GridCell(const Item&)> cell;
};

template <class Item>
Grid gridOf(const std::shared_ptr<const std::vector<Item>>& items, const std::vector<ColumnOf<Item>>& columns,
            auto idOf, auto tooltipOf) {
  Grid grid{.cell = [items, columns](int row, int column) { return columns[column].cell((*items)[row]); },
            .tooltip = [items, tooltipOf](int row) { return tooltipOf((*items)[row]); }};
  for (const ColumnOf<Item>& column : columns) grid.columns << column.header;
  for (const Item& item : *items) grid.ids << std::invoke(idOf, item);
  return grid;
}

// A sortable table whose contents can be replaced many times a second without losing the user's place.
class GridModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  using QAbstractTableModel::QAbstractTableModel;

  void setGrid(Grid grid);
  // Meanwhile new figures move no row, and new rows come last.
  void holdOrder(bool holds);
  const Grid& grid() const { return grid_; }
  const QList<int>& order() const { return order_; }
  QString idAt(int row) const { return grid_.ids[order_[row]]; }
  GridCell cellAt(const QModelIndex& index) const { return grid_.cell(order_[index.row()], index.column()); }

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 private:
  QList<int> sortedOrder() const;
  QList<int> orderKeptFor(const Grid& next) const;
  void reorder();

  Grid grid_;
  QList<int> order_;
  bool holdsOrder_ = false;
  int sortColumn_ = -1;
  Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

}  // namespace packscope
