#pragma once

#include <QObject>
#include <functional>

#include "ui/support/background.h"

namespace packscope {

// What any part has to tell the user. The window decides where it is shown.
class Messages : public QObject {
  Q_OBJECT

 public:
  OnFailure showFailure() {
    return [this](const QString& message) { emit failed(message); };
  }

 signals:
  void failed(const QString& message);
  void mended(const QString& failure);  // That no longer holds.
  void noticed(const QString& message);
  void offered(const QString& message, const QString& actionText, const std::function<void()>& action);
  void withdrawn(const QString& actionText);
};

}  // namespace packscope
