#pragma once

#include "ui/lossy/error_figure.h"
#include "ui/page/page.h"

class QComboBox;
class QToolButton;

namespace packscope {

class SlicePane;
class VerdictLabel;

// One dataset within error bounds: what each gains, and what it does to the values.
class LossyPage : public Page {
  Q_OBJECT

 public:
  explicit LossyPage(Workbench& workbench);

  std::vector<RowKey> wantedRows() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  bool hasResults() const override { return shown_ && !shown_->sweep.series.empty(); }
  QString whyEmpty() const override;
  bool isComplete() const override;
  bool isCalledFor() const override;
  QString command() const override;

 private:
  struct Analysis {
    Run run;
    std::vector<Result> results;
    ErrorSweep sweep;
  };

  void refresh() override;
  void present(std::shared_ptr<const Analysis> analysis);
  void pick(const QString& id);
  void showPicked();
  ErrorMeasure measure() const;
  bool hasCodecsToOffer() const;

  QComboBox* measure_;
  QToolButton* ladder_;
  QToolButton* allLevels_;
  QToolButton* tickCodecs_;
  VerdictLabel* verdict_;
  QLabel* allowed_;
  FigureView* chart_;
  GridView* grid_;
  SlicePane* slices_;
  struct {
    std::string id;
    std::vector<ErrorBound> under;
  } picked_;
  std::shared_ptr<const Analysis> shown_;
};

}  // namespace packscope
