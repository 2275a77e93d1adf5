#pragma once

#include <QFrame>
#include <QLabel>
#include <QStringList>
#include <QTimer>

namespace packscope {

// Problems, which stay until they are dismissed or mended.
class Banner : public QFrame {
  Q_OBJECT

 public:
  Banner();

  void showProblem(const QString& message);
  void withdraw(const QString& message);

 private:
  void listProblems();

  QLabel* text_;
  QStringList problems_;
};

// A notice that goes by itself. It floats over the foot of `parent`, so no control moves.
class Toast : public QLabel {
  Q_OBJECT

 public:
  explicit Toast(QWidget* parent);

  void showNotice(const QString& message);

 private:
  QTimer timer_;
};

}  // namespace packscope
