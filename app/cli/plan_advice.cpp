#include "app/cli/plan_advice.h"

#include "app/cli/progress_bar.h"
#include "core/base/text.h"
#include "core/datasets/inputs.h"
#include "core/request/plan_options.h"
#include "core/rewriting/storable.h"
#include "core/tables/plan_tables.h"
#include "core/words/plan_words.h"

namespace packscope {

std::vector<Option> PlanAdvice::options() {
  std::vector<Option> all = planOptions().only({"--read-shape", "--with-filters"}).storingIn(asked_, &given_);
  all.push_back({"--plan", "PLAN.json", "Save the plan for a file, to edit it or to give it to apply",
                 [this](const std::string& text) { path_ = text; }});
  all.back().access = Option::Writes;
  return all;
}

std::string PlanAdvice::obstacleIn(const Request& request, const GivenFlags& given,
                                   const std::stop_token& stop) {
  static const GivenFlags taken{"INPUT",           "--for",       "--format",  "--codecs", "--error",
                                "--chunk",         "--time",      "--volume",  "--months", "--reads",
                                "--storage-price", "--cpu-price", "--contents"};
  for (const std::string& flag : given) {
    if (!taken.contains(flag)) return "it takes no " + flag;
  }
  const Question& question = request.question;
  const std::vector<Cutting>& cuttings = request.inputs[0].reading.cuttings;
  if (question.goal != Goal::Storage) return "it is for storage";
  if (request.bounds.size() > 1) return "it takes one --error, such as 0.1%,pr=1e-8";
  if (cuttings.size() > 1 || request.chunkSizes.size() > 1) return "it takes one --chunk";
  try {
    specsIn(request.codecs);
  } catch (const UsageError& wrong) {
    return wrong.what();
  }
  const std::vector<FileFormat> formats = formatsToWrite(pathOfInput(request.inputs[0].path), stop);
  if (formats.empty()) return "it is for NetCDF, HDF5 or Zarr, which " + request.inputs[0].path + " is not";
  if (question.format && std::ranges::count(formats, asked_.format = question.format->format) == 0)
    return fmt::format("{} cannot become {}", request.inputs[0].path, question.format->name);
  const Cutting cutting = cuttings[0].in(FileFormat::Hdf5, request.chunkBytes());
  asked_.chunk = cutting.chunkShape;
  asked_.chunkBytes = cutting.mostChunkBytes;
  asked_.specs = request.codecs;
  asked_.terms = question.storage;
  if (!request.bounds.empty()) asked_.bound = request.bounds[0];
  return {};
}

bool PlanAdvice::takes(const Request& request, const GivenFlags& given, bool wantsRows,
                       const std::stop_token& stop) {
  if (wantsRows && !isAskedFor()) return false;
  const std::string obstacle = obstacleIn(request, given, stop);
  if (isAskedFor() && !obstacle.empty())
    throw UsageError("{} asks for a plan, but {}", path_.empty() ? *given_.begin() : "--plan", obstacle);
  // Who names a codec means it, whatever its readers need.
  asked_.withFilters |= !isAskedFor() && !request.codecs.empty();
  return obstacle.empty();
}

int PlanAdvice::run(const Request& request, const Output& output, const std::stop_token& stop) const {
  const std::string input = pathOfInput(request.inputs[0].path);
  if (!path_.empty() && path_ != "-") checkApart(input, path_);
  const ProgressBar bar;
  const FilePlan plan =
      planInput(input, asked_, {request.engine.refineBudget, stop, [&](double done, const std::string& what) {
                                  bar.show(done, printable(what));
                                }});
  bar.clear();
  const bool isSaved = !path_.empty() && tryWrite(path_, toJsonText(plan));
  if (path_ == "-") return isSaved ? success : somethingFailed;

  std::string text = toAligned(readableTable(plan));
  if (const ItemPlan* largest = largestOf(plan); largest && largest->trade.size() > 1)
    text += fmt::format("\nOther chunks for '{}':\n{}", printable(largest->name),
                        toAligned(tradeTable(plan, *largest)));
  const std::string command =
      applyCommandFor(input, suggestedOutput(input, plan.format), asked_, isSaved ? path_ : "");
  text += fmt::format("\n{}\n{}\n{}\nTo write it{}:\n  {}\n",
                      printable(trimmed(verdictOn(plan) + ' ' + lossOf(plan))),
                      costsOf(plan, request.question.route.volumeBytes), readersOf(plan),
                      isWorthWriting(plan) ? "" : " all the same", printable(command));
  return output.write(planTable(plan), text) && (isSaved || path_.empty()) ? success : somethingFailed;
}

std::string hintOnApply(const Request& request, const std::stop_token& stop) {
  if (!request.inputs[0].host.name.empty()) return {};
  const std::string input = pathOfInput(request.inputs[0].path);
  const std::vector<FileFormat> formats = formatsToWrite(input, stop);
  if (formats.empty()) return {};
  const FilePlan asked{.terms = request.question.storage,
                       .bound = request.bounds.empty() ? ErrorBound() : request.bounds[0]};
  return fmt::format("For a file that its own libraries still open, with the best that they know:\n  {}\n",
                     printable(applyCommandFor(input, suggestedOutput(input, formats[0]), asked)));
}

}  // namespace packscope
