#include "ui/window/offer_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <algorithm>

#include "ui/support/widgets.h"

namespace packscope {

OfferBar::OfferBar() : text_(named(makeWrappedLabel(), "Offer")), take_(new QPushButton) {
  setObjectName("offerBar");
  take_->setObjectName("Take the offer");
  take_->setProperty("role", "primary");
  QToolButton* decline = makeButton("Not now", {});
  // A click would leave the focus to whatever comes next.
  take_->setFocusPolicy(Qt::TabFocus);
  decline->setFocusPolicy(Qt::TabFocus);
  QHBoxLayout* row = makeRow({text_, take_, decline});
  row->setContentsMargins(12, 5, 12, 5);
  row->setStretchFactor(text_, 1);
  setLayout(row);
  hide();
  connect(take_, &QPushButton::clicked, this, [this] { answer(true); });
  connect(decline, &QToolButton::clicked, this, [this] { answer(false); });
}

void OfferBar::offer(const QString& message, const QString& actionText, std::function<void()> action) {
  if (std::ranges::count(offers_, message, &Offer::message) == 0)
    offers_.push_back({message, actionText, std::move(action)});
  showFirst();
}

void OfferBar::offerFirst(const QString& message, const QString& actionText, std::function<void()> action) {
  withdraw(actionText);
  offers_.push_front({message, actionText, std::move(action)});
  showFirst();
}

void OfferBar::withdraw(const QString& actionText) {
  std::erase_if(offers_, [&](const Offer& offer) { return offer.actionText == actionText; });
  showFirst();
}

void OfferBar::answer(bool taken) {
  const std::function<void()> action = offers_.front().action;
  offers_.pop_front();
  showFirst();
  if (taken) action();
}

void OfferBar::showFirst() {
  setVisible(!offers_.empty());
  if (offers_.empty()) return;
  text_->setText(offers_.front().message);
  take_->setText(offers_.front().actionText);
}

}  // namespace packscope
