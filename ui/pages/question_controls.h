#pragma once

#include <QWidget>

#include "ui/models/workbench.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QStackedWidget;
class QTabBar;

namespace packscope {

// The goal, its figures, the format and the rules, and the button that starts the search.
class QuestionControls : public QWidget {
  Q_OBJECT

 public:
  explicit QuestionControls(Workbench& workbench);

  // As it was when all fields last made sense.
  const Question& question() const { return question_; }
  Seconds budget() const { return budget_; }
  // What is wrong with a field, or empty.
  const QString& problem() const { return problem_; }

  void startOn(Goal goal);
  void setCanSearch(bool can);

 signals:
  void changed();
  void searchWanted();

 private:
  QLineEdit* makeField(const QString& name, const QString& usual, const QString& tooltip, int width);
  QWidget* makeStorageRow();
  void take(bool isTyping);
  void read(QLineEdit*& field);

  Workbench& workbench_;
  QTabBar* goal_;
  QLabel* aim_;
  QStackedWidget* figures_;
  QComboBox* format_;
  QPushButton* find_;
  QLineEdit* rules_ = nullptr;
  QLineEdit* time_ = nullptr;
  QLineEdit* volume_ = nullptr;
  struct Term {
    QLineEdit* field;
    double StorageTerms::*figure;
    double (*parse)(std::string_view);
  };
  std::vector<Term> terms_;

  Question question_;
  Seconds budget_{};
  QString problem_;
};

}  // namespace packscope
