#pragma once

#include "ui/models/route_choice.h"

// Controls for the parts of the shared route, other than its link.
namespace packscope {

QWidget* makeVolumeField(RouteChoice& choice);
QWidget* makeThreadsField(RouteChoice& choice);
// The bus, the host's memory, the path and the schedule.
QWidget* makeBusFields(RouteChoice& choice);

}  // namespace packscope
