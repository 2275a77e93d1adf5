#include "core/runs/lzbench.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "core/base/csv_reader.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"

namespace packscope {
namespace {

constexpr size_t mostRows = 100'000;
constexpr uint64_t largestFigure = uint64_t{1} << 50;

enum Column { Name, Compression, Decompression, OriginalSize, CompressedSize, Filename };

std::vector<std::string> columnsWith(const std::string& figure) {
  return {"compressor_name", "compression_" + figure, "decompression_" + figure,
          "original_size",   "compressed_size",       "filename"};
}

// The settings that lzbench's names can hold, by our names for them.
enum Setting { Window, Long, Acceleration };
constexpr std::array settingNames{"window", "long", "acceleration"};

struct Compressor {
  std::string codec;
  std::string version{};
  std::optional<int> level{};
  std::array<std::optional<int>, settingNames.size()> settings{};

  std::string specText() const {
    std::string text = codec + (level ? fmt::format(":{}", *level) : "");
    for (const Setting which : {Window, Long, Acceleration}) {
      if (const std::optional<int>& value = settings.at(which))
        text += fmt::format(":{}={}", settingNames.at(which), which == Long ? "on" : std::to_string(*value));
    }
    return text;
  }
};

// "zstd 1.5.7 --long -d24 -19", "zstd 1.5.7 --fast --5", "lz4fast 1.9.2 -17", "bsc 3.3.12 -m0 -e2" or
// "memcpy".
Compressor parseCompressor(const std::string& name) {
  std::vector<std::string> words = split(replaced(lowercase(name), {{"\u00a0", " "}, {"\u202f", " "}}), ' ');
  std::erase(words, "");
  if (words.empty()) throw Error("a row names no compressor");
  Compressor compressor{words[0]};
  if (words.size() > 1 && words.back().starts_with('-'))
    compressor.level = parseNumber<int>(words.back().substr(1));
  if (compressor.level) words.pop_back();
  for (std::string& word : std::span(words).subspan(1)) {
    if (const auto bits = word.starts_with("-d") ? parseNumber<int>(word.substr(2)) : std::nullopt) {
      compressor.settings[Window] = bits;
    } else if (word == "--long") {
      compressor.settings[Long] = 1;
    } else if (word == "beta" || std::isdigit(static_cast<unsigned char>(word[0]))) {
      compressor.version += (compressor.version.empty() ? "" : " ") + word;
    } else {
      std::erase_if(word, [](unsigned char letter) { return !std::isalnum(letter); });
      compressor.codec += '_' + word;
    }
  }
  std::ranges::replace(compressor.codec, '+', '_');  // In a spec it would follow a filter.

  // lzbench lists the fast modes of these two as codecs of their own.
  if (compressor.codec == "zstd_fast") compressor.codec = "zstd";
  if (compressor.level && (compressor.codec == "lz4fast" || compressor.codec == "lz4_fast")) {
    compressor.codec = "lz4";
    compressor.settings[Acceleration] = std::exchange(compressor.level, std::nullopt);
  }
  return compressor;
}

double amountIn(const CsvRecord& record, Column column, const char* what) {
  const auto amount = record.amount(column);
  // lzbench writes two decimals, so three digits may be a spreadsheet's thousands.
  const std::string& field = record.fields[column];
  const bool isAmbiguous = field.size() > 4 && field.find_first_of(".,") == field.size() - 4;
  if (!amount || isAmbiguous || *amount > largestFigure)
    throw Error("line {}: {} is '{}', not a plain number with at most two decimals", record.line, what,
                record.fields[column]);
  return *amount;
}

uint64_t bytesIn(const CsvRecord& record, Column column, const char* what) {
  const auto bytes = parseNumber<uint64_t>(record.fields[column]);
  if (!bytes || *bytes > largestFigure)
    throw Error("line {}: {} is '{}', not a whole number without separators", record.line, what,
                record.fields[column]);
  return *bytes;
}

class Importer {
 public:
  Importer(const Catalog& catalog, bool hasTimes) : catalog_(catalog), hasTimes_(hasTimes) {}

  void take(const CsvRecord& record) {
    // lzbench prints its progress and its settings among the rows, and all rows again when it sorts.
    const bool isRemark = record.fields[Decompression].empty() && record.fields[CompressedSize].empty() &&
                          !record.amount(Compression);
    if (isRemark || !seen_.insert(record.fields).second) return;
    if (seen_.size() > mostRows) throw Error("it has more than the limit of {} rows", formatCount(mostRows));
    for (const Column column : {Name, Filename}) {
      if (record.fields[column].empty())
        throw Error("line {} names no {}", record.line, column == Name ? "compressor" : "file");
    }

    Row row = rowOf(record);
    const auto [position, isNew] = positions_.try_emplace({row.dataset.get(), row.spec.text}, rows.size());
    if (isNew) return rows.push_back(std::move(row));
    Row& earlier = rows[position->second];
    if (earlier.compressedBytes != row.compressedBytes) {
      throw Error("line {}: {} has another size than before on this file; save each run on its own",
                  record.line, row.spec.label());
    }
    for (const TimingSample& sample : row.samples.counted) earlier.samples.add(sample, {});
  }

  std::vector<Row> rows;

 private:
  Row rowOf(const CsvRecord& record) {
    const Compressor compressor = parseCompressor(record.fields[Name]);
    Row row{datasetOf(record),
            {compressor.specText(), codecOf(compressor), compressor.level.value_or(0), {}}};
    for (size_t i = 0; i < settingNames.size(); ++i)
      row.spec.values.push_back(compressor.settings.at(i).value_or(row.spec.codec->parameters[i].byDefault));
    row.isImported = true;
    const uint64_t compressedBytes = bytesIn(record, CompressedSize, "the compressed size");
    const auto secondsIn = [&](Column column, const char* what) {
      const double figure = amountIn(record, column, what);
      if (figure == 0) return 0.0;
      const double seconds =
          hasTimes_ ? figure / 1e6 : static_cast<double>(row.dataset->totalBytes) / bytesPerMB / figure;
      if (seconds < 1e-12 || seconds > 1e9)
        throw Error("line {}: {} cannot be {}", record.line, what, figure);
      return seconds;
    };
    const Timing timing{secondsIn(Compression, "the figure for compression"),
                        secondsIn(Decompression, "the figure for decompression")};
    if (compressedBytes == 0 || timing.compress == 0 || timing.decompress == 0) {
      row.status = Status::Failed;
      row.problem = "lzbench gives 0, as it does after an error";
      return row;
    }
    row.status = Status::Provisional;
    row.compressedBytes = compressedBytes;
    row.survey = timing;
    row.samples.add({timing}, {});
    return row;
  }

  DatasetPtr datasetOf(const CsvRecord& record) {
    const std::string& path = record.fields[Filename];
    const uint64_t bytes = bytesIn(record, OriginalSize, "the original size");
    if (bytes == 0) throw Error("line {}: the original size is 0", record.line);
    DatasetPtr& known = datasets_[path];
    if (known && known->totalBytes != bytes)
      throw Error("line {}: {} has another size than before", record.line, path);
    if (known) return known;

    Dataset dataset;
    dataset.name = path.substr(path.find_last_of("/\\") + 1);
    if (dataset.name.empty() || names_.contains(dataset.name)) dataset.name = path;
    while (!names_.insert(dataset.name).second) dataset.name.insert(0, "./");
    dataset.title = dataset.name;
    dataset.description = "Measured by lzbench.";
    dataset.totalBytes = dataset.measuredBytes = bytes;
    dataset.messages = {{bytes}};
    return known = std::make_shared<const Dataset>(std::move(dataset));
  }

  CodecPtr codecOf(const Compressor& compressor) {
    auto& codec = codecs_[compressor.codec];
    if (!codec) {
      codec = std::make_shared<CodecInfo>();
      codec->name = codec->library = compressor.codec;
      codec->version = compressor.version;
      const CodecPtr ours = catalog_.find(compressor.codec);
      if (ours) codec->marker = ours->marker;
      // With our defaults, "brotli -d22" is the same configuration as our "brotli".
      for (const char* name : settingNames) {
        Parameter& parameter = codec->parameters.emplace_back(Parameter{name, "", 0, 0, 0, {}});
        for (const Parameter& known : ours ? ours->parameters : std::vector<Parameter>()) {
          if (known.name == name) parameter = known;
        }
      }
    }
    // The range need only hold the levels that are there, and show that there are levels.
    if (compressor.level) {
      codec->minLevel = std::min(codec->minLevel, *compressor.level);
      codec->maxLevel = std::max({codec->maxLevel, *compressor.level, 1});
    }
    return codec;
  }

  const Catalog& catalog_;
  bool hasTimes_;
  std::set<std::vector<std::string>> seen_;
  std::set<std::string> names_;
  std::map<std::string, DatasetPtr> datasets_;
  std::map<std::string, std::shared_ptr<CodecInfo>> codecs_;
  std::map<std::pair<const Dataset*, std::string>, size_t> positions_;
};

}  // namespace

bool hasLzbenchHeader(std::string_view start) {
  return hasCsvHeader(start, {"compressor_name", "compressed_size"});
}

std::vector<Row> rowsFromLzbench(std::string_view text, const Catalog& catalog) {
  const bool hasTimes = hasCsvHeader(text, {"compression_time_in_us"});
  if (!hasCsvHeader(text, {"original_size"}) && hasLzbenchHeader(text))
    throw Error(
        "it has no column 'Original size', as older versions of lzbench wrote; measure with a newer one");
  Importer importer(catalog, hasTimes);
  readCsv(text, columnsWith(hasTimes ? "time_in_us" : "speed"),
          [&](const CsvRecord& record) { importer.take(record); });
  if (importer.rows.empty()) throw Error("it has lzbench's header, but no results");
  return std::move(importer.rows);
}

}  // namespace packscope
