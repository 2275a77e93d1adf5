#include "ui/tables/grid_model.h"

#include <numeric>

namespace packscope {
namespace {

int alignmentOf(const GridColumn& column) {
  return static_cast<int>((column.numeric ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

}  // namespace

void GridModel::setGrid(Grid grid) {
  if (grid.ids == grid_.ids && grid.columns == grid_.columns) {
    grid_ = std::move(grid);
    if (!holdsOrder_) reorder();
    if (rowCount() > 0) emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    return;
  }
  beginResetModel();
  const QList<int> kept = holdsOrder_ ? orderKeptFor(grid) : QList<int>();
  grid_ = std::move(grid);
  order_ = kept.isEmpty() ? sortedOrder() : kept;
  endResetModel();
}

void GridModel::holdOrder(bool holds) {
  if (std::exchange(holdsOrder_, holds) && !holds) reorder();
}

// Empty if no row stays.
QList<int> GridModel::orderKeptFor(const Grid& next) const {
  QHash<QString, int> places;
  for (int row = 0; row < rowCount(); ++row) places.insert(idAt(row), row);
  if (std::ranges::none_of(next.ids, [&](const QString& id) { return places.contains(id); })) return {};
  QList<int> placeOf;
  for (const QString& id : next.ids) placeOf << places.value(id, rowCount());
  QList<int> order(next.ids.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int row) { return placeOf[row]; });
  return order;
}

QList<int> GridModel::sortedOrder() const {
  QList<int> order(grid_.ids.size());
  std::iota(order.begin(), order.end(), 0);
  if (sortColumn_ < 0 || sortColumn_ >= columnCount()) return order;
  const bool numeric = grid_.columns[sortColumn_].numeric;
  QList<GridCell> cells;
  for (const int row : std::as_const(order)) cells << grid_.cell(row, sortColumn_);
  std::ranges::stable_sort(order, [&](int first, int second) {
    if (numeric && (!cells[first].sortValue || !cells[second].sortValue))
      return cells[first].sortValue && !cells[second].sortValue;
    const GridCell& a = cells[sortOrder_ == Qt::AscendingOrder ? first : second];
    const GridCell& b = cells[sortOrder_ == Qt::AscendingOrder ? second : first];
    return numeric ? a.sortValue < b.sortValue : a.text.compare(b.text, Qt::CaseInsensitive) < 0;
  });
  return order;
}

void GridModel::reorder() {
  QList<int> order = sortedOrder();
  if (order == order_) return;
  emit layoutAboutToBeChanged();
  QList<int> newRows(order.size());
  for (int row = 0; row < order.size(); ++row) newRows[order[row]] = row;
  const QModelIndexList before = persistentIndexList();
  QModelIndexList after;
  for (const QModelIndex& old : before) after << index(newRows[order_[old.row()]], old.column());
  changePersistentIndexList(before, after);
  order_ = std::move(order);
  emit layoutChanged();
}

void GridModel::sort(int column, Qt::SortOrder order) {
  sortColumn_ = column;
  sortOrder_ = order;
  if (!holdsOrder_) reorder();
}

int GridModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(order_.size());
}

int GridModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(grid_.columns.size());
}

QVariant GridModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  switch (role) {
    case Qt::DisplayRole: return cellAt(index).text;
    case Qt::TextAlignmentRole: return alignmentOf(grid_.columns[index.column()]);
    case Qt::ToolTipRole: return grid_.tooltip ? QVariant(grid_.tooltip(order_[index.row()])) : QVariant();
    default: return {};
  }
}

QVariant GridModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation == Qt::Vertical || section < 0 || section >= columnCount()) return {};
  switch (role) {
    case Qt::DisplayRole: return grid_.columns[section].title;
    case Qt::ToolTipRole: return grid_.columns[section].tooltip;
    case Qt::TextAlignmentRole: return alignmentOf(grid_.columns[section]);
    default: return {};
  }
}

}  // namespace packscope
