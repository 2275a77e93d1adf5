#pragma once

#include "core/words/result_words.h"
#include "ui/explore/explore_figure.h"
#include "ui/page/page.h"

class QLabel;

namespace packscope {

class ChartControls;
class FigureView;
class GridView;
class HeadlineBar;
class VerdictLabel;

// Ratio against speed: the winners, the chart and the table, which share one selection.
class ExplorePage : public Page {
  Q_OBJECT

 public:
  explicit ExplorePage(Workbench& workbench);

  std::vector<RowKey> wantedRows() const override;
  std::optional<Spec> baseline() const override { return pinned_; }
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  LazyTable readableTable() const override;
  bool hasResults() const override { return !results_->empty(); }
  QString command() const override;
  QWidget* sideControls() const override { return sideControls_; }

 private:
  // What is shown and exported, all from one reading of the rows.
  struct Analysis {
    ExploreOptions options;
    Run run;
    std::vector<Result> all;
    std::vector<Result> results;  // Within the limits.
    std::vector<Headline> headlines;
    QString subject;
    bool isEarly;
    Figure figure;
  };

  void refresh() override;
  void present(std::shared_ptr<const Analysis> analysis);
  ExploreOptions options() const;
  void pick(const QString& id, bool adding);
  void select(const QStringList& ids);
  void showComparison();
  const Result* find(const QString& id) const;

  HeadlineBar* headlines_;
  VerdictLabel* saving_;
  ChartControls* controls_;
  FigureView* chart_;
  QLabel* comparison_;
  GridView* grid_;

  QWidget* sideControls_;
  std::optional<Spec> pinned_;
  std::shared_ptr<const Analysis> shown_;
  std::shared_ptr<const std::vector<Result>> results_ = std::make_shared<std::vector<Result>>();
};

}  // namespace packscope
