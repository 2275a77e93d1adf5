#include "ui/report/repeat_command.h"

#include "core/request/route_options.h"
#include "core/runs/repetition.h"
#include "core/runs/sweep_options.h"
#include "ui/support/text.h"

namespace packscope {

QString commandToRepeat(const Run& run, const Route& route) {
  if (run.isImported()) return {};
  Link link = route.link;
  link.isUsers = false;  // The reader does not have it, so it goes by its figures.
  return qt(commandLine(
                commandLine("packscope-cli repeat run.json", argumentsToNameAgain(run.wholeRequest(), true)),
                sweepOptions().arguments({"again.json"})) +
            commandLine("\npackscope plot again.json -o report.html",
                        routeOptions().arguments(route.withLink(link))));
}

}  // namespace packscope
