#pragma once

#include <QSet>

#include "core/scenarios/halo_study.h"
#include "ui/charts/figure.h"

namespace packscope {

// Against GPU count at one `side`, and against the side at one count of `gpus`.
Figure haloFigure(const HaloStudy& study, int side, int gpus, const QSet<QString>& hidden,
                  const Theme& theme);

}  // namespace packscope
