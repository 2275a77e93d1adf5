#pragma once

#include <QFrame>
#include <deque>
#include <functional>

class QLabel;
class QPushButton;

namespace packscope {

// Something that the user may want done, which waits until it is taken or declined.
class OfferBar : public QFrame {
  Q_OBJECT

 public:
  OfferBar();

  void offer(const QString& message, const QString& actionText, std::function<void()> action);
  // Ahead of those that wait.
  void offerFirst(const QString& message, const QString& actionText, std::function<void()> action);
  void withdraw(const QString& actionText);

 private:
  struct Offer {
    QString message;
    QString actionText;
    std::function<void()> action;
  };

  void answer(bool taken);
  void showFirst();

  QLabel* text_;
  QPushButton* take_;
  std::deque<Offer> offers_;
};

}  // namespace packscope
