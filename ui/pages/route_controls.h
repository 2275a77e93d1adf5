#pragma once

#include <QWidget>

#include "ui/models/route_choice.h"

class QComboBox;
class QLineEdit;
class QSpinBox;
class QToolButton;

namespace packscope {

// Controls for the shared route.
class RouteControls : public QWidget {
  Q_OBJECT

 public:
  // All of them, in two rows that end in widgets of the page's.
  RouteControls(RouteChoice& choice, QWidget* firstRowEnd, QWidget* secondRowEnd);
  // The link, the volume and the threads, and perhaps the bus, in one row.
  RouteControls(RouteChoice& choice, bool withBus);

 private:
  explicit RouteControls(RouteChoice& choice);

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
