#include "core/rewriting/folder_job.h"

#include <unistd.h>

#include <set>

#include "core/base/hash.h"
#include "core/os/json_file.h"
#include "core/os/output_files.h"

namespace packscope {
namespace {

namespace fs = std::filesystem;

constexpr std::array storeMarks{".zgroup", ".zarray", "zarr.json"};

bool isHdf5OrNetCdf(const StoredFile& file) {
  const Format* format = formatOfFile(file.name, file.start(signatureBytes));
  if (!format)
    format = formatBehindUserBlock(file.bytes, [&](uint64_t place) { return file.textAt(place, 8); });
  return format &&
         (format->reader == std::string_view("hdf5") || format->reader == std::string_view("netcdf"));
}

// The largest first, each to the share that has least, so that all end at about the same time.
void shareOut(std::vector<FolderMembers::Member>& members, unsigned shards) {
  std::ranges::stable_sort(members, std::greater(), &FolderMembers::Member::bytes);
  std::set<std::pair<uint64_t, unsigned>> loads;
  for (unsigned i = 1; i <= shards; ++i) loads.emplace(0, i);
  for (FolderMembers::Member& member : members) {
    const auto [bytes, least] = loads.extract(loads.begin()).value();
    loads.emplace(bytes + member.bytes + 1, member.shard = least);
  }
  std::ranges::sort(members, {}, &FolderMembers::Member::name);
}

Json jsonOf(const std::optional<FileStamp>& stamp) {
  return stamp ? Json{stamp->bytes, stamp->modifiedSeconds, stamp->modifiedNanoseconds} : Json();
}

}  // namespace

bool isFolderOfFiles(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) &&
         std::ranges::none_of(storeMarks, [&](const char* mark) { return fs::exists(path / mark, ignored); });
}

FolderMembers::FolderMembers(const fs::path& folder, const std::stop_token& stop, unsigned shards) {
  const FolderWalk walk = walkFolder(folder, stop);
  skipped = walk.skipped;
  std::set<std::string> stores;
  for (const StoredFile& file : walk.tree.files) {
    if (std::ranges::count(storeMarks, fs::path(file.name).filename()) > 0)
      stores.insert(fs::path(file.name).parent_path());
  }
  for (const StoredFile& file : walk.tree.files) {
    size_t end = file.name.find('/');
    while (end != std::string::npos && !stores.contains(file.name.substr(0, end)))
      end = file.name.find('/', end + 1);
    const std::string name = file.name.substr(0, end);
    if (all.empty() || all.back().name != name)
      all.push_back({name, 0, end != std::string::npos || isHdf5OrNetCdf(file)});
    all.back().bytes += file.bytes;
  }
  if (std::ranges::none_of(all, &Member::isRewritten))
    throw Error("the folder {} holds no NetCDF or HDF5 file, and no Zarr store", folder.string());
  shareOut(all, shards);
}

FolderJob::FolderJob(const fs::path& input, const FilePlan& asked, const fs::path& output) : input_(input) {
  const fs::path target = fs::weakly_canonical(fs::absolute(output / ".")).lexically_normal();
  const fs::path whole = target.has_filename() ? target : target.parent_path();
  createFolder(whole);
  const bool fitsBeside = access(whole.parent_path().c_str(), W_OK) == 0;
  folder_ = fitsBeside ? fs::path(whole.string() + ".progress") : whole / ".progress";
  createFolder(folder_);
  FilePlan choices = asked;
  for (ItemPlan& item : choices.items) item.measuredAs = 0;
  name_ = hashText(xxh3(toJsonText(choices)));
}

FilePlan FolderJob::plan(const std::function<FilePlan()>& make) const {
  if (!stampOf(planFile())) {
    const std::string text = toJsonText(make());
    try {
      OutputFile file(planFile(), {.mayReplace = false});
      file.write({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
      file.commit();
    } catch (const Error&) {
      if (!stampOf(planFile())) throw;
    }
  }
  return readPlanFile(planFile());
}

fs::path FolderJob::receiptOf(const std::string& name) const {
  return folder_ / (hashText(xxh3(name)) + ".json");
}

void FolderJob::noteDone(const WrittenFile& file, const std::optional<FileStamp>& input,
                         const FileStamp& output) const {
  Json items = Json::array();
  for (const auto& [plan, bytes, maxError] : file.items) {
    items.push_back({plan.name, plan.spec, plan.chunk, plan.bound->text(), plan.errorBound, plan.stored.bytes,
                     plan.promise.bytes, plan.promise.intervalBytes, bytes, maxError});
  }
  const FilePlan::Total& total = file.total;
  writeFileAtomically(
      receiptOf(file.name),
      toText({{"format", 1},
              {"file", file.name},
              {"job", name_},
              {"input", jsonOf(input)},
              {"output", jsonOf(output)},
              {"total", {total.storedBytes, total.bytes, total.intervalBytes, total.otherBytes}},
              {"items", items}}));
}

std::optional<WrittenFile> FolderJob::doneBefore(const std::string& name, const fs::path& output) const try {
  std::optional<WrittenFile> file;
  if (!stampOf(receiptOf(name))) return file;
  readVersionedJson(receiptOf(name), GiB, 1, [&](const Json& json) {
    const std::optional<FileStamp> stamp = stampOf(output);
    if (json.at("job") != name_ || json.at("input") != jsonOf(stampOf(input_ / name)) ||
        json.at("output") != jsonOf(stamp))
      return;
    const Json& total = json.at("total");
    file = {name, output, {}, true, {1, 1, total.at(0), total.at(1), total.at(2), total.at(3)}, stamp->bytes};
    for (const Json& item : json.at("items")) {
      ItemPlan plan{item.at(0), item.at(1), item.at(2),
                    item.at(3) == "" ? ErrorBound() : parseItemBound(item.at(3).get<std::string>())};
      plan.errorBound = item.at(4);
      plan.stored.bytes = item.at(5);
      plan.promise = {plan.spec, plan.chunk, item.at(6), item.at(7)};
      file->items.push_back({plan, item.at(8), item.at(9)});
    }
  });
  return file;
} catch (const Error&) {
  return std::nullopt;  // The output is then not taken for done, and not replaced unasked either.
}

}  // namespace packscope
