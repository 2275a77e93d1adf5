#pragma once

#include <QWidget>

#include "ui/models/route_choice.h"

class QComboBox;
class QLineEdit;
class QSpinBox;
class QToolButton;

namespace packscope {

// Two rows of controls for the shared route. Each row can end in widgets of the page's.
class RouteControls : public QWidget {
  Q_OBJECT

 public:
  RouteControls(RouteChoice& choice, QWidget* firstRowEnd, QWidget* secondRowEnd);

 private:
  void showRoute();
  void takeFigures();
  void takeVolume();
  void takeChoices();
  void keepOrForget();

  RouteChoice& choice_;
  QLineEdit* bandwidth_;
  QLineEdit* latency_;
  QLineEdit* volume_;
  QToolButton* keep_;
  QComboBox* bus_;
  QComboBox* memory_;
  QSpinBox* threads_;
  QComboBox* schedule_;
  QComboBox* path_;
};

}  // namespace packscope
