#pragma once

#include <QObject>

class QWidget;

namespace packscope {

// Keeps a presenting window on the screen, and lit, whatever a visitor presses. Ctrl+Alt+Shift+Q ends the
// program.
class Kiosk : public QObject {
  Q_OBJECT

 public:
  explicit Kiosk(QWidget& window);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
};

}  // namespace packscope
