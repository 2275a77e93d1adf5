#include "ui/window/banner.h"

#include <chrono>

#include "ui/support/text.h"
#include "ui/support/widgets.h"

namespace packscope {

Banner::Banner() : text_(named(makeWrappedLabel(), "Message")) {
  setObjectName("banner");
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QToolButton* dismissButton = makeButton("Dismiss", {});
  QHBoxLayout* row = makeRow({text_, dismissButton});
  row->setContentsMargins(12, 5, 12, 5);
  setLayout(row);
  hide();
  connect(dismissButton, &QToolButton::clicked, this, [this] {
    problems_.clear();
    listProblems();
  });
}

void Banner::showProblem(const QString& message) {
  if (!problems_.contains(message)) problems_ << message;
  listProblems();
}

void Banner::withdraw(const QString& message) {
  if (problems_.removeOne(message)) listProblems();
}

void Banner::listProblems() {
  constexpr qsizetype mostShown = 3;
  QStringList lines = problems_.last(std::min(problems_.size(), mostShown));
  if (problems_.size() > mostShown)
    lines.front().prepend(QString("(%1 earlier in the tooltip) ").arg(problems_.size() - mostShown));
  text_->setText(lines.join('\n'));
  text_->setToolTip(problems_.size() > mostShown ? plainTooltip(problems_.mid(0, 40).join('\n')) : QString());
  setHidden(problems_.isEmpty());
}

Toast::Toast(QWidget* parent) : QLabel(parent) {
  named(this, "Notice");
  setTextFormat(Qt::PlainText);
  setWordWrap(true);
  setAttribute(Qt::WA_TransparentForMouseEvents);
  hide();
  timer_.setSingleShot(true);
  timer_.callOnTimeout(this, &QWidget::hide);
}

void Toast::showNotice(const QString& message) {
  using namespace std::chrono_literals;
  setText(message);
  ensurePolished();
  const QSize room = parentWidget()->size();
  const int width = std::min(fontMetrics().horizontalAdvance(message) + 48, room.width() * 2 / 3);
  const int height = heightForWidth(width);
  setGeometry((room.width() - width) / 2, room.height() - height - 24, width, height);
  raise();
  show();
  timer_.start(4s + message.size() * 30ms);
}

}  // namespace packscope
