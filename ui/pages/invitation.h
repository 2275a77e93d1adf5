#pragma once

#include <QFrame>

#include "ui/models/workbench.h"

class QLabel;
class QPushButton;

namespace packscope {

// Stands in for an answer: it asks for a search, tells of one that runs, or says what is in the way.
class Invitation : public QFrame {
  Q_OBJECT

 public:
  Invitation();

  // `failure` is that of the search before, or empty.
  void invite(const Dataset& dataset, const Question& question, Seconds budget, const QString& failure);
  void tellOfSearch();
  void tell(const QString& title, const QString& text, const QString& problem = {});

 signals:
  void accepted();

 private:
  QLabel* title_;
  QLabel* text_;
  QLabel* problem_;
  QPushButton* search_;
};

}  // namespace packscope
