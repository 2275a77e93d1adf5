#include "core/rewriting/archive.h"

#include <set>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/os/output_files.h"
#include "core/os/temporary_file.h"
#include "core/rewriting/folder_job.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;
using Member = FolderMembers::Member;

fs::path withoutSlash(const fs::path& path) { return path.has_filename() ? path : path.parent_path(); }

// Runs the work on one file, whose name any Error then has.
auto withNameOf(const fs::path& input, const Effort& effort, auto work) try {
  return work();
} catch (const UsageError&) {
  throw;
} catch (const Error& failure) {
  if (effort.stop.stop_requested()) throw Error("{}: it was stopped", input.string());
  if (std::string_view(failure.what()).find(input.string()) != std::string_view::npos) throw;
  throw Error("{}: {}", input.string(), failure.what());
}

Effort partOf(const Effort& whole, double from, double to, const std::string& name = {}) {
  return {whole.time, whole.stop, [=](double done, const std::string& what) {
            whole.show(from + (to - from) * done, name.empty() ? what : name + ": " + what);
          }};
}

// A slip in a name would leave an array to another bound than was meant.
void checkNames(const FilePlan& asked, std::span<const DatasetItem> items,
                const std::vector<ItemPlan>& planned) {
  if (asked.items.empty() ||
      std::ranges::any_of(asked.items, [](const ItemPlan& item) { return !item.bound; }))
    asked.bound.checkRules(items);
  std::set<std::string> unused;
  for (const ItemPlan& item : asked.items) unused.insert(item.name.substr(item.name.starts_with('/')));
  const auto unnamed =
      std::ranges::find_if(planned, [&](const ItemPlan& item) { return !unused.contains(item.name); });
  for (const DatasetItem& item : items) unused.erase(item.name);
  if (!unused.empty() && unnamed != planned.end())
    throw UsageError("the plan names '{}', which the input lacks, and not '{}', which it has",
                     *unused.begin(), unnamed->name);
}

void addItemsOf(const SourceFile& source, std::vector<DatasetItem>& items) {
  for (const FoundItem& item : source.contents->items) items.push_back({{item.name}});
}

// A few files stand for all. Each takes the choices of those before, so that like files are stored alike.
FilePlan planFolder(const fs::path& folder, const FilePlan& asked, Crew& crew, const Effort& effort,
                    Purpose purpose) {
  std::vector<Member> members = FolderMembers(folder, effort.stop).all;
  FilePlan plan = asked;
  FilePlan::Total& total = plan.total = {};
  for (const Member& member : members) {
    total.storedBytes += member.bytes;
    total.otherBytes += member.isRewritten ? 0 : member.bytes;
  }
  std::erase_if(members, [](const Member& member) { return !member.isRewritten; });
  total.files = members.size();
  const size_t count = std::min<size_t>(members.size(), purpose == Purpose::Advice ? 8 : 3);
  std::vector<FilePlan::Total> measured;
  std::vector<DatasetItem> items;
  std::set<std::string> planned;
  std::set<FileFormat> formats;
  std::optional<Error> problem;
  for (size_t i = 0; i < count; ++i) {
    const Member& member = members[(2 * i + 1) * members.size() / (2 * count)];
    Effort part = partOf(effort, static_cast<double>(i) / static_cast<double>(count),
                         static_cast<double>(i + 1) / static_cast<double>(count), member.name);
    part.time /= static_cast<double>(count);
    try {
      withNameOf(folder / member.name, effort, [&] {
        SourceFile source(folder / member.name, asked.format, effort.stop);
        const FilePlan own = planFile(source, plan, crew, part, purpose);
        addItemsOf(source, items);
        measured.push_back(own.total);
        formats.insert(own.format);
        for (const ItemPlan& item : own.items) {
          if (!planned.insert(item.name).second) continue;
          const auto known = std::ranges::find(plan.items, item.name, &ItemPlan::name);
          (known == plan.items.end() ? plan.items.emplace_back() : *known) = item;
        }
      });
    } catch (const UsageError&) {
      throw;
    } catch (const Error& failure) {  // Writing will name it.
      if (effort.stop.stop_requested()) throw;
      problem.emplace(failure);
    }
  }
  if (measured.empty()) {
    if (purpose == Purpose::Advice) throw Error("{}", problem->what());
    return plan;
  }
  checkNames(asked, items, plan.items);
  if (formats.size() == 1 && measured.size() == members.size()) plan.format = *formats.begin();

  const auto sumOf = [&](uint64_t FilePlan::Total::*bytes) {
    double sum = 0;
    for (const FilePlan::Total& one : measured) sum += static_cast<double>(one.*bytes);
    return sum;
  };
  const double stored = sumOf(&FilePlan::Total::storedBytes);
  const double share = sumOf(&FilePlan::Total::bytes) / stored;
  const auto all = static_cast<double>(total.storedBytes - total.otherBytes);
  double widest = measured.size() < 3 ? share / 2 : 0.01 * share;
  for (const FilePlan::Total& one : measured)
    widest = std::max(
        widest, std::abs(static_cast<double>(one.bytes) / static_cast<double>(one.storedBytes) - share));
  total.measuredFiles = measured.size();
  total.bytes = total.otherBytes + std::llround(all * share);
  total.intervalBytes =
      std::llround(sumOf(&FilePlan::Total::intervalBytes) * all / stored + 1.5 * widest * (all - stored));
  total.otherBytes += std::llround(sumOf(&FilePlan::Total::otherBytes) * all / stored);
  return plan;
}

void checkFree(const fs::path& output, bool mayReplace) {
  std::error_code ignored;
  const fs::file_status status = fs::status(output, ignored);
  if (!fs::exists(status)) return;
  if (fs::is_other(status)) throw Error("cannot write {}: it is no regular file", output.string());
  if (isFolderOfFiles(output) && !fs::is_empty(output, ignored))
    throw Error("cannot write {}: it is a folder with other files", output.string());
  if (!mayReplace) throw Error("{} exists already; --force replaces it", output.string());
}

uint64_t hashOfFile(const fs::path& path) {
  const InputFile file(path);
  std::vector<uint8_t> piece;
  uint64_t offset = 0;
  return xxh3OfPieces([&]() -> std::span<const uint8_t> {
    piece.resize(std::min(file.size() - offset, MiB));
    file.read(std::exchange(offset, offset + piece.size()), piece);
    return piece;
  });
}

void copyChecked(const fs::path& input, const Draft& draft) {
  std::error_code failure;
  fs::copy_file(input, draft.path(), failure);
  if (failure) throw Error("it cannot be copied: {}", failure.message());
  if (hashOfFile(input) != hashOfFile(draft.path())) throw Error("its copy came back with other bytes");
  draft.sync();
}

// One of a folder's files if there is a job.
WrittenFile writeFile(const fs::path& input, WrittenFile file, const FilePlan* asked, bool mayReplace,
                      Crew& crew, const Effort& effort, const FolderJob* job) {
  return withNameOf(input, effort, [&] {
    checkApart(input, file.output);
    checkFree(file.output, mayReplace);
    const std::optional<FileStamp> stamp = stampOf(input);
    std::optional<SourceFile> source;
    std::optional<FilePlan> plan;
    if (asked)
      plan = planFile(source.emplace(input, asked->format, effort.stop), *asked, crew, partOf(effort, 0, 0.1),
                      Purpose::Writing);
    if (asked && !job) {
      std::vector<DatasetItem> items;
      addItemsOf(*source, items);
      checkNames(*asked, items, plan->items);
    }
    if (job) createFolder(file.output.parent_path());
    Draft draft(file.output, mayReplace);
    if (plan) {
      file.items = writeChecked(*source, *plan, draft, crew, partOf(effort, 0.1, 1));
    } else {
      copyChecked(input, draft);
    }
    const FileStamp made = stampOf(draft.path()).value_or(FileStamp());
    file.total = plan ? plan->total : FilePlan::Total{1, 1, made.bytes, made.bytes, 0, made.bytes};
    file.bytes = made.bytes;
    if (job) job->noteDone(file, stamp, made);
    draft.commit(input);
    return file;
  });
}

fs::path outputOf(const Member& member, const fs::path& input, FileFormat format, const fs::path& folder) {
  const bool becomesStore =
      member.isRewritten && format == FileFormat::Zarr && !fs::is_directory(input / member.name);
  return folder / (becomesStore ? fs::path(member.name).replace_extension(".zarr") : fs::path(member.name));
}

}  // namespace

std::vector<FileFormat> formatsToWrite(const Contents& contents) {
  if (contents.whole || contents.received) return {};
  if (!isFolderOfFiles(contents.path)) return formatsOfFile(contents);
  const FoundItem* largest = nullptr;
  uint64_t bytes[2] = {};
  for (const FoundItem& item : contents.items) {
    const bool isRewritten = item.origin.tree == &contents.trees[0] && !formatsOf(item).empty();
    bytes[isRewritten] += item.bytes;
    if (isRewritten && (!largest || item.bytes > largest->bytes)) largest = &item;
  }
  return bytes[1] > bytes[0] ? formatsOf(*largest) : std::vector<FileFormat>();
}

std::vector<FileFormat> formatsToWrite(const fs::path& input, const std::stop_token& stop) try {
  if (isStream(input)) return {};
  if (!isFolderOfFiles(input)) return formatsOfFile(*listContents(input, {.opensAll = true}, {.stop = stop}));
  const std::vector<Member> members = FolderMembers(input, stop).all;
  // A folder with one such file among many others is not about that file.
  uint64_t bytes[2] = {};
  for (const Member& member : members) bytes[member.isRewritten] += member.bytes;
  if (bytes[1] < bytes[0]) return {};
  return formatsToWrite(input / std::ranges::find(members, true, &Member::isRewritten)->name, stop);
} catch (const Error&) {
  return {};
}

void checkApart(const fs::path& input, const fs::path& output) {
  if (liesIn(output, input) || liesIn(input, output))
    throw UsageError("{} would touch the input {}; give the output another name, outside it", output.string(),
                     input.string());
}

// NetCDF 4 is HDF5, so either may have the other's ending.
FileFormat formatNamedBy(const fs::path& output, FileFormat planned) {
  const std::string ending = lowercase(withoutSlash(output).extension().string());
  if (ending == ".zip") throw UsageError("a store is written as a folder, so its name cannot end in .zip");
  if (ending == ".zarr") return FileFormat::Zarr;
  if (planned == FileFormat::Hdf5 || planned == FileFormat::NetCdf) return planned;
  if (ending == ".nc" || ending == ".nc4") return FileFormat::NetCdf;
  return ending == ".h5" || ending == ".hdf5" ? FileFormat::Hdf5 : planned;
}

fs::path suggestedOutput(const fs::path& input, FileFormat format) {
  const fs::path whole =
      withoutSlash(input.filename() == "." || input.filename() == ".." ? fs::weakly_canonical(input) : input);
  if (isFolderOfFiles(input)) return whole.string() + ".packed";
  const fs::path bare =
      whole.extension() == ".zip" || whole.extension() == ".gz" ? fs::path(whole).replace_extension() : whole;
  return fs::path(bare).replace_extension(".packed" +
                                          (format == FileFormat::Zarr ? ".zarr" : bare.extension().string()));
}

FilePlan planInput(const fs::path& input, FilePlan asked, const Effort& effort, Purpose purpose) {
  Crew crew(effort.stop);
  if (isFolderOfFiles(input)) return planFolder(input, asked, crew, effort, purpose);
  return withNameOf(input, effort, [&] {
    SourceFile source(input, asked.format, effort.stop);
    FilePlan plan = planFile(source, asked, crew, effort, purpose);
    std::vector<DatasetItem> items;
    addItemsOf(source, items);
    checkNames(asked, items, plan.items);
    return plan;
  });
}

std::vector<WrittenFile> applyPlan(const fs::path& input, const FilePlan& plan,
                                   const Destination& destination, const Effort& effort,
                                   const std::function<void(const WrittenFile&)>& onFile) {
  Crew crew(effort.stop);
  if (!isFolderOfFiles(input))
    return {
        writeFile(input, {.output = destination.path}, &plan, destination.mayReplace, crew, effort, nullptr)};

  checkApart(input, destination.path);
  const FolderMembers members(input, effort.stop, destination.shards);
  std::set<fs::path> outputs;
  for (const Member& member : members.all) {
    if (const fs::path output = outputOf(member, input, plan.format, destination.path);
        !outputs.insert(output).second)
      throw Error("{} and another file of {} would both become {}", member.name, input.string(),
                  output.string());
  }
  const FolderJob job(input, plan, destination.path);
  FilePlan shared =
      job.plan([&] { return planFolder(input, plan, crew, partOf(effort, 0, 0), Purpose::Writing); });
  shared.format = plan.format;
  std::vector<Member> share = members.all;
  std::erase_if(share, [&](const Member& member) { return member.shard != destination.shard; });
  double all = 1;
  for (const Member& member : share) all += static_cast<double>(member.bytes);
  double done = 0;
  std::vector<WrittenFile> files;
  const auto write = [&](const Member& member, Crew& hands, const Effort& part) {
    WrittenFile file{member.name, outputOf(member, input, plan.format, destination.path)};
    try {
      if (std::optional<WrittenFile> before = job.doneBefore(file.name, file.output)) return *before;
      return writeFile(input / member.name, file, member.isRewritten ? &shared : nullptr,
                       destination.mayReplace, hands, part, &job);
    } catch (const Error& failure) {
      if (effort.stop.stop_requested()) throw;
      const bool isNamed = std::string_view(failure.what()).find(member.name) != std::string_view::npos;
      file.problem =
          isNamed ? failure.what() : fmt::format("{}: {}", (input / member.name).string(), failure.what());
      return file;
    }
  };
  const auto note = [&](const Member& member, const WrittenFile& file) {
    files.push_back(file);
    effort.show(done += static_cast<double>(member.bytes) / all, member.name);
    if (onFile) onFile(file);
  };
  // A small file keeps only one core busy, so those go side by side.
  const auto small = std::stable_partition(share.begin(), share.end(), [&](const Member& member) {
    return static_cast<double>(member.bytes) > std::min(all / 2 / crew.size(), 32e6);
  });
  for (const Member& member : std::span(share.begin(), small))
    note(member, write(member, crew,
                       partOf(effort, done, done + static_cast<double>(member.bytes) / all, member.name)));
  crew.inOrder(share.end() - small, 0, [&](Hand& /*hand*/, uint64_t index) {
    const Member& member = small[static_cast<ptrdiff_t>(index)];
    Crew alone(effort.stop, 1);
    return [&, file = write(member, alone, {effort.time, effort.stop})] { note(member, file); };
  });
  std::ranges::sort(files, {}, &WrittenFile::name);
  if (members.skipped > 0 && destination.shard == 1) {
    files.push_back(
        {.problem = fmt::format("{}: left out {}", input.string(),
                                counted(members.skipped, "entry that is no file, such as a link to a folder",
                                        "entries that are no files, such as links to folders"))});
    if (onFile) onFile(files.back());
  }
  return files;
}

std::vector<WrittenFile> writtenSoFar(const fs::path& input, const FilePlan& plan,
                                      const Destination& destination) {
  const FolderMembers members(input, {}, destination.shards);
  const FolderJob job(input, plan, destination.path);
  std::vector<WrittenFile> files;
  for (const Member& member : members.all) {
    const fs::path own = outputOf(member, input, plan.format, destination.path);
    files.push_back(job.doneBefore(member.name, own)
                        .value_or(WrittenFile{member.name, own, member.name + " is not written"}));
    files.back().shard = member.shard;
  }
  return files;
}

}  // namespace packscope
