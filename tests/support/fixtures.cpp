#include "tests/support/fixtures.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <array>
#include <fstream>
#include <random>
#include <thread>

#include "core/base/csv_reader.h"
#include "core/base/text.h"
#include "core/datasets/dataset_builder.h"
#include "core/os/host.h"
#include "core/worker/installed_codecs.h"
#include "core/worker/worker.h"

namespace packscope::test {

namespace fs = std::filesystem;

namespace {

// Tests that run side by side would otherwise wait for each other's samples.
struct PrivateTemporaryFolder {
  PrivateTemporaryFolder() { setenv("TMPDIR", folder.path().c_str(), 1); }
  Scratch folder;
} const privateTemporaryFolder;

}  // namespace

Scratch::Scratch()
    : folder_(fs::temp_directory_path() / fmt::format("packscope-test-{:x}", std::random_device()())) {
  fs::create_directory(folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view content) const {
  fs::create_directories((folder_ / name).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string Scratch::writeTrace(const std::string& name, std::string_view calls, std::string_view payload,
                                std::string_view about) const {
  write(name + "/calls.csv", calls);
  write(name + "/payload.bin", payload);
  write(name + "/about.json", about);
  return path(name);
}

std::string noise(size_t bytes, unsigned seed) {
  std::mt19937 random(seed);
  std::string text(bytes, '\0');
  for (char& byte : text) byte = static_cast<char>(random());
  return text;
}

std::string prose(size_t bytes) {
  constexpr std::array words{"tensor ", "link ",  "the ",     "ratio ",   "of ",
                             "a ",      "chunk ", "travels ", "slowly, ", "GPU.\n"};
  std::mt19937 random(1);
  std::string text;
  while (text.size() < bytes) text += words.at(random() % words.size());
  return text.substr(0, bytes);
}

std::string contentOf(const std::string& path) { return readFile(path, GiB); }

std::string bytesOf(const Dataset& dataset) {
  const Mapping mapping = Mapping::readOnly(dataset.open(), dataset.measuredBytes);
  return {mapping.bytes().begin(), mapping.bytes().end()};
}

DatasetPtr datasetOf(std::string_view bytes, const std::string& name) {
  return std::make_shared<const Dataset>(datasetFromMemory(
      name, {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()}, {{bytes.size()}}));
}

fs::path sourceFolder() { return SOURCE_FOLDER; }

fs::path buildFolder() { return libraryFolder().parent_path().parent_path(); }

const Catalog& catalog() {
  static const Catalog all =
      installedCodecs({buildFolder() / "tests/modules/faulty.so", buildFolder() / "tests/modules/runs.so"});
  return all;
}

std::vector<Spec> specs(std::string_view text) { return parseSpecs(text, catalog()); }

std::vector<Row> survey(const DatasetPtr& dataset, std::string_view specText, uint64_t chunkBytes) {
  return measure(planRows({dataset}, specs(specText), chunkBytes),
                 {.refineBudget = Seconds(0), .timeout = Seconds(300)});
}

std::string records(size_t count) {
  std::minstd_rand random;
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    text +=
        fmt::format(
            R"({{"request": {}, "origin": "warehouse {}", "status": "delivered on time", "by": "night freight"}})",
            random() % 1000, random() % 10) +
        '\n';
  }
  return text;
}

std::string writeOtherZstd(const Scratch& scratch) {
  const CodecInfo& zstd = *catalog().require("zstd");
  const std::filesystem::path library = Worker().librariesOf(zstd.module).back().file;
  std::string bytes = contentOf(std::filesystem::canonical(library));
  const std::string version = zstd.version + '\0';
  for (size_t at = bytes.find(version); at != bytes.npos; at = bytes.find(version, at + 1))
    bytes.replace(at, 5, "9.9.9");
  std::filesystem::create_directories(scratch.path("other/lib"));
  scratch.write("other/lib/" + library.filename().string(), bytes);
  return scratch.path("other");
}

Row scriptedRow(const DatasetPtr& dataset, std::string_view spec, uint64_t compressedBytes,
                const std::vector<double>& compressSeconds, double decompressSeconds) {
  Row row{dataset, specs(spec).at(0)};
  const auto record = [&](double seconds) {
    row.record(
        {.timing = {seconds, decompressSeconds},
         .chunks = {{compressedBytes, static_cast<float>(seconds), static_cast<float>(decompressSeconds)}},
         .pace = calmPace,
         .calm = calmPace});
  };
  record(compressSeconds.at(0));
  for (const double seconds : compressSeconds) record(seconds);
  return row;
}

std::string failureOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& failure) {
    return failure.what();
  }
  return "nothing was thrown";
}

Finished runCommand(const std::string& command, const Scratch& in) {
  const Scratch streams;
  const int status =
      std::system(fmt::format("cd '{}' && PATH='{}':$PATH && export HOME=$PWD XDG_CONFIG_HOME= "
                              "XDG_CACHE_HOME= XDG_STATE_HOME= && {{ {}\n}} >'{}' 2>'{}'",
                              in.path(), (buildFolder() / "bin").string(), command, streams.path("out"),
                              streams.path("err"))
                      .c_str());
  return {WEXITSTATUS(status), contentOf(streams.path("out")), contentOf(streams.path("err"))};
}

void installProgram(const Scratch& in, const std::string& prefix, const std::string& parts) {
  // A copy, since the program looks for its parts beside its real path.
  runCommand(
      fmt::format("mkdir -p {0}/bin {0}/lib/packscope/codecs && cp -n '{1}/bin/packscope-cli' {0}/bin; "
                  "for part in packscope-worker {2}; do "
                  "cp -rsf '{1}/lib/packscope/'$part {0}/lib/packscope; done",
                  prefix, buildFolder().string(), parts),
      in);
}

std::vector<CsvRow> parseCsv(std::string_view text) {
  const std::vector<std::string> columns = split(text.substr(0, text.find('\n')), ',');
  std::vector<CsvRow> rows;
  readCsv(text, columns, [&](const CsvRecord& record) {
    CsvRow& row = rows.emplace_back();
    for (size_t i = 0; i < columns.size(); ++i) row[columns[i]] = record.fields[i];
  });
  return rows;
}

std::vector<int> processesWith(const char* command, const char* file, const std::string& mark) {
  const auto has = [](const fs::path& path, const std::string& text) {
    std::string all;
    std::getline(std::ifstream(path), all, '\1');
    return all.find(text) != std::string::npos;
  };
  std::vector<int> ids;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    if (std::isdigit(entry.path().filename().string()[0]) && has(entry.path() / "comm", command) &&
        has(entry.path() / file, mark))
      ids.push_back(std::stoi(entry.path().filename()));
  }
  return ids;
}

std::vector<int> workersOf(int parent) {
  std::vector<int> workers;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    int id = 0;
    int itsParent = 0;
    std::string name;
    std::string state;
    std::ifstream(entry.path() / "stat") >> id >> name >> state >> itsParent;
    if (name.starts_with("(packscope-work") && itsParent == parent) workers.push_back(id);
  }
  return workers;
}

bool eventually(const std::function<bool()>& condition) {
  for (const auto start = Clock::now(); Clock::now() - start < Seconds(60);
       std::this_thread::sleep_for(Seconds(0.005))) {
    if (condition()) return true;
  }
  return false;
}

}  // namespace packscope::test
