#pragma once

#include "core/base/options.h"
#include "core/request/request.h"

// The entries of a Request, in groups from which the commands pick.
namespace packscope {

// INPUT, and where and how it is read. They are parsed into every input, and printed from the first.
Options<Request> inputOptions();

Options<Request> sourceOptions();
// The codecs, with the bounds and the sources.
Options<Request> codecOptions(std::string_view usualPreset);
Options<Request> limitOptions(std::string_view budgetIsFor = "timing all rows again",
                              Seconds usualBudget = EngineSettings().refineBudget);
Options<StorageTerms> storageOptions();
Options<Question> questionOptions();
// Those of routeOptions().
Options<Request> requestRouteOptions();

constexpr std::string_view sendPreset = "Quick";  // Every far end has these codecs.

// All that each command takes of a request.
Options<Request> benchOptions();
Options<Request> transferOptions();
Options<Request> recommendOptions();
Options<Request> sendOptions(Seconds usualBudget);

// An input with its own host and reading, as in {"input": "a.nc", "on": "node7", "each": true}.
void to_json(Json& json, const InputRequest& input);
void from_json(const Json& json, InputRequest& input);

// What these options have of it, with a list of its `inputs`. Reading throws an Error that names the damage.
Json toJson(const Request& request, const Options<Request>& options);
Request requestFromJson(const Json& json, const Options<Request>& options);

}  // namespace packscope
