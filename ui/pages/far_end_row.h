#pragma once

#include <QWidget>

#include "ui/models/workbench.h"
#include "ui/support/latest_job.h"

class QComboBox;
class QLabel;

namespace packscope {

// Chooses the machine at the far end of a transfer, and finds the subject's bytes there. It shows once there
// is another machine.
class FarEndRow : public QWidget {
  Q_OBJECT
  // The choice by its text. The machines arrive after the layout is restored.
  Q_PROPERTY(QString value MEMBER chosen_)

 public:
  explicit FarEndRow(Workbench& workbench);

  // Null while the far end is taken to be like the near one.
  DatasetPtr dataset() const { return near_ == workbench_.subject() ? far_ : nullptr; }
  // It does so by itself only while it is in front.
  void look();
  bool isLooking() const { return looking_.isRunning(); }

 signals:
  void changed();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void listEnds();
  void read(const Input& input);
  void settle(DatasetPtr far, const QString& note, const char* role = "muted");
  QString placeName() const;

  Workbench& workbench_;
  QComboBox* ends_;
  QLabel* note_;
  QString chosen_;
  DatasetPtr near_;
  std::optional<std::string> host_;  // Where `near_` was looked for.
  DatasetPtr far_;
  bool ownsFar_ = false;  // Otherwise the list does.
  LatestJob looking_;
};

}  // namespace packscope
