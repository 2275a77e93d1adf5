#include <fcntl.h>

#include "core/os/descriptor.h"
#include "tests/support/tensor_program_test.h"

TEST_F(TensorProgram, AddsAndRemovesItsSuffixAndKeepsModeAndTime) {
  EXPECT_EQ(succeeding("chmod 640 text; touch -d @1000000000.5 text; pst text"), "");
  EXPECT_THAT(files(), ElementsAre("text", "text.pst"));
  EXPECT_LT(content("text.pst").size(), 25'000);
  EXPECT_EQ(succeeding("rm text; pst -d --rm text.pst && stat -c '%a %.1Y' text"), "640 1000000000.5\n");
  EXPECT_THAT(files(), ElementsAre("text"));
  EXPECT_EQ(content("text"), prose(50'000));
  EXPECT_THAT(failing("pst -d text"), HasSubstr("does not end in .pst"));
}

TEST_F(TensorProgram, WorksInPipesAndJoinsFiles) {
  EXPECT_EQ(succeeding("cat text | pst | pst -d -"), content("text"));
  EXPECT_EQ(succeeding(": | pst | pst -d"), "");
  EXPECT_EQ(succeeding("echo a >a; echo b | pst -2c a - a | pst -dc"), "a\nb\na\n");
  EXPECT_EQ(succeeding("printf 'skipped\\nkept' >a; { read line; pst -o -; } <a | pst -d"), "kept");
  EXPECT_EQ(succeeding("head -c 30000000 /dev/zero | pst >big; pst -dc big | head -c 1 | wc -c"), "1\n");
}

TEST_F(TensorProgram, TakesAnyNameAndTheLastOfTwoOpposites) {
  succeeding("cp text ./-d; cp text '[a,b]'; pst -k --rm -- -d '[a,b]' && pst --rm -k -21 text");
  EXPECT_THAT(files(), ElementsAre("-d.pst", "[a,b].pst", "text", "text.pst"));
  EXPECT_THAT(succeeding("pst -tv text.pst"), HasSubstr("level 1, lossless"));
}

TEST_F(TensorProgram, OverwritesOnlyWhenForcedAndNeverItsInput) {
  scratch.write("text.pst", "old");
  EXPECT_THAT(failing("pst --rm text"), HasSubstr("text.pst exists already"));
  EXPECT_EQ(content("text.pst"), "old");
  succeeding("pst -f text && pst -t text.pst && ln text hard && ln -s text soft");
  for (const std::string call :
       {"text -o text", "text -o hard", "soft -o text", "-o text <text", "-c text >>text"})
    EXPECT_THAT(failing("pst -f --rm " + call), HasSubstr("it is also the output"));
  EXPECT_EQ(content("text"), prose(50'000));
}

TEST_F(TensorProgram, GoesOnAfterAnInputThatFails) {
  EXPECT_THAT(failing("mkdir folder; pst -q absent folder text"),
              AllOf(HasSubstr("absent: cannot read it: No such file"), HasSubstr("folder: it is a folder")));
  EXPECT_THAT(files(), ElementsAre("folder", "text", "text.pst"));
}

TEST_F(TensorProgram, RefusesCallsThatContradictThemselves) {
  for (const auto& [call, words] : {std::pair{"text text -o out", "-o takes one input"},
                                    {"-c text -o out", "both name the output"},
                                    {"-t text -o out", "take no -o"},
                                    {"text -o ''", "the name is empty"},
                                    {"-1 --error 1 text", "needs level 2"},
                                    {"-f --rm --error 1 text", "the only exact copy"},
                                    {"--error -1 text", "above 0"},
                                    {"--shape 3x0 text", "not a shape"},
                                    {"--fill none text", "not a number"}})
    EXPECT_THAT(failing(std::string("pst ") + call, 2), HasSubstr(words));
  EXPECT_THAT(files(), ElementsAre("text"));
}

TEST_F(TensorProgram, AFullDiskLeavesEverythingAsItWas) {
  scratch.write("text.pst", "old");
  EXPECT_THAT(failing("ulimit -f 2; pst -f --rm text"), HasSubstr("cannot write text.pst: File too large"));
  EXPECT_THAT(failing("pst -c text >/dev/full"), HasSubstr("No space left"));
  EXPECT_THAT(files(), ElementsAre("text", "text.pst"));
  EXPECT_EQ(content("text.pst"), "old");
}

// The program waits for the rest of its input, with its output begun.
constexpr const char* whileItWrites =
    "mkfifo in; env --default-signal=INT packscope-tensor in -o out & exec 3>in; cat text >&3; "
    "until ls .packscope-* >/dev/null 2>&1; do kill -0 $! || exit; sleep 0.01; done; ";

TEST_F(TensorProgram, AnInterruptLeavesNoOutput) {
  for (const auto& [signal, status] : {std::pair{"INT", 130}, {"TERM", 143}}) {
    failing(fmt::format("rm -f in; {} kill -{} $!; wait $!", whileItWrites, signal), status);
    EXPECT_THAT(files(), ElementsAre("in", "text"));
  }
}

TEST_F(TensorProgram, SparesAFileThatAppearsMeanwhile) {
  EXPECT_THAT(failing(fmt::format("{} echo other >out; exec 3>&-; wait $!", whileItWrites)),
              HasSubstr("File exists"));
  EXPECT_EQ(content("out"), "other\n");
  EXPECT_THAT(files(), ElementsAre("in", "out", "text"));
}

TEST_F(TensorProgram, WritesIntoPipesAndThenKeepsTheInput) {
  EXPECT_THAT(
      succeeding("mkfifo pipe; pst -d pipe -o back & pst --rm text -o pipe && wait $! && test -p pipe"),
      HasSubstr("not removed"));
  succeeding("pst --rm -c text >/dev/null && cmp text back");
}

TEST_F(TensorProgram, KeepsCompressedDataOffATerminal) {
  const Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY));
  if (unlockpt(terminal.number()) != 0) GTEST_SKIP() << "this system has no pseudo-terminals";
  const std::string name = ptsname(terminal.number());
  EXPECT_THAT(failing("pst -c text >" + name), HasSubstr("not written to a terminal"));
  EXPECT_THAT(failing("pst <" + name), HasSubstr("standard input: it is a terminal"));
  succeeding(fmt::format("echo a | pst -f >{0} && echo a | pst | pst -d >{0}", name));
}

TEST_F(TensorProgram, HasAManPageAndCompletion) {
  EXPECT_EQ(succeeding("pst --complete --type bf"), "bfloat16\n");
  EXPECT_EQ(succeeding("pst --complete --no"), "--no-check\n");
  EXPECT_THAT(succeeding("pst --man"), AllOf(HasSubstr("\\-\\-error"), Not(HasSubstr("COMMANDS"))));
}
