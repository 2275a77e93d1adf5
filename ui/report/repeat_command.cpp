#include "ui/report/repeat_command.h"

#include "core/request/request_options.h"
#include "core/runs/repetition.h"
#include "core/runs/sweep_options.h"
#include "ui/support/text.h"

namespace packscope {

QString commandToRepeat(const Run& run, Question question) {
  if (run.isImported()) return {};
  question.route.link.isUsers = false;  // The reader does not have it, so it goes by its figures.
  Options<Question> options = questionOptions();
  options.at("--for").isAlwaysPrinted = false;
  options.at("--link").isAlwaysPrinted = question.goal != Goal::Storage;
  Words flags = options.arguments(question);
  if (run.asked && run.asked->bounds.size() == 1 && hasLossyRows(run.rows))
    flags.insert(flags.end(), {"--error", run.asked->bounds[0].text()});
  return qt(commandLine(
                commandLine("packscope-cli repeat run.json", argumentsToNameAgain(run.wholeRequest(), true)),
                sweepOptions().arguments({"again.json"})) +
            commandLine("\npackscope plot again.json -o report.html", flags));
}

}  // namespace packscope
