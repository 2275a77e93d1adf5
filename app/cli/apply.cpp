#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "app/cli/progress_bar.h"
#include "app/cli/slurm_apply.h"
#include "core/base/text.h"
#include "core/os/signals.h"
#include "core/request/plan_options.h"
#include "core/rewriting/folder_job.h"
#include "core/runs/sweep_options.h"
#include "core/tables/plan_tables.h"
#include "core/words/plan_words.h"

namespace packscope {
namespace {

struct Apply {
  std::string input;
  Destination destination;
  std::string planPath;
  FilePlan typed;
  GivenFlags given;
  Seconds time = Effort().time;
  SweepOptions sweep;
  SlurmOptions slurm;
  Output output;

  FilePlan plan() const;
  int run();
};

// What is typed beside a plan's file counts for all its items.
FilePlan Apply::plan() const {
  FilePlan plan = planPath.empty() ? FilePlan() : readPlanFile(planPath);
  if (given.contains("--codecs")) plan.specs.clear();
  if (given.contains("--read-shape")) plan.readShapes.clear();
  for (const OptionOf<FilePlan>& option : planOptions()) {
    for (const std::string& text : given.contains(option.flag()) ? option.print(typed) : Words())
      option.parse(plan, text);
  }
  const std::filesystem::path& path = destination.path;
  const FileFormat planned = plan.format;
  if (!isFolderOfFiles(input) && !given.contains("--format")) plan.format = formatNamedBy(path, planned);
  if (planned != FileFormat::None && planned != plan.format)
    throw UsageError("{} is a plan for {}, which {} is not named like; --format {} writes it all the same",
                     planPath, titleOf(planned), path.string(), lowercase(titleOf(planned)));
  for (ItemPlan& item : plan.items) {
    if (given.contains("--codecs")) item.spec.clear();
    if (given.contains("--chunk") || given.contains("--read-shape")) item.chunk.clear();
    if (given.contains("--error")) item.bound.reset();
  }
  const auto rounds = [](const std::string& spec) {
    return lowercase(spec).find("round+") != std::string::npos;
  };
  if (std::ranges::any_of(typed.specs, rounds) && planPath.empty() && !plan.bound)
    throw UsageError("round+ needs an error bound, such as --error 0.1%");
  return plan;
}

int Apply::run() {
  const std::stop_token stop = stopOnInterrupt();
  if (destination.path.empty() || destination.path == "-")
    throw UsageError("-o OUTPUT has to name the new file or folder");
  if (sweep.shard)
    std::tie(destination.shard, destination.shards) = std::pair(sweep.shard->index, sweep.shard->count);
  slurm.check(sweep);
  if ((sweep.shard || slurm.shards) && !isFolderOfFiles(input))
    throw UsageError("--shard and --slurm share out the files of a folder, and {} is none", input);
  if (!output.csvPath().empty() && output.csvPath() != "-") {
    checkApart(input, output.csvPath());
    if (!isFolderOfFiles(input) && liesIn(output.csvPath(), destination.path))
      throw UsageError("--csv and -o name the same file");
  }

  const ProgressBar bar;
  const Effort effort{time, stop,
                      [&](double done, const std::string& what) { bar.show(done, printable(what)); }};
  const auto tell = [&](const WrittenFile& file) {
    bar.clear();
    if (!file.problem.empty()) printError(file.problem);
  };
  const std::vector<WrittenFile> files = slurm.shards
                                             ? applyOnSlurm(slurm, input, plan(), destination, effort)
                                             : applyPlan(input, plan(), destination, effort, tell);
  bar.clear();
  const bool isOneFile = files.size() == 1 && files[0].name.empty();
  const std::string text =
      (isOneFile ? toAligned(readableTable(files[0])) : "") + printable(summaryOf(files)) + '\n';
  const bool isWhole = std::ranges::all_of(files, &std::string::empty, &WrittenFile::problem);
  return output.write(writtenTable(files), text) && isWhole ? success : somethingFailed;
}

}  // namespace

Command applyCommand() {
  const auto command = std::make_shared<Apply>();
  Option input{"INPUT", "", "A NetCDF or HDF5 file, a Zarr store, or a folder of them",
               [command](const std::string& text) { command->input = text; }, Option::Required};
  Option plan{"--plan", "PLAN.json", "As 'recommend --plan' writes it. Without one, it searches first.",
              [command](const std::string& text) { command->planPath = text; }};
  input.access = plan.access = Option::Reads;
  Options<SweepOptions> shard = sweepOptions().only({"--shard"});
  shard[0].help = "Write the Ith of N fair shares of a folder's files, from 1";
  return {
      "apply",
      "Write a NetCDF, HDF5 or Zarr file anew with better codecs and chunks, and check every value",
      "  packscope-cli apply climate.nc -o smaller.nc\n"
      "  packscope-cli apply climate.nc -o series.zarr --read-shape series --error 0.1%\n"
      "  packscope-cli apply field.h5 -o field-4.h5 -c shuffle+zlib:4 --chunk 24x16x16\n"
      "  packscope-cli apply archive -o packed --plan plan.json --slurm 20",
      joined({{input,
               {"-o,--output", "OUTPUT", "The new file, store or folder",
                [command](const std::string& text) { command->destination.path = text; }, Option::Value,
                oneOf({std::string(anyFile)})},
               plan},
              planOptions().storingIn(command->typed, &command->given),
              {{"--time", "TIME", "The most that a search may take (30s)",
                [command](const std::string& text) { command->time = parseDuration(text); }},
               {"--force", "", "Replace an output that exists", setFlag(command->destination.mayReplace),
                Option::Flag},
               command->output.csvOption()},
              shard.storingIn(command->sweep),
              command->slurm.options("Write a folder's files in N shards, as a Slurm job array")}),
      [command] { return command->run(); },
  };
}

}  // namespace packscope
