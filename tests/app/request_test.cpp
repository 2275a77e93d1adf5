#include <random>

#include "app/arguments.h"
#include "core/request/recipe_options.h"
#include "core/request/route_options.h"
#include "tests/support/cli_test.h"

namespace {

// Texts for each option, in which # stands for a whole number and ~ for any other.
const std::map<std::string, Words> examplesOfOptions{
    {"INPUT", {"data#", "/a b/'#' $(x)\n\xE9", "-"}},
    {"SPEC", {"zstd:#"}},
    {"--on", {"node#", "me@node=/opt/#/cli"}},
    {"--region", {"0,2:5,-10:,:", "-1,...,:3", "10MB:20MB", "0B:4097B", "1GiB:"}},
    {"--select", {"*.w#", "-a", "[a,b]", "\xE8"}},
    {"--records", {"lines"}},
    {"--batch", {"#"}},
    {"--lines-per-second", {"#", "~"}},
    {"--chunk", {"#KiB", "#", "whole", "#x#x#", "#x", "uncut", "as Zarr", "#KiB as HDF5", "# as netCDF"}},
    {"--type", {"float32", "bytes"}},
    {"--sample", {"all", "#MB", "#GB", "#MiB", "~GB"}},
    {"--base", {"old #\xE9"}},
    {"--codecs", {"lz4", "zstd:-5..#,xz"}},
    {"--preset", {"Quick"}},
    {"--error", {"~", "~%", "~%,pr=1e-8,T*=0"}},
    {"--plugin", {"my #.so"}},
    {"--library", {"new#=/opt/a=#"}},
    {"--threads", {"#", "1,#", "1..#"}},
    {"--baseline", {"zstd:#"}},
    {"--within", {"~s", "~min"}},
    {"--time", {"0", "~s", "~min"}},
    {"--timeout", {"~ms", "#h"}},
    {"--memory", {"#GiB", "~GB"}},
    {"--jobs", {"#"}},
    {"--require", {"ratio>=~", "decompress>=#Gb/s", "compress>=#", "memory<=~MiB", "link-time<=#s"}},
    {"--top", {"#"}},
    {"--by", {"memory", "decompress"}},
    {"--bandwidth", {"~Gb/s", "#MB/s", "~MiB/s"}},
    {"--link", {"10gbe", "wifi6"}},
    {"--latency", {"0", "~us", "#ms"}},
    {"--message-cost", {"~us"}},
    {"--burst", {"#kB", "#"}},
    {"--socket-cost", {"~ns"}},
    {"--bus", {"none", "pcie4"}},
    {"--schedule", {"serial"}},
    {"--path", {"direct"}},
    {"--volume", {"~TB", "#GiB"}},
    {"--far-end", {"here", "node#=/bin/cli"}},
    {"--far-input", {"/data/#"}},
    {"--for", {"storage", "download", "zarr", "c"}},
    {"--format", {"hdf5", "netcdf", "parquet"}},
    {"--months", {"~"}},
    {"--reads", {"0", "#"}},
    {"--storage-price", {"~", "~/GB"}},
    {"--cpu-price", {"~"}}};

class RandomRequests {
 public:
  explicit RandomRequests(Options<Request> options) : options_(std::move(options)) {}

  // What contradicts an earlier option is left out.
  Request next(Request request) {
    for (const OptionOf<Request>& option : options_) {
      const size_t count = (option.isPositional() || below(3) == 0) * (option.isList() ? 1 + below(3) : 1);
      for (size_t i = 0; i < count; ++i) {
        try {
          Request changed = request;
          option.parse(changed, option.kind == Option::Flag ? "" : exampleOf(option));
          request = changed;
        } catch (const UsageError&) {
          break;
        }
      }
    }
    return request;
  }

 private:
  size_t below(size_t count) { return random_() % count; }

  std::string exampleOf(const Option& option) {
    if (!examplesOfOptions.contains(option.flag()))
      throw std::logic_error("add examples of " + option.flag());
    const Words& examples = examplesOfOptions.at(option.flag());
    std::string text;
    for (const char letter : examples[below(examples.size())]) {
      text += letter == '#'   ? std::to_string(1 + below(20))
              : letter == '~' ? fmt::format("{}", static_cast<double>(1 + below(99'999)) / 7e3)
                              : std::string(1, letter);
    }
    return text;
  }

  Options<Request> options_;
  std::mt19937 random_{1};
};

Request parsedBy(const Options<Request>& options, Words words, Request request = {}) {
  words.insert(words.begin(), "program");
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  const Command program{"program", "", "", options.storingIn(request), [] { return 0; }};
  EXPECT_EQ(runProgram(program, {}, static_cast<int>(argv.size()), argv.data()), 0);
  return request;
}

}  // namespace

TEST(Request, PrintingAndParsingGiveTheSameAsFlagsAndAsJson) {
  for (const auto& [options, usual] : {std::pair{benchOptions(), Request()},
                                       {transferOptions(), {}},
                                       {recommendOptions(), {}},
                                       {sendOptions(Seconds(6)), {}},
                                       {recipeOptions(), usualRecipe()}}) {
    RandomRequests requests(options);
    std::set<std::string> neverVaried;
    for (const Option& option : options) neverVaried.insert(option.flag());
    for (int i = 0; i < 150; ++i) {
      const Request request = requests.next(usual);
      const Words words = options.arguments(request, usual);
      SCOPED_TRACE(commandLine("", words));
      ASSERT_TRUE(parsedBy(options, words, usual) == request);
      ASSERT_TRUE(options.fromJson(Json::parse(toText(options.toJson(request))), usual) == request);
      for (const OptionOf<Request>& option : options) {
        if (option.print(request) != option.print(usual)) neverVaried.erase(option.flag());
      }
    }
    EXPECT_THAT(neverVaried, ElementsAre());
  }
}

TEST(Request, EachInputKeepsItsOwnHostAndReadingInJson) {
  RandomRequests requests(benchOptions());
  for (int i = 0; i < 100; ++i) {
    Request request = requests.next({});
    request.inputs.push_back(requests.next({}).inputs[0]);
    const std::string text = toText(toJson(request, benchOptions()));
    ASSERT_TRUE(requestFromJson(Json::parse(text), benchOptions()) == request) << text;
  }
  EXPECT_REFUSED(requestFromJson(Json::parse(R"({"inputs": [{"input": "a", "on": "-x"}]})"), benchOptions()),
                 "it is damaged: for on, '-x' is not a host");
  EXPECT_REFUSED(requestFromJson(Json::parse(R"({"time": 5})"), benchOptions()), "it is damaged: for time");
}

TEST(Request, AMeasuredLinkIsPrintedWithAllItsFigures) {
  Request request{.inputs = {{"data"}}};
  Link& link = request.question.route.link = customLink(1.1e8 / 3, 1e-4 / 3);
  link.burstBytes = 65'000;
  link.coreSecondsPerByte = 1e-9 / 3;
  EXPECT_TRUE(parsedBy(transferOptions(), transferOptions().arguments(request)) == request);
}

TEST_F(Cli, EveryCommandsOptionsPrintAsMarkdown) {
  EXPECT_THAT(
      run("--markdown").output,
      AllOf(HasSubstr("\n## packscope-cli repeat\n"), HasSubstr("| `-c, --codecs SPEC,...` | Such as lz4"),
            HasSubstr("| `--sample SIZE\\|all` |"), Not(HasSubstr("opened-as"))));
}
