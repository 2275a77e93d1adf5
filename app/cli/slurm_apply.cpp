#include "app/cli/slurm_apply.h"

#include "app/arguments.h"
#include "core/base/text.h"
#include "core/os/output_files.h"
#include "core/request/plan_options.h"
#include "core/rewriting/folder_job.h"

namespace packscope {
namespace {

class ArchiveShards : public JobFolder {
 public:
  ArchiveShards(const FolderJob& job, const std::string& input, const FilePlan& plan,
                const Destination& destination, const Effort& effort)
      : JobFolder(job.folder(), job.name(), destination.shards),
        input_(input),
        plan_(plan),
        destination_(destination),
        effort_(effort) {}

  void update() override { files = writtenSoFar(input_, plan_, destination_); }

  Progress progress() const override {
    const size_t done = std::ranges::count(files, "", &WrittenFile::problem);
    return {static_cast<double>(done) / static_cast<double>(files.size()),
            fmt::format("Wrote {} of {}", formatCount(done), counted(files.size(), "file", "files")),
            shards() - unfinished().size()};
  }

  std::vector<unsigned> prepareMissing() override {
    const std::string planFile = stem() + "plan.json";
    writeFileAtomically(planFile, toJsonText(plan_));
    Words words = applyArguments(input_, destination_.path, plan_, planFile);
    words.insert(words.end(), {"--time", spellDuration(effort_.time)});
    if (destination_.mayReplace) words.emplace_back("--force");
    writeScript(commandLine("apply", words));
    const std::set<unsigned> missing = unfinished();
    for (const unsigned index : missing) std::filesystem::remove(fileOf(index, ".log"));
    return {missing.begin(), missing.end()};
  }

  std::string failureReasonOf(unsigned index) const override {
    return unfinished().contains(index) ? whyUnfinished(index) : "";
  }

  std::vector<WrittenFile> files;

 private:
  std::set<unsigned> unfinished() const {
    std::set<unsigned> indices;
    for (const WrittenFile& file : files) {
      if (!file.problem.empty()) indices.insert(file.shard);
    }
    return indices;
  }

  const std::string& input_;
  const FilePlan& plan_;
  const Destination& destination_;
  const Effort& effort_;
};

}  // namespace

std::vector<WrittenFile> applyOnSlurm(const SlurmOptions& slurm, const std::string& input,
                                      const FilePlan& plan, Destination destination, const Effort& effort) {
  checkApart(input, destination.path);
  destination.shards = slurm.shards;
  std::set<std::string> doneBefore;
  for (const WrittenFile& file : writtenSoFar(input, plan, destination)) {
    if (file.problem.empty()) doneBefore.insert(file.name);
  }
  ArchiveShards folder(FolderJob(input, plan, destination.path), input, plan, destination, effort);
  slurm.run(folder, effort.stop);
  for (WrittenFile& file : folder.files) file.wasDoneBefore = doneBefore.contains(file.name);
  if (folder.progress().fraction < 1) printError("the same command writes what is missing");
  return folder.files;
}

}  // namespace packscope
