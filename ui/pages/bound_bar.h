#pragma once

#include <QLineEdit>
#include <QSlider>

#include "core/explain/bound_steps.h"
#include "ui/models/workbench.h"
#include "ui/support/throttle.h"
#include "ui/support/widgets.h"
#include "ui/views/evidence_study.h"

namespace packscope {

// The ways to try a bound on an array: a slider, the suggestion of its bits, and a size to reach. Only its
// button changes the Max error.
class BoundBar : public QWidget {
  Q_OBJECT

 public:
  explicit BoundBar(Workbench& workbench);

  // Without an array it is dimmed.
  void setStudy(std::shared_ptr<const EvidenceStudy> study);

 signals:
  void slid(const packscope::ErrorBound& bound);
  // `bound` is empty while it is being looked for, and if none is found.
  void proposed(const packscope::ErrorBound& bound, const QString& why);

 private:
  struct Proposal {
    ErrorBound bound;
    std::string why;
  };

  void showBound(const ErrorBound& bound);
  void suggest();
  void findSize();
  void propose(const QString& meanwhile, std::function<Proposal(const std::stop_token&)> work);

  Workbench& workbench_;
  std::shared_ptr<const EvidenceStudy> study_;
  std::optional<BoundSteps> steps_;
  ErrorBound shown_;
  QSlider* slider_ = named(new QSlider(Qt::Horizontal), "Bound");
  QLabel* amount_ = named(new ElidedLabel("strong"), "Bound tried");
  QToolButton* apply_ = makeButton("Use as Max error", {});
  QToolButton* suggest_ = makeButton("Suggest", "Try the bounds that keep the bits which carry information");
  QLineEdit* size_ = named(new QLineEdit, "Size to reach");
  Throttle seeker_{this, [] {}};
};

}  // namespace packscope
