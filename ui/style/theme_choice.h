#pragma once

#include <QObject>

class QDBusVariant;

namespace packscope {

// Light, dark, or whichever the desktop prefers at the moment. Qt 6.4 does not tell that, so this
// listens to the desktop portal; without one, the theme that is in force at the start stays.
class ThemeChoice : public QObject {
  Q_OBJECT

 public:
  enum Mode { System, Light, Dark };

  explicit ThemeChoice(QObject* parent);

  Mode mode() const { return mode_; }
  void setMode(Mode mode);

 signals:
  void modeChanged();

 private slots:
  void takeSetting(const QString& group, const QString& key, const QDBusVariant& value);

 private:
  void apply() const;

  Mode mode_ = System;
  bool darkAtStart_;
  bool systemIsDark_;
};

}  // namespace packscope
