#pragma once

#include "ui/demo/stage_view.h"
#include "ui/page/page.h"

namespace packscope {

// Chooses what races: by a tour of its own, or by keys, clicks and a presenter's clicker.
class DemoPage : public Page {
  Q_OBJECT

 public:
  explicit DemoPage(Workbench& workbench);

  std::vector<RowKey> wantedRows() const override;
  Figure figure(const Theme& theme) const override;
  LazyTable table() const override;
  bool hasResults() const override { return view_->race() != nullptr; }
  bool isComplete() const override { return hasResults(); }
  QString command() const override { return "packscope --demo"; }
  bool wantsSidebar() const override { return false; }
  bool takeDropped(const std::filesystem::path& path) override;

  bool isTouring() const { return !idle_.isActive(); }
  void setIdleTime(std::chrono::milliseconds time) { idleTime_ = time; }

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  void refresh() override;
  void addPictures(const std::function<std::vector<Work>()>& load, bool thenShow);
  std::vector<Work> works() const;
  std::vector<Spec> specs() const;
  stage::Captions captions() const;

  void yieldToUser();
  void goToScene(int step);
  void turnDial(size_t stop);
  void stepWork(int step);
  void stepCodec(int step);
  void findTheBest();
  void press(QPointF onStage, bool dragged);
  void restart();

  StageView* view_;
  std::optional<std::vector<Work>> pictures_;  // Empty while the first ones load.
  QTimer idle_;
  std::chrono::milliseconds idleTime_ = std::chrono::seconds(45);
  bool hasPresenter_ = false;  // Someone who pages through the scenes talks over each.
  size_t scene_ = 0;
  bool onScene_ = true;
  QString workName_;
  std::filesystem::path droppedSource_;
  size_t stop_ = 0;
  std::string spec_;  // Empty for the best.
  std::optional<Spec> found_;
  bool raceWanted_ = true;
};

}  // namespace packscope
