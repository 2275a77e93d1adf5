#include "ui/window/banner.h"

#include <QStyle>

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
  noticeTimer_.setSingleShot(true);
  noticeTimer_.callOnTimeout(this, [this] { showNotice({}); });
  connect(dismissButton, &QToolButton::clicked, this, &Banner::dismiss);
}

void Banner::showProblem(const QString& message) {
  if (!problems_.contains(message)) problems_ << message;
  showNotice({});
}

void Banner::showNotice(const QString& message) {
  notice_ = message;
  if (!message.isEmpty()) noticeTimer_.start(std::chrono::seconds(5));
  update();
}

void Banner::dismiss() {
  if (notice_.isEmpty()) problems_.clear();
  showNotice({});
}

void Banner::update() {
  constexpr qsizetype mostShown = 3;
  QStringList lines = problems_.last(std::min(problems_.size(), mostShown));
  if (problems_.size() > mostShown)
    lines.front().prepend(QString("(%1 earlier in the tooltip) ").arg(problems_.size() - mostShown));
  text_->setText(notice_.isEmpty() ? lines.join('\n') : notice_);
  text_->setToolTip(problems_.size() > mostShown ? plainTooltip(problems_.mid(0, 40).join('\n')) : QString());
  setProperty("notice", !notice_.isEmpty());
  style()->polish(this);
  setVisible(!text_->text().isEmpty());
}

}  // namespace packscope
