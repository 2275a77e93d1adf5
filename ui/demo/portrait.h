#pragma once

#include <QImage>

#include "core/scenarios/journey.h"

namespace packscope {

// What the data of one direction looks like, from its start at the top to its end at the bottom: lines of
// text, or planes of numbers and pixels. Null if nothing goes that way. It reads the data, and throws Error.
QImage portraitOf(const Dataset& dataset, const Workload& workload, const Journey& journey, bool returning);

}  // namespace packscope
