#pragma once

#include "ui/page/page.h"
#include "ui/parts/dataset_box.h"
#include "ui/transfer/far_end_row.h"
#include "ui/transfer/link_check_plot.h"
#include "ui/transfer/transfer_answer.h"

class QComboBox;
class QLabel;
class QToolButton;

namespace packscope {

class FigureView;
class GridView;
class SizeBox;
class VerdictLabel;

// One dataset on its way to a remote GPU: the verdict, the curves, the lanes and their timeline.
class RemoteGpuPage : public Page {
  Q_OBJECT

 public:
  explicit RemoteGpuPage(Workbench& workbench);

  std::vector<RowKey> wantedRows() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  LazyTable readableTable() const override;
  bool hasResults() const override { return checked_ || shown_; }
  bool isComplete() const override {
    return Page::isComplete() && !replayer_.isWaiting() && !farEnd_->isLooking();
  }
  QString command() const override;

 private:
  using AnswerPtr = std::shared_ptr<const TransferAnswer>;

  void refresh() override;
  TransferAnswer::Question question() const;
  void replayInFull();
  void present(AnswerPtr answer);
  QString searchNote() const;
  void presentNothing();
  std::vector<RowKey> nearRows() const;
  bool hasLiveData();
  void checkOnRealLink(wire::ClientSettings settings);
  void showCheck(std::shared_ptr<const CheckedLink> checked);
  void findTheBest();
  void adopt(const Recommendation& found);
  void pick(const QString& id);

  DatasetBox* datasets_;
  FarEndRow* farEnd_;
  SizeBox* chunk_;
  QLabel* savedChunk_;
  QToolButton* showTime_;
  QToolButton* check_;
  VerdictLabel* verdict_;
  FigureView* curves_;
  GridView* lanes_;
  FigureView* timeline_;
  std::optional<Recommendation> found_;
  std::shared_ptr<const CheckedLink> checked_;  // While there is one, it stands in for the curves.
  AnswerPtr shown_;
  AnswerPtr glimpse_;
  std::string selectedSpec_;  // The best codec, until the user picks a lane.
  // A long trace takes seconds, which a glimpse of the next question does not wait for.
  Throttle replayer_{this, [this] { replayInFull(); }};
};

}  // namespace packscope
