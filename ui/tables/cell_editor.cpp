#include "ui/tables/cell_editor.h"

#include <QKeyEvent>
#include <QLineEdit>

#include "ui/support/widgets.h"

namespace packscope {

CellEditor::CellEditor(GridView* grid, Offers offers)
    : QObject(grid), grid_(grid), offers_(std::move(offers)) {
  connect(grid, &GridView::clicked, this, &CellEditor::open);
  grid->installEventFilter(this);
}

void CellEditor::open(const QModelIndex& index) {
  close(true);
  if (!index.isValid()) return;
  id_ = grid_->gridModel().idAt(index.row());
  const std::optional<QStringList> offered = offers_(id_, index.column());
  if (!offered) return;
  index_ = index;
  before_ = index.data().toString();
  box_ = makeCombo("Cell", *offered);
  box_->setEditable(true);
  box_->setFixedWidth(grid_->columnWidth(index.column()));
  box_->setMaxVisibleItems(20);
  box_->setInsertPolicy(QComboBox::NoInsert);
  box_->setCompleter(nullptr);
  box_->setCurrentIndex(box_->findText(before_));
  box_->setEditText(before_);
  box_->lineEdit()->setPlaceholderText("the best");
  box_->lineEdit()->selectAll();
  connect(box_, &QComboBox::activated, this, [this] { close(true); });
  grid_->setIndexWidget(index, box_);
  box_->installEventFilter(this);
  box_->setFocus();
}

void CellEditor::close(bool takesText) {
  QComboBox* box = std::exchange(box_, nullptr);
  if (!box) return;
  const QString text = box->currentText().trimmed();
  if (box->hasFocus()) grid_->setFocus();
  box->hide();
  grid_->setIndexWidget(index_, nullptr);
  if (takesText && index_.isValid() && text != before_) emit edited(id_, index_.column(), text);
}

bool CellEditor::eventFilter(QObject* watched, QEvent* event) {
  if (watched == box_ && event->type() == QEvent::FocusOut) {
    const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
    const bool staysInUse = reason == Qt::PopupFocusReason || reason == Qt::ActiveWindowFocusReason;
    if (!staysInUse && !box_->view()->isVisible()) close(true);
  }
  if (event->type() != QEvent::KeyPress) return false;
  const int key = static_cast<QKeyEvent*>(event)->key();
  const bool isEnter = key == Qt::Key_Return || key == Qt::Key_Enter;
  if (watched == box_ && (isEnter || key == Qt::Key_Escape)) {
    close(isEnter);
    return true;
  }
  if (watched == box_ && (key == Qt::Key_Down || key == Qt::Key_Up)) {
    box_->showPopup();  // They would take the next one unseen.
    return true;
  }
  if (watched != grid_ || (!isEnter && key != Qt::Key_F2)) return false;
  open(grid_->currentIndex());
  return true;
}

}  // namespace packscope
