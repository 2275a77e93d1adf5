#pragma once

#include <QWidget>

#include "ui/explore/explore_figure.h"
#include "ui/explore/filter_row.h"

class QComboBox;
class QToolButton;

namespace packscope {

// The row of choices above the Explore chart.
class ChartControls : public QWidget {
  Q_OBJECT

 public:
  ChartControls();

  ExploreOptions options() const;

  void setSeveralDatasets(bool several);
  // The scale of the ratio follows when lossy rows come or go.
  void setLossy(bool isLossy);
  void setZoomed(bool zoomed);

 signals:
  void changed();
  void zoomResetWanted();

 private:
  struct AxisControls {
    QComboBox* metric;
    QToolButton* logarithmic;

    AxisChoice choice() const;
  };

  AxisControls makeAxisControls(const QString& name, Metric metric);

  AxisControls x_;
  AxisControls y_;
  QToolButton* bothSpeeds_;
  QToolButton* total_;
  QToolButton* resetZoom_;
  QToolButton* frontierOnly_;
  QToolButton* filter_;
  FilterRow* filterRow_;
  bool isLossy_ = false;
};

}  // namespace packscope
