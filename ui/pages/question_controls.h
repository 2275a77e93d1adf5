#pragma once

#include "ui/pages/tab.h"

class QLineEdit;
class QPushButton;

namespace packscope {

class FilePlanner;

// The head of the Decide tab: the goal with its figures, what lies behind Advanced, and Find the best.
class QuestionControls : public QObject {
  Q_OBJECT

 public:
  QuestionControls(Workbench& workbench, FilePlanner& planner);

  Tab::Head head() const { return head_; }
  // Adds controls behind Advanced, for while isPlainTransfer().
  void addForTransfer(QWidget* controls);

  // As it was when all fields last made sense.
  const Question& question() const { return workbench_.question; }
  Seconds budget() const { return budget_; }
  bool isHalo() const;
  // Without rules or a format, any codec will do, and the transfer view has the answer.
  bool isPlainTransfer() const;
  // Storing what can be rewritten, in a format and without rules, has a plan for its answer.
  bool isPlan() const;
  bool makesSense() const { return problem_.isEmpty(); }
  bool canSearch() const;

 signals:
  void changed();

 private:
  QLineEdit* makeField(const QString& name, const QString& usual, const QString& tooltip, int width);
  QLineEdit* makeTerm(const QString& name, const QString& tooltip, double StorageTerms::*figure,
                      double (*parse)(std::string_view));
  // It then shows only for those goals.
  QWidget* only(std::initializer_list<int> goals, std::initializer_list<QWidget*> widgets);
  QWidget* makeLead();
  QWidget* makeAdvanced();
  void take(bool isTyping);
  void read(QLineEdit*& field);
  void takeSavedQuestion();
  bool asksForNewFile() const;
  void offerNewFormats();
  void takeTerms(const StorageTerms& terms);
  void turnToPlan();
  void turnToFormat();
  void search();
  void showSearch();

  struct Term {
    QLineEdit* field;
    double StorageTerms::*figure;
    double (*parse)(std::string_view);
  };

  Workbench& workbench_;
  FilePlanner& planner_;
  QComboBox* goal_;
  QComboBox* format_;
  QComboBox* newFormat_;  // In place of `format_`, while asksForNewFile().
  QPushButton* find_;
  QLabel* problemLabel_;
  QToolButton* advanced_ = nullptr;
  QWidget* forTransfer_ = nullptr;
  QLineEdit* rules_ = nullptr;
  QLineEdit* time_ = nullptr;
  QLineEdit* volume_ = nullptr;
  QList<QLineEdit*> fields_;
  std::vector<Term> terms_;
  std::vector<std::pair<QWidget*, std::vector<int>>> byGoal_;
  Tab::Head head_;
  Seconds budget_{};
  QString problem_;
};

}  // namespace packscope
