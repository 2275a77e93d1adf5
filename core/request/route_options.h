#pragma once

#include "core/base/json_fields.h"
#include "core/base/options.h"
#include "core/transfer/route.h"

namespace packscope {

// A link by its name or by its figures.
Options<Link> linkOptions();
// Those, and the rest of the route.
Options<Route> routeOptions();

// For storing a link beside its options, which give only the figures of one that is no preset.
void listLinkName(JsonFields& fields, Link& link);

bool namesLink(const GivenFlags& given);
void requireLink(const GivenFlags& given);  // Throws a UsageError if it does not.

}  // namespace packscope
