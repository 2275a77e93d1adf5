#pragma once

#include <QFrame>
#include <QTimer>

class QLabel;

namespace packscope {

// Problems stay until they are dismissed; a notice goes by itself.
class Banner : public QFrame {
  Q_OBJECT

 public:
  Banner();

  void showProblem(const QString& message);
  void showNotice(const QString& message);

 private:
  void dismiss();
  void update();

  QLabel* text_;
  QStringList problems_;
  QString notice_;
  QTimer noticeTimer_;
};

}  // namespace packscope
