#pragma once

#include "ui/models/route_choice.h"

namespace packscope {

// Picks the link of the shared route. Its last entry asks for the figures of one's own.
QWidget* makeLinkBox(RouteChoice& choice);

}  // namespace packscope
