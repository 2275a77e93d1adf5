#pragma once

#include "core/base/options.h"
#include "core/transfer/route.h"

namespace packscope {

// A link by its name or by its figures.
Options<Link> linkOptions();
// Those, and the rest of the route.
Options<Route> routeOptions();

bool namesLink(const GivenFlags& given);
void requireLink(const GivenFlags& given);  // Throws a UsageError if it does not.

}  // namespace packscope
