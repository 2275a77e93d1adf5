#include "ui/window/figure_preview.h"

#include <QApplication>
#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

#include "ui/charts/plot_geometry.h"
#include "ui/support/widgets.h"

namespace packscope {
namespace {

// Dragging from a marker brings its label, also one that had no room.
bool canMove(const FigurePart& part) {
  return part.kind == FigurePart::Label || (part.kind == FigurePart::Marker && !part.text.isEmpty());
}

bool isSamePart(const FigurePart& a, const FigurePart& b) {
  return a.kind == b.kind && a.panel == b.panel && a.owner == b.owner && a.text == b.text;
}

}  // namespace

FigurePreview::FigurePreview() : field_(named(new QLineEdit(this), "New name")) {
  setTextFormat(Qt::PlainText);
  setAlignment(Qt::AlignCenter);
  setWordWrap(true);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAccessibleDescription(
      "The arrows go from part to part, Space renames or hides one, and Shift with an arrow moves a label.");
  field_->hide();
  field_->installEventFilter(this);
}

void FigurePreview::setFigure(const QImage& image, QList<FigurePart> parts, double scale) {
  setPixmap(QPixmap::fromImage(image));
  parts_ = std::move(parts);
  scale_ = scale;
  if (!current_) return;
  const auto same = std::ranges::find_if(parts_, std::bind_front(isSamePart, *current_));
  current_ = same == parts_.end() ? std::nullopt : std::optional(*same);
}

QRectF FigurePreview::boxOf(const FigurePart& part) const {
  const QSizeF spare = (QSizeF(size()) - pixmap().deviceIndependentSize()) / 2;
  return {part.box.topLeft() * scale_ + QPointF(spare.width(), spare.height()), part.box.size() * scale_};
}

void FigurePreview::paintEvent(QPaintEvent* event) {
  QLabel::paintEvent(event);
  if (!current_) return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const QRectF box = boxOf(*current_).adjusted(-2, -2, 2, 2);
  if (dragged_) {
    const double ratio = pixmap().devicePixelRatio();
    const QRectF source = box.translated(-boxOf({FigurePart::Title, {}}).topLeft());
    painter.setOpacity(0.85);
    painter.drawPixmap(box.translated(*dragged_), pixmap(),
                       {source.topLeft() * ratio, source.size() * ratio});
  }
  painter.setPen(QPen(Theme::light().accent, 1.5));
  painter.drawRoundedRect(box.translated(dragged_.value_or(QPointF())), 3, 3);
}

void FigurePreview::pointAt(QPointF position) {
  const auto found = std::find_if(parts_.crbegin(), parts_.crend(), [&](const FigurePart& part) {
    if (part.path.isEmpty()) return boxOf(part).adjusted(-1, -1, 1, 1).contains(position);
    QPainterPath path;
    path.addPolygon(part.path);
    QPainterPathStroker stroker;
    stroker.setWidth(8 / scale_);
    return stroker.createStroke(path).contains(part.box.center() +
                                               (position - boxOf(part).center()) / scale_);
  });
  current_ = found == parts_.crend() ? std::nullopt : std::optional(*found);
  setCursor(!current_ ? Qt::ArrowCursor : canMove(*current_) ? Qt::OpenHandCursor : Qt::PointingHandCursor);
  update();
}

void FigurePreview::mousePressEvent(QMouseEvent* event) {
  pointAt(event->position());
  pressed_ = event->position();
}

void FigurePreview::mouseMoveEvent(QMouseEvent* event) {
  if (!pressed_) return pointAt(event->position());
  const QPointF way = event->position() - *pressed_;
  if (current_ && canMove(*current_) &&
      (dragged_ || way.manhattanLength() >= QApplication::startDragDistance() / 2.0))
    dragged_ = way;
  update();
}

void FigurePreview::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<QPointF> way = std::exchange(dragged_, {});
  if (!std::exchange(pressed_, {}) || !current_) return;
  if (way) return moveCurrent(*way);
  emit chosen(FigurePart(*current_), event->globalPosition().toPoint());
}

void FigurePreview::leaveEvent(QEvent* /*event*/) {
  if (!QApplication::activePopupWidget()) current_.reset();
  update();
}

void FigurePreview::moveCurrent(QPointF pixels) {
  if (!current_ || !canMove(*current_)) return;
  current_->box.translate(pixels / scale_);
  update();
  const QPointF offset = (current_->box.center() - current_->anchor) / usualTextPixels;
  const auto rounded = [](double heights) { return std::round(heights * 10) / 10 + 0.0; };
  emit moved(FigurePart(*current_), {rounded(offset.x()), rounded(-offset.y())});
}

void FigurePreview::step(int by) {
  if (parts_.isEmpty()) return;
  const qsizetype now =
      current_ ? std::ranges::find_if(parts_, std::bind_front(isSamePart, *current_)) - parts_.begin()
      : by > 0 ? -1
               : 0;
  current_ = parts_[(now + by + parts_.size()) % parts_.size()];
  update();
}

void FigurePreview::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const QPoint arrow(key == Qt::Key_Right  ? 1
                     : key == Qt::Key_Left ? -1
                                           : 0,
                     key == Qt::Key_Down ? 1
                     : key == Qt::Key_Up ? -1
                                         : 0);
  if (!arrow.isNull() && event->modifiers() & Qt::ShiftModifier) {
    moveCurrent(QPointF(arrow) * scale_ * usualTextPixels / 2);
  } else if (!arrow.isNull()) {
    step(arrow.x() + arrow.y());
  } else if (key == Qt::Key_Space && current_) {
    emit chosen(FigurePart(*current_), mapToGlobal(boxOf(*current_).bottomLeft().toPoint()));
  } else {
    event->ignore();
  }
}

void FigurePreview::askForText(const FigurePart& part, const QString& text,
                               std::function<void(const QString&)> then) {
  takeText_ = std::move(then);
  field_->setText(text);
  field_->selectAll();
  field_->resize(std::clamp(field_->fontMetrics().horizontalAdvance(text) + 60, 180, width()),
                 field_->sizeHint().height());
  const QPoint at = boxOf(part).center().toPoint() - field_->rect().center();
  field_->move(std::clamp(at.x(), 0, width() - field_->width()),
               std::clamp(at.y(), 0, height() - field_->height()));
  field_->show();
  field_->setFocus();
}

void FigurePreview::closeField(bool takesText) {
  const auto then = std::exchange(takeText_, {});
  if (!then) return;
  if (field_->hasFocus()) setFocus();
  field_->hide();
  if (takesText && field_->isModified()) then(field_->text().trimmed());
}

// Enter and Escape are the field's, and would otherwise close the dialog too.
bool FigurePreview::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::FocusOut) {
    const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
    if (reason != Qt::PopupFocusReason && reason != Qt::ActiveWindowFocusReason) closeField(true);
  }
  const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
  if (key != Qt::Key_Return && key != Qt::Key_Enter && key != Qt::Key_Escape) return false;
  closeField(key != Qt::Key_Escape);
  return true;
}

}  // namespace packscope
