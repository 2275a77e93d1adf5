#include "app/cli/commands.h"
#include "core/remote/far_end.h"

int main(int argc, char** argv) {
  using namespace packscope;
  // What --on starts on the other machine. Nobody types it, so the help leaves it out.
  if (argc == 2 && argv[1] == std::string_view("far-end")) serveAsFarEnd();
  const Command program{
      "packscope-cli",
      "Measures which codec, at which level, is best for your data.",
      "  packscope-cli bench cnn-training\n"
      "  packscope-cli inspect climate.nc\n"
      "  packscope-cli explain model.pth\n"
      "  packscope-cli bench model.bin -c lz4,zstd:1..9 --csv results.csv\n"
      "  packscope-cli transfer lm-serving --link 10gbe\n"
      "  packscope-cli bench --help",
      {},
      {},
  };
  return runProgram(program,
                    {codecsCommand(), datasetsCommand(), linksCommand(), fetchCommand(), inspectCommand(),
                     explainCommand(), benchCommand(), repeatCommand(), transferCommand(), recommendCommand(),
                     applyCommand(), evidenceCommand(), recipeCommand(), recordCommand(), compareCommand(),
                     mergeCommand(), serveCommand(), sendCommand()},
                    argc, argv);
}
