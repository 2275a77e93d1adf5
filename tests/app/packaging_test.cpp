#include "core/base/text.h"
#include "tests/support/cli_test.h"

namespace {

class Packaging : public Cli {
 protected:
  // With the programs that `mock` wrote first on the path.
  Finished shell(const std::string& script) const {
    return runCommand(fmt::format("source='{}'; chmod -Rf +x mocks; PATH=$PWD/mocks:$PATH; {}",
                                  sourceFolder().string(), script),
                      scratch);
  }
  void mock(const std::string& name, const std::string& script) const {
    scratch.write("mocks/" + name, "#!/bin/bash\n" + script);
  }
};

}  // namespace

TEST_F(Packaging, OneDebianPackageThatCannotBeHadCostsNoOther) {
  mock("sudo", R"(exec "$@")");
  mock("dpkg-query", "echo installed there; sed 's/^/installed /' log");
  mock("apt-cache", R"(for p in "${@:2}"; do [[ $p == gone ]] || printf '%s:\n  Candidate: 1\n' $p; done)");
  mock(
      "apt-get",
      R"(case "$*" in indextargets) echo lists;; *update) echo >>updates;; *broken*) exit 100;; *) printf '%s\n' "${@:5}" >>log;; esac)");
  scratch.write("log", "");
  const Finished finished = shell(
      "$source/packaging/install-debian there gone broken good && $source/packaging/install-debian gone "
      "good");
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(finished.errors, "broken could not be installed.\n");
  EXPECT_EQ(contentOf(scratch.path("log")), "good\n");
  EXPECT_EQ(contentOf(scratch.path("updates")), "\n");
}

TEST_F(Packaging, OneCondaPackageThatCannotBeHadCostsNoOther) {
  mock("micromamba", R"([[ $* != *gone* ]] && mkdir -p "$5/conda-meta" && echo "${@:9}" >>log)");
  const Finished finished =
      shell("for i in 1 2; do $source/packaging/install-conda $PWD/env gone good; done");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.errors, testing::StartsWith("gone could not be installed"));
  EXPECT_EQ(contentOf(scratch.path("log")), "ca-certificates\ngood\n");
}

TEST_F(Packaging, ALibraryThatDoesNotFitCostsItsCodecAndSaysWhy) {
  installProgram(scratch, ".");
  const auto build = [&](const std::string& code) {
    scratch.write("odd.c", code);
    return shell(
        "odd=lib/packscope/codecs/odd; "
        "$source/cmake/try-step $odd cc -fPIC -I$source/codecs/include -o odd.o -c odd.c && "
        "$source/cmake/try-step $odd cc -shared -Wl,--no-undefined -o $odd.so odd.o && "
        "$source/cmake/list-left-out . >&2 && bin/packscope-cli codecs --csv -");
  };
  for (const auto& [code, reason] :
       {std::pair{"int f(int, int); int g() { return f(1); }", "too few arguments"},
        {"int newer(); int g() { return newer(); }", "newer"}}) {
    const Finished finished = build(code);
    EXPECT_THAT(finished.errors, testing::MatchesRegex("Left out odd: [^\n]*too old or too new[^\n]*\n"));
    EXPECT_THAT(parseCsv(finished.output).at(0).at("description"), HasSubstr(reason));
  }
  const Finished mended = build(contentOf(sourceFolder() / "codecs/example/runs.c"));
  EXPECT_EQ(mended.errors, "");
  EXPECT_EQ(parseCsv(mended.output).at(0).at("available"), "true");
}

TEST_F(Packaging, TheCondaRecipeHasTheVersionAndEveryLibrary) {
  const std::string recipe = contentOf(sourceFolder() / "packaging/recipe.yaml");
  EXPECT_THAT(recipe, HasSubstr("version: " PACKSCOPE_VERSION "\n"));
  EXPECT_THAT(contentOf(sourceFolder() / "python/pyproject.toml"),
              HasSubstr("\nversion = \"" PACKSCOPE_VERSION "\"\n"));
  const std::vector<std::string> packages =
      split(trimmed(shell("$source/packaging/list-packages conda --no-tests | grep -vE "
                          "'^(gxx|conda-gcc|sysroot|dbus)'")
                        .output),
            '\n');
  EXPECT_GT(packages.size(), 30);
  for (const std::string& package : packages) EXPECT_THAT(recipe, HasSubstr("- " + package + '\n'));
}

TEST_F(Packaging, AnIncludeAgainstTheLayersFailsTheBuild) {
  scratch.write("core/os/fine.h", "#include \"core/base/text.h\"\n");
  scratch.write("ui/sidebar/fine.h", "#include \"core/os/fine.h\"\n");
  EXPECT_EQ(shell("$source/cmake/check-layers .").status, 0);
  scratch.write("core/base/up.h", "#include \"core/os/fine.h\"\n");
  scratch.write("ui/machines/across.h", "#include \"ui/sidebar/fine.h\"\n");
  const Finished finished = shell("$source/cmake/check-layers .");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.output, AllOf(HasSubstr("core/base/up.h:1"), HasSubstr("ui/machines/across.h:1")));
}
