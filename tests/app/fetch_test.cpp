#include <fmt/format.h>

#include "core/corpora/fetch.h"

#include "tests/support/cli_test.h"
#include "tests/support/web_server.h"

namespace {

// The corpus "tiny" has the files "a" and "b", and "a" is served well.
class Fetch : public Cli {
 protected:
  Fetch() {
    scratch.write(".config/packscope/corpora.csv", server.corpusList({{"a", a}, {"b", b}}));
    server.serve("a", a);
  }

  std::vector<std::string> cached() const {
    std::vector<std::string> names;
    std::error_code absent;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.path(".cache"), absent)) {
      if (!entry.is_directory()) names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
  }

  void redirect(const std::string& path, const std::string& to) {
    server.answer(
        path, "HTTP/1.1 302 Found\r\nLocation: " + to + "\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
  }

  const std::string a = prose(40'000);
  const std::string b = noise(9000);
  WebServer server;
};

}  // namespace

// The value is that of `printf 'hello\n' | git hash-object --stdin`.
TEST(Corpora, TheHashIsGits) {
  EXPECT_EQ(gitBlobSha1("hello\n"), "ce013625030ba8dba906f756967f9e9ca394464a");
}

TEST_F(Fetch, OnlyFetchingTouchesTheNetwork) {
  EXPECT_THAT(run("fetch").output,
              AllOf(HasSubstr("Deorowicz"), HasSubstr("canterbury"), HasSubstr("smash-ai")));
  EXPECT_THAT(run("bench tiny").errors, HasSubstr("packscope-cli fetch tiny"));
  const Finished unknown = run("fetch tiny tinny");
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.errors, HasSubstr("did you mean 'tiny'"));
  EXPECT_EQ(server.requests(), 0);
}

TEST_F(Fetch, ACorpusArrivesOnceAndIsThenAnInput) {
  redirect("b", server.url("moved"));
  server.serve("moved", b);
  EXPECT_EQ(run("fetch TINY").status, 0);
  EXPECT_EQ(contentOf(scratch.path(".cache/packscope/corpora/tiny/b")), b);
  const auto rows = parseCsv(run("bench tiny tiny/b -c lz4 --time 0 --csv -").output);
  EXPECT_EQ(rows.at(0).at("original_bytes"), "49000");
  EXPECT_EQ(rows.back().at("original_bytes"), "9000");

  const int requests = server.requests();
  scratch.write(".cache/packscope/corpora/tiny/a", "damaged");
  EXPECT_EQ(run("fetch tiny").status, 0);
  EXPECT_EQ(server.requests(), requests + 1);
  EXPECT_EQ(contentOf(scratch.path(".cache/packscope/corpora/tiny/a")), a);
}

TEST_F(Fetch, ABadDownloadLeavesNothingHalfMade) {
  const auto expectRefused = [&](const char* cause) {
    const Finished finished = run("fetch tiny");
    EXPECT_EQ(finished.status, 1) << cause;
    EXPECT_THAT(finished.errors, AllOf(HasSubstr(server.url("b")), HasSubstr(cause)));
    EXPECT_THAT(cached(), ElementsAre("a")) << cause;
  };
  expectRefused("404");
  server.answer("b", "HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\n" + b.substr(0, 5000));
  expectRefused("4000 bytes");
  server.answer("b", "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n" + b.substr(0, 5000));
  expectRefused("with the hash");
  server.answer("b", "HTTP/1.1 200 OK\r\nContent-Length: 9000000000\r\n\r\n");
  expectRefused("limit of 1 GiB");
  server.serve("login", "<html>Welcome to the hotel</html>");
  redirect("b", server.url("login"));
  expectRefused("with the hash");
  redirect("b", server.url("b"));
  expectRefused("redirects");
  redirect("b", "file://" + scratch.write("b", b));
  expectRefused("\"file\"");
  EXPECT_THAT(run("bench tiny").errors, HasSubstr("not downloaded in full"));
}

TEST_F(Fetch, AnInterruptOrAKillKeepsOnlyWholeFiles) {
  server.answer("b", "HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\n" + b.substr(0, 5000), true);
  for (const auto& [signal, status] : {std::pair{"TERM", 1}, {"KILL", 137}}) {
    std::filesystem::remove_all(scratch.path(".cache"));
    std::filesystem::remove(scratch.path("hanging"));
    const std::jthread watcher([&, wanted = server.requests() + 2] {
      eventually([&] { return server.requests() == wanted; });
      scratch.write("hanging", "");
    });
    EXPECT_EQ(run(fmt::format("fetch tiny & until [ -e hanging ]; do sleep 0.02; done; kill -{} $!; wait $!",
                              signal))
                  .status,
              status);
    EXPECT_THAT(cached(), ElementsAre("a"));
  }
}

TEST_F(Fetch, AListCannotLeadOutOfTheCache) {
  scratch.write(".config/packscope/corpora.csv", server.corpusList({{"../../../text", a}}));
  EXPECT_THAT(run("fetch tiny").errors, HasSubstr("corpora.csv: line 2: '../../../text' cannot be"));
  EXPECT_EQ(parseCsv(run("bench typo text -c lz4 --time 0 --csv -").output).size(), 2);
}
