#include "core/corpora/fetch.h"

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/output.h"
#include "app/cli/progress_bar.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/signals.h"
#include "core/tables/listing_tables.h"

namespace packscope {
namespace {

struct Fetch {
  std::vector<std::string> names;
  Output output;

  int run() const;
  std::vector<Corpus> wanted(const std::vector<Corpus>& known) const;
};

std::string listing(const std::vector<Corpus>& corpora) {
  const Table table =
      tabulate<Corpus>(corpora, {{"corpus", &Corpus::name},
                                 {"files", [](const Corpus& corpus) { return corpus.files.size(); }},
                                 {"fetched", &Corpus::countFetched},
                                 {"credit", &Corpus::credit}});
  return toAligned(table) +
         "\n'packscope-cli fetch NAME' downloads a corpus, or one file such as silesia/dickens.\n";
}

std::vector<Corpus> Fetch::wanted(const std::vector<Corpus>& known) const {
  std::vector<Corpus> corpora;
  for (const std::string& name : names) {
    const std::optional<Corpus> corpus = findCorpus(known, name);
    if (!corpus)
      throw UsageError("unknown corpus '{}'; did you mean '{}'?", name,
                       nearestWord(name, corpusNames(known)));
    corpora.push_back(*corpus);
  }
  return corpora;
}

int Fetch::run() const {
  const std::stop_token stop = stopOnInterrupt();
  const std::vector<Corpus> known = knownCorpora();
  if (names.empty()) return output.write(corpusFileTable(known), listing(known)) ? success : somethingFailed;

  const std::vector<Corpus> corpora = wanted(known);
  std::string text;
  bool failed = false;
  for (const Corpus& corpus : corpora) {
    try {
      const ProgressBar bar;
      fetch(
          corpus,
          [&](const FetchProgress& progress) { bar.show(progress.fraction(), printable(progress.text())); },
          stop);
      text += fmt::format("{} is in {}, and can be named as an input.\n{}\n", printable(corpus.name),
                          printable(corpus.folder().string()), corpus.credit);
    } catch (const Error& failure) {
      printError(failure.what());
      failed = true;
    }
    if (stop.stop_requested()) break;
  }
  return output.write(corpusFileTable(corpora), text) && !failed ? success : somethingFailed;
}

}  // namespace

Command fetchCommand() {
  const auto command = std::make_shared<Fetch>();
  return {
      "fetch",
      "Download public corpora into your cache, or list them",
      "  packscope-cli fetch\n"
      "  packscope-cli fetch canterbury && packscope-cli bench canterbury\n"
      "  packscope-cli fetch smash-ai/AI-2500KB",
      {{"NAME", "", "smash-ai, canterbury or silesia, or one of their files", appendTo(command->names),
        Option::Repeated, [] { return corpusNames(knownCorpora()); }},
       command->output.csvOption()},
      [command] { return command->run(); },
  };
}

}  // namespace packscope
