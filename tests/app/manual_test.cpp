// With PACKSCOPE_RENEW_MANUAL=1, these tests write the generated parts of the manual in place of checking
// them.
#include <regex>
#include <set>

#include "core/base/table_markup.h"
#include "core/base/text.h"
#include "core/os/output_files.h"
#include "core/tables/advice_tables.h"
#include "core/tables/codec_table.h"
#include "core/tables/evidence_tables.h"
#include "core/tables/finding_table.h"
#include "core/tables/item_tables.h"
#include "core/tables/listing_tables.h"
#include "core/tables/plan_tables.h"
#include "core/tables/result_tables.h"
#include "core/tables/transfer_tables.h"
#include "core/worker/installed_codecs.h"
#include "tests/support/cli_test.h"

namespace {

std::filesystem::path referencePage(const std::string& name) {
  return sourceFolder() / "docs/reference" / name;
}

// The part stands between two comments in the page.
void expectGenerated(const std::string& pageName, const std::string& part, const std::string& text) {
  std::string page = contentOf(referencePage(pageName));
  const std::string opening = "<!-- generated: " + part + " -->\n";
  const size_t openingAt = page.find(opening);
  const size_t end = page.find("<!-- end -->", openingAt);
  ASSERT_NE(end, std::string::npos) << pageName << " has no place for " << part;
  const size_t start = openingAt + opening.size();
  const std::string wanted = '\n' + text + '\n';
  if (std::getenv("PACKSCOPE_RENEW_MANUAL"))
    writeFileAtomically(referencePage(pageName), page.replace(start, end - start, wanted));
  else
    EXPECT_EQ(page.substr(start, end - start), wanted) << "docs/README.md tells how to renew " << pageName;
}

void expectColumns(const std::string& part, const Table& table) {
  std::string text = "| Column | Meaning |\n|---|---|\n";
  for (size_t i = 0; i < table.columns.size(); ++i) {
    EXPECT_NE(table.meanings.at(i), "") << part << " does not describe " << table.columns[i];
    text += fmt::format("| `{}` | {} |\n", table.columns[i], table.meanings[i]);
  }
  expectGenerated("columns.md", part, text);
}

std::string proseOf(const std::filesystem::path& page) {
  std::string text;
  bool isCode = false;
  for (const std::string& line : split(contentOf(page), '\n')) {
    if (line.starts_with("```")) isCode = !isCode;
    if (!isCode) text += line + '\n';
  }
  return text;
}

// As GitHub names a page's headings.
std::set<std::string> anchorsOf(const std::filesystem::path& page) {
  std::set<std::string> anchors;
  for (const std::string& line : split(proseOf(page), '\n')) {
    if (!line.starts_with('#')) continue;
    std::string anchor = replaced(lowercase(line.substr(line.find(' ') + 1)), {{" ", "-"}});
    std::erase_if(anchor, [](unsigned char c) { return !std::isalnum(c) && c != '-' && c != '_'; });
    anchors.insert(anchor);
  }
  return anchors;
}

}  // namespace

TEST(Manual, ListsEveryOption) {
  const Scratch scratch;
  for (const std::string program : {"packscope-cli", "packscope", "packscope-tensor"}) {
    // Some presets build no window.
    if (program == "packscope" && !exists(buildFolder() / "bin" / program)) continue;
    const Finished printed = runCommand(program + " --markdown", scratch);
    ASSERT_EQ(printed.status, 0) << printed.errors;
    expectGenerated("commands.md", program, printed.output);
  }
}

TEST(Manual, ListsEveryCodec) {
  const Catalog installed = installedCodecs();
  const std::string table = toMarkdown(documentationTable(installed));
  // A codec that this build lacks keeps the line that it has.
  const std::vector<std::string> lines = split(table + contentOf(referencePage("codecs.md")), '\n');
  std::string text = lines[0] + '\n' + lines[1] + '\n';
  for (const CodecPtr& codec : installed.codecs()) {
    const auto line = std::ranges::find_if(
        lines, [&](const std::string& one) { return one.starts_with("| " + codec->name + " |"); });
    if (line != lines.end()) text += *line + '\n';
  }
  expectGenerated("codecs.md", "codecs", text);
}

TEST(Manual, DescribesEveryColumn) {
  const DatasetPtr dataset = datasetOf(prose(10'000));
  const std::vector<Row> rows = survey(dataset, "lz4");
  Result paired = resultOf(rows.at(0));
  paired.paired = Result::Paired{};
  Dataset lines = *dataset;
  lines.cutting.linesPerMessage = 1;
  paired.dataset = std::make_shared<const Dataset>(lines);
  const Route route{.volumeBytes = 1'000'000};
  expectColumns("bench", benchTable({paired}));
  expectColumns("compare", comparisonTable(Comparison({}, {})));
  expectColumns("transfer", transferTable(Study(dataset, 0, rows, route)));
  expectColumns("recommend", recommendationTable({{route}, {dataset, rows}}));
  expectColumns("recommend for storage", recommendationTable({{route, Goal::Storage}, {dataset, rows}}));
  expectColumns("apply", writtenTable({}));
  expectColumns("send", sendTable({}, *dataset, {}));
  expectColumns("inspect", tabulate(std::vector<Item>(), itemColumns()));
  expectColumns("inspect with a bound", tabulate(std::vector<DatasetItem>(), boundColumns({})));
  expectColumns("explain", findingTable("", {}));
  expectColumns("evidence", evidenceTable({}));
  expectColumns("codecs", codecTable(catalog()));
  expectColumns("datasets", datasetTable({}));
  expectColumns("links", linkTable({}));
  expectColumns("buses", busTable({}));
  expectColumns("fetch", corpusFileTable({}));
  expectColumns("heat map", heatTable(HeatMap({}, Metric::Ratio, false)));
  expectColumns("halo exchange", haloTable(HaloStudy({}, {}, 64)));
}

TEST(Manual, LinksLeadToFilesAndHeadings) {
  std::vector<std::filesystem::path> pages{sourceFolder() / "README.md", sourceFolder() / "CHANGELOG.md"};
  for (const char* folder : {"docs", "datasets", "resources"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(sourceFolder() / folder)) {
      if (entry.path().extension() == ".md") pages.push_back(entry.path());
    }
  }
  const std::regex relativeLink(R"(\]\(([^):#]*)(?:#([^)]*))?\))");
  size_t count = 0;
  for (const std::filesystem::path& page : pages) {
    const std::string text = proseOf(page);
    for (std::sregex_iterator link(text.begin(), text.end(), relativeLink), end; link != end;
         ++link, ++count) {
      const std::filesystem::path target = link->str(1).empty() ? page : page.parent_path() / link->str(1);
      EXPECT_TRUE(exists(target) && (link->str(2).empty() || anchorsOf(target).contains(link->str(2))))
          << page << " has a broken link: " << link->str();
    }
  }
  EXPECT_GT(count, pages.size());
}
