#include <QTreeWidget>

#include "core/os/output_files.h"
#include "tests/support/web_server.h"
#include "tests/support/window_driver.h"

class CorpusTest : public QObject {
  Q_OBJECT

  const std::string a_ = prose(4000);
  const std::string b_ = noise(3000);

  void tickTiny(WindowDriver& driver, WebServer& server) const {
    createFolder(configFolder());
    writeFileAtomically(configFolder() / "corpora.csv", server.corpusList({{"a", a_}, {"b", b_}}));
    server.serve("a", a_);
    driver.trigger("Get datasets");
    auto* tree = driver.find<QTreeWidget>("Corpora");
    WindowDriver::waitUntil([&] { return tree->topLevelItemCount() == 4; }, "the corpora");
    QVERIFY(driver.textOf("Credit").contains("Peñaranda"));
    QTest::keyClick(tree, Qt::Key_End);
    QTest::keyClick(tree, Qt::Key_Space);
    QCOMPARE(server.requests(), 0);
  }

 private slots:
  void initTestCase() { applyTheme(Theme::light()); }

  void aFailedDownloadSaysWhyAndCanBeTriedAgain() {
    WindowDriver driver;
    WebServer server;
    tickTiny(driver, server);
    driver.click("Download and add");
    QTRY_VERIFY_WITH_TIMEOUT(driver.textOf("Download status").contains("404"), 60'000);
    server.serve("b", b_);
    driver.click("Download and add");
    driver.settle();
    QCOMPARE(driver.workbench.datasets.ticked().size(), 1);
    QCOMPARE(bytesOf(*driver.workbench.datasets.ticked()[0]), a_ + b_);
  }

  void cancelAddsNothing() {
    WindowDriver driver({sourceFolder() / "LICENSE"});
    WebServer server;
    tickTiny(driver, server);
    server.answer("b", "HTTP/1.1 200 OK\r\nContent-Length: 3000\r\n\r\n" + b_.substr(0, 1000), true);
    driver.click("Download and add");
    QTRY_VERIFY_WITH_TIMEOUT(driver.textOf("Download status").contains("tiny/b, 2 of 2"), 60'000);
    driver.click("Cancel");
    driver.settle();
    QThreadPool::globalInstance()->waitForDone();
    QCOMPARE(driver.workbench.datasets.ticked().at(0)->name, "LICENSE");
    QVERIFY(!std::filesystem::exists(cacheFolder() / "corpora/tiny/b"));
  }
};

QTEST_MAIN(CorpusTest)
#include "corpus_test.moc"
