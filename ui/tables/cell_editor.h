#pragma once

#include <QPointer>

#include "ui/tables/grid_view.h"

class QComboBox;

namespace packscope {

// Lets the user change cells of a grid: a click, Enter or F2 puts a box over one, in which to choose or type.
class CellEditor : public QObject {
  Q_OBJECT

 public:
  // Nothing for a cell that cannot be changed.
  using Offers = std::function<std::optional<QStringList>(const QString& id, int column)>;

  CellEditor(GridView* grid, Offers offers);

 signals:
  void edited(const QString& id, int column, const QString& text);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void open(const QModelIndex& index);
  void close(bool takesText);

  GridView* grid_;
  Offers offers_;
  QPointer<QComboBox> box_;
  QPersistentModelIndex index_;
  QString id_;
  QString before_;
};

}  // namespace packscope
