#include "app/arguments.h"
#include "app/tensor/in_order.h"
#include "app/tensor/request.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/os/host.h"

namespace {

using namespace packscope;
using Text = const std::string&;

Dimensions parseShape(Text text) {
  Dimensions shape;
  for (Text side : split(replaced(lowercase(text), {{"×", "x"}, {",", "x"}}), 'x'))
    shape.push_back(parseNumber<uint64_t>(side).value_or(0));
  if (shape.empty() || shape.size() > mostDimensions || std::ranges::count(shape, 0) > 0)
    throw UsageError("'{}' is not a shape such as 17x96x192", text);
  return shape;
}

std::string parseFill(Text text) {
  if (!parseNumber<double>(trimmed(text))) throw UsageError("'{}' is not a number", text);
  return text;
}

unsigned parseThreadCount(Text text) {
  const std::optional<unsigned> count = parseNumber<unsigned>(text);
  if (!count || *count > pst::mostThreads)
    throw UsageError("'{}' is not a number of threads up to {}, or 0 for all cores", text, pst::mostThreads);
  return *count;
}

std::function<void(Text)> setName(std::string& name) {
  return [&name](Text text) {
    if (text.empty()) throw UsageError("the name is empty");
    name = text;
  };
}

Option flag(std::string names, std::string help, std::function<void(Text)> take) {
  return {std::move(names), "", std::move(help), std::move(take), Option::Flag};
}

template <class Value>
std::function<void(Text)> setTo(Value& variable, std::type_identity_t<Value> value) {
  return [&variable, value](Text /*text*/) { variable = value; };
}

}  // namespace

int main(int argc, char** argv) {
  pst::Request request;
  pst::Settings& settings = request.settings;
  std::optional<uint8_t> level;
  unsigned threads = 0;
  const Command program{
      "packscope-tensor",
      "Compresses and restores arrays of numbers, and any other file.",
      "  packscope-tensor model.bin\n"
      "  packscope-tensor -d model.bin.pst\n"
      "  packscope-tensor -r step-2000 --base step-1000\n"
      "  packscope-tensor -2 field.npy -o field.pst\n"
      "  packscope-tensor --error 0.1% --type float32 --shape 17x96x192 --fill 1e20 field.f32\n"
      "  tar c results | packscope-tensor > results.tar.pst",
      {
          {"INPUT", "", "Files; - or none is standard input, which goes to standard output",
           appendTo(request.inputs), Option::Repeated},
          {"-o,--output", "FILE", "Write here, not to the input's name with .pst added or removed",
           setName(request.output)},
          {"--base", "FILE", "Store only what changed since this file or folder, which restoring needs too",
           setName(request.base)},
          flag("-r,--recursive", "Take each file in the folders, and in those below",
               setFlag(request.takesFolders)),
          {"-T,--threads", "K", "Use K threads, which changes no byte; 0, the default, is all cores",
           [&](Text text) { threads = parseThreadCount(text); }},
          flag("-d,--decompress", "Restore", setFlag(request.restores)),
          flag("-t,--test", "Restore, and write nothing", setFlag(request.tests)),
          flag("-l,--list", "Show sizes, level, error bound, type and shape", setFlag(request.lists)),
          flag("-1,--fast", "Level 1, the default", setTo(level, 1)),
          flag("-2,--best", "Level 2, which uses type and shape: smaller and slower", setTo(level, 2)),
          {"--error", "BOUND",
           "Lossy: floats move by at most 0.01, or 0.1% of their range, or by tensor: 0.1%,*norm*=0; implies "
           "-2",
           [&](Text text) { settings.bound = ErrorBound::parse(text); }},
          {"--type", "NAME",
           "Unless it is an .npy: int8..int64, uint8..uint64, float16, bfloat16, float32 or float64",
           [&](Text text) { settings.hints.type = parsePlainType(text); }, Option::Value,
           oneOf(plainTypes())},
          {"--shape", "SHAPE", "Unless it is an .npy: such as 17x96x192, the last changing fastest",
           [&](Text text) { settings.hints.shape = parseShape(text); }},
          {"--fill", "NUMBER",
           "The mark for \"no value\", which comes back exactly and stays out of the range",
           [&](Text text) { settings.hints.fill = parseFill(text); }},
          flag("-c,--stdout", "Write to standard output", setFlag(request.toStandardOutput)),
          flag("-f,--force", "Overwrite files, and write compressed data to a terminal",
               setFlag(request.forces)),
          flag("-k,--keep", "Keep the inputs, the default", setTo(request.removesInputs, false)),
          flag("--rm", "Remove each input once its output is on disk; not with --error",
               setFlag(request.removesInputs)),
          flag("--no-check", "Write no checksums of the data", setTo(settings.hasChecksum, false)),
          flag("-q,--quiet", "Print only errors", setTo(request.verbosity, pst::Request::Quiet)),
          flag("-v,--verbose", "Print each file's sizes and error bound",
               setTo(request.verbosity, pst::Request::Verbose)),
      },
      [&] {
        settings.level = level.value_or(settings.bound ? 2 : 1);
        settings.threads = threads ? threads : std::min(thisMachine().cores, pst::mostThreads);
        return pst::carryOut(request);
      },
  };
  // CLI11 would take the file "[a,b]" for a list of the files a and b.
  std::vector<std::string> words(argv, argv + argc);
  for (int i = 1; i < argc; ++i) {
    if (words[i].starts_with('[') && words[i].ends_with(']')) argv[i] = words[i].insert(0, "./").data();
  }
  return runProgram(program, {}, argc, argv);
}
