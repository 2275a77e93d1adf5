#include "ui/window/kiosk.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QKeyEvent>
#include <QTimer>
#include <QWidget>
#include <QWindow>

namespace packscope {

Kiosk::Kiosk(QWidget& window) : QObject(&window) {
  // "Show the desktop" hides a window without telling it.
  auto* watch = new QTimer(this);
  watch->callOnTimeout(this, [&window] {
    if (window.isFullScreen() && !window.isMinimized() && window.windowHandle()->isExposed()) return;
    window.hide();  // The window manager then takes it for a new one.
    window.showFullScreen();
  });
  watch->start(std::chrono::seconds(1));
  qApp->installEventFilter(this);
  // It holds until the connection closes.
  constexpr const char* saver = "org.freedesktop.ScreenSaver";
  QDBusConnection::sessionBus().send(
      QDBusMessage::createMethodCall(saver, "/org/freedesktop/ScreenSaver", saver, "Inhibit")
      << "Packscope"
      << "A demo is running");
}

bool Kiosk::eventFilter(QObject* /*watched*/, QEvent* event) {
  switch (event->type()) {
    case QEvent::Shortcut: return true;
    case QEvent::Close: event->ignore(); return true;
    case QEvent::KeyPress: {
      const QKeyCombination keys = static_cast<QKeyEvent*>(event)->keyCombination();
      if (keys == (Qt::ControlModifier | Qt::AltModifier | Qt::ShiftModifier | Qt::Key_Q))
        QApplication::exit();
      return keys.key() == Qt::Key_Escape || keys.key() == Qt::Key_B || keys.key() == Qt::Key_Period ||
             keys.key() == Qt::Key_Tab || keys.key() == Qt::Key_Backtab;
    }
    default: return false;
  }
}

}  // namespace packscope
