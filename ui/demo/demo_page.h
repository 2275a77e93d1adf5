#pragma once

#include "ui/demo/stage_view.h"
#include "ui/demo/tour.h"
#include "ui/pages/page.h"

namespace packscope {

// Chooses what races: by a tour of its own, or by keys, clicks and a presenter's clicker.
class DemoPage : public Page {
  Q_OBJECT

 public:
  explicit DemoPage(Workbench& workbench);

  QString command() const override { return "packscope --demo"; }

  void setBooth(Booth booth, QImage logo);
  const Showing& showing() const { return view_->showing(); }

  bool isTouring() const { return !idle_.isActive(); }
  void setIdleTime(std::chrono::milliseconds time) { idleTime_ = time; }

 protected:
  void showEvent(QShowEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  void ask(ViewInput& input) const override;
  void refresh() override;
  void tell(const QString& message);
  void playScene(const Work& work);
  bool awaitsRows(const Work& work, const std::vector<Row>& rows);
  void await(const QString& message);
  void passOver();
  std::vector<RowKey> rowsOf(const Work& work, Ticked ticked) const;
  stage::Captions captions() const;
  void yieldToUser();
  void setControls(bool shown);
  void goToScene(size_t index);
  void stepScene(int step);
  void turnDials(const Link& link, unsigned threads);
  void stepLink(int step);
  void stepThreads(int step);
  void stepWork(int step);
  void stepCodec(int step);
  void findTheBest();
  void press(QPointF onStage, bool dragged);
  void restart();

  StageView* view_;
  Tour tour_;
  QImage logo_;
  QTimer idle_;
  std::chrono::milliseconds idleTime_ = std::chrono::seconds(45);
  bool hasPresenter_ = false;  // Someone who pages through the scenes talks over each.
  bool isWaking_ = false;      // The press that is under way has brought the controls.
  size_t sceneNumber_ = 0;
  Scene scene_;  // That one, or what the user has made of it.
  bool onScene_ = true;
  std::string codec_;          // The name of its lane, or empty for the best.
  std::vector<RowKey> found_;  // By searches.
  bool raceWanted_ = true;
  bool awaitsRows_ = true;
  QString lastAwaited_;  // The name of a work.
  QTimer patience_;      // For its exact sizes.
};

}  // namespace packscope
