#include "ui/tables/grid_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

#include "ui/support/widgets.h"

namespace packscope {
namespace {

class CellDelegate : public QStyledItemDelegate {
 public:
  CellDelegate(const GridModel& model, QObject* parent) : QStyledItemDelegate(parent), model_(model) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const Theme& theme = currentTheme();
    const GridCell cell = model_.cellAt(index);
    painter->save();
    if (option.state & QStyle::State_Selected)
      painter->fillRect(option.rect, theme.tinted(theme.accent, 0.16));
    if (option.state & QStyle::State_HasFocus)
      painter->fillRect(option.rect, theme.tinted(theme.accent, 0.26));
    QRect box = option.rect.adjusted(7, 0, -7, 0);
    painter->setRenderHint(QPainter::Antialiasing);
    if (cell.marker) {
      paintMarker(*painter, QPointF(box.left() + 7, QRectF(box).center().y()),
                  cell.marker->isLossy() ? 4.6 : 5.2, *cell.marker, theme.surface);
      box.setLeft(box.left() + 21);
    }
    if (cell.bar > 0) {
      constexpr int roomForText = 64;
      painter->setPen(Qt::NoPen);
      painter->setBrush(theme.tinted(cell.barColor, 0.6));
      painter->drawRoundedRect(
          QRectF(box.left(), box.center().y() - 3, std::max(0, box.width() - roomForText) * cell.bar, 8), 2,
          2);
    }
    QFont font = unkerned(option.font);
    font.setWeight(cell.bold ? QFont::DemiBold : QFont::Normal);
    painter->setFont(font);
    painter->setPen(cell.color.isValid() ? cell.color : theme.text);
    painter->drawText(box, index.data(Qt::TextAlignmentRole).toInt() | Qt::TextSingleLine,
                      painter->fontMetrics().elidedText(
                          cell.text, cell.marker ? Qt::ElideMiddle : Qt::ElideRight, box.width()));
    painter->restore();
  }

 private:
  const GridModel& model_;
};

}  // namespace

GridView::GridView(const QString& name) {
  named(this, name);
  setModel(&model_);
  setItemDelegate(new CellDelegate(model_, this));
  setSelectionBehavior(SelectRows);
  setAlternatingRowColors(true);
  setShowGrid(false);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(ScrollPerPixel);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(24);
  horizontalHeader()->setStretchLastSection(true);
  horizontalHeader()->setHighlightSections(false);
  horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  setSortingEnabled(true);
  connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this,
          [this](int section, Qt::SortOrder order) {
            const QList<GridColumn>& columns = model_.grid().columns;
            if (updating_ || section < 0 || section >= columns.size()) return;
            const QString title = columns[section].title;
            sort_ = {title, std::ranges::count(columns.first(section), title, &GridColumn::title), order};
            model_.holdOrder(false);  // The S key sorts with the pointer anywhere.
            scrollToTop();
          });
}

void GridView::sortBy(const QString& title, Qt::SortOrder order) {
  sort_ = {title, 0, order};
  applySort();
}

void GridView::applySort() {
  const QList<GridColumn>& columns = model_.grid().columns;
  qsizetype twins = sort_.twins;
  const auto column = std::ranges::find_if(
      columns, [&](const GridColumn& other) { return other.title == sort_.title && twins-- == 0; });
  sortByColumn(column == columns.end() ? -1 : static_cast<int>(column - columns.begin()), sort_.order);
}

void GridView::setGrid(Grid grid) {
  const QScopedValueRollback guard(updating_, true);
  const bool sameColumns = grid.columns == model_.grid().columns;
  const bool sameRows = sameColumns && grid.ids == model_.grid().ids;
  model_.setGrid(std::move(grid));
  if (!sameColumns) {
    fitColumns();
    applySort();
  }
  if (!sameRows) applySelection();
}

// Spare width is shared out, so that a wide window does not leave it all to the last column.
void GridView::fitColumns() {
  const QList<GridColumn>& columns = model_.grid().columns;
  int wanted = 0;
  for (const GridColumn& column : columns) wanted += column.width;
  for (auto i = static_cast<int>(columns.size()); i-- > 0;) {
    const bool givesWay = columns[i].isSpare && wanted > viewport()->width();
    setColumnHidden(i, givesWay);
    if (givesWay) wanted -= columns[i].width;
  }
  const double stretch = std::clamp(viewport()->width() / std::max(wanted + 1.0, 1.0), 1.0, 1.3);
  for (int i = 0; i < columns.size(); ++i) setColumnWidth(i, static_cast<int>(columns[i].width * stretch));
}

void GridView::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::Copy)) return copySelection();
  if (event->key() != Qt::Key_S || event->modifiers() != Qt::NoModifier || !currentIndex().isValid())
    return QTableView::keyPressEvent(event);
  const QHeaderView& header = *horizontalHeader();
  const bool turns = header.sortIndicatorSection() == currentIndex().column() &&
                     header.sortIndicatorOrder() == Qt::AscendingOrder;
  sortByColumn(currentIndex().column(), turns ? Qt::DescendingOrder : Qt::AscendingOrder);
}

Table GridView::tableOf(const std::function<bool(int row)>& wanted) const {
  const QList<GridColumn>& columns = model_.grid().columns;
  Table table;
  for (const GridColumn& column : columns) table.columns.push_back(column.title.toStdString());
  for (int row = 0; row < model_.rowCount(); ++row) {
    if (!wanted(row)) continue;
    auto& cells = table.rows.emplace_back();
    for (int column = 0; column < columns.size(); ++column) {
      const std::string text = model_.cellAt(model_.index(row, column)).text.toStdString();
      cells.push_back(columns[column].numeric ? Cell::number(text) : Cell(text));
    }
  }
  return table;
}

Table GridView::shownTable() const {
  return tableOf([](int /*row*/) { return true; });
}

void GridView::copySelection() const {
  const Table table = tableOf([this](int row) { return selectionModel()->isRowSelected(row); });
  if (!table.rows.empty()) QGuiApplication::clipboard()->setText(QString::fromStdString(toAligned(table)));
}

void GridView::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  fitColumns();
}

void GridView::setSelected(const QStringList& ids) {
  if (selected_ == ids) return;
  selected_ = ids;
  applySelection();
  // The arrows go on from there, but the table moves only for the user.
  setAutoScroll(false);
  if (!ids.isEmpty()) selectionModel()->setCurrentIndex(indexOf(ids.back()), QItemSelectionModel::NoUpdate);
  setAutoScroll(true);
}

QModelIndex GridView::indexOf(const QString& id) const {
  const auto row = static_cast<int>(model_.order().indexOf(model_.grid().ids.indexOf(id)));
  return model_.index(row, std::max(currentIndex().column(), 0));
}

void GridView::scrollToRow(const QString& id) { scrollTo(indexOf(id)); }

// A row must not move away from under a click.
bool GridView::viewportEvent(QEvent* event) {
  if (event->type() == QEvent::Enter) model_.holdOrder(true);
  if (event->type() == QEvent::Leave || event->type() == QEvent::Hide) model_.holdOrder(false);
  return QTableView::viewportEvent(event);
}

void GridView::applySelection() {
  const QScopedValueRollback guard(updating_, true);
  const QSet<QString> wanted(selected_.begin(), selected_.end());
  QItemSelection selection;
  for (int row = 0; row < model_.rowCount(); ++row) {
    if (wanted.contains(model_.idAt(row)))
      selection.select(model_.index(row, 0), model_.index(row, model_.columnCount() - 1));
  }
  selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

void GridView::selectionChanged(const QItemSelection& added, const QItemSelection& removed) {
  QTableView::selectionChanged(added, removed);
  if (updating_) return;
  QStringList now;
  for (const QModelIndex& row : selectionModel()->selectedRows()) now << model_.idAt(row.row());
  const QSet<QString> still(now.begin(), now.end());
  selected_.removeIf([&](const QString& id) { return !still.contains(id); });
  selected_ << now;
  selected_.removeDuplicates();
  emit selectedByUser(selected_);
}

}  // namespace packscope
