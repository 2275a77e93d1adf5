#pragma once

#include <QComboBox>

#include "ui/models/route_choice.h"

namespace packscope {

// Picks the link of the shared route. Each tooltip gives a preset's basis and source.
QComboBox* makeLinkBox(RouteChoice& choice);

QString linkTooltip(const Link& link);

}  // namespace packscope
