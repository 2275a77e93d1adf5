#include <QLabel>
#include <QPushButton>

#include "tests/support/tensors.h"
#include "tests/support/window_driver.h"
#include "ui/pages/finding_list.h"
#include "ui/support/text.h"

class FindingsTest : public QObject {
  Q_OBJECT

  Scratch scratch_;
  std::string model_;

  struct Shown : WindowDriver {
    explicit Shown(const std::string& input) : WindowDriver({input}) { awaitFindings(); }
    void awaitFindings() {
      openTab("Data");
      waitUntil(
          [this] { return !workbench.datasets.isLoading() && !list.headline().isEmpty() && !list.isEarly(); },
          "the findings");
      settle();
    }
    QList<QWidget*> rows() const { return list.widget()->findChildren<QWidget*>("Finding"); }
    QString verdict() const { return window.findChild<QLabel*>("Data verdict")->text(); }
    std::string pictured() {
      settle();
      return window.currentPage()->input().options.focus.item;
    }
    QStringList specs() const {
      QStringList texts;
      for (const Spec& spec : workbench.codecs.specs()) texts << qt(spec.text);
      return texts;
    }

    FindingList& list = *window.findChild<FindingList*>();
  };

 private slots:
  void initTestCase() {
    std::mt19937 random(1);
    const std::string header = R"({"field":{"dtype":"F32","shape":[10000],"data_offsets":[0,40000]},)"
                               R"("<b>ids":{"dtype":"I64","shape":[9000],"data_offsets":[40000,112000]}})";
    const uint64_t length = header.size();
    const auto field = [&](size_t i) {
      return static_cast<float>(1.5 + 0.4 * std::sin(i / 900.0) + random() * 1e-13);
    };
    model_ = scratch_.write("model.safetensors",
                            std::string(reinterpret_cast<const char*>(&length), 8) + header +
                                arrayOf(40'000, field) +
                                arrayOf(72'000, [&](size_t) -> int64_t { return random() % 200; }));
  }

  void aClickChoosesAFindingsItemsAndAnotherLetsThemGo() {
    Shown shown(model_);
    QCOMPARE(shown.verdict(), "'<b>ids' is uint8 stored as int64: 63.0 kB (56%) can be saved without loss.");
    QCOMPARE(shown.rows().size(), 2);
    for (const QLabel* label : shown.list.findChildren<QLabel*>())
      QCOMPARE(label->textFormat(), Qt::PlainText);
    QTest::mouseClick(shown.rows()[0], Qt::LeftButton);
    QCOMPARE(shown.pictured(), "<b>ids");
    QTest::keyClick(shown.rows()[1], Qt::Key_Space);
    QCOMPARE(shown.pictured(), "field");
    QTest::mouseClick(shown.rows()[1], Qt::LeftButton);
    QCOMPARE(shown.pictured(), "");
  }

  void tryIsOneClickFromAPointOnTheChart() {
    Shown shown(model_);
    for (const auto& [row, name] : {std::pair{0, "narrow+shuffle+zstd:1"}, {1, "round+shuffle+zstd:3 ±"}}) {
      shown.awaitFindings();
      QTest::mouseClick(shown.rows()[row]->findChild<QPushButton*>("Try"), Qt::LeftButton);
      shown.settle();
      const Page* page = shown.window.currentPage();
      QCOMPARE(qt(page->view().name), "explore");
      QVERIFY(page->showsPicks());
      QVERIFY(page->inspected().at(0).result->measured());
      QVERIFY2(page->inspected()[0].result->name().starts_with(name), name);
    }
    QVERIFY(shown.workbench.codecs.followsData());
    shown.drop(scratch_.write("text", prose(20'000)));
    shown.awaitFindings();
    QVERIFY(shown.list.headline().startsWith("Nothing stands out"));
    QVERIFY(shown.rows().isEmpty());
    QVERIFY(!shown.specs().contains("narrow+shuffle+zstd:1"));
  }

  void aReportHasThemWhileTheDataIsThere() {
    const std::string report = "packscope plot run.json -o report.html && cat report.html";
    const std::string found =
        runCommand(
            "cp model.safetensors copy.safetensors && packscope-cli bench copy.safetensors -c lz4 --time 0 "
            "--json run.json && " +
                report,
            scratch_)
            .output;
    QVERIFY(qt(found).contains("'&lt;b&gt;ids' is uint8 stored as int64"));
    const std::string without = runCommand("rm copy.safetensors && " + report, scratch_).output;
    QVERIFY(qt(without).contains("All results") && !qt(without).contains("Findings"));
  }
};

QTEST_MAIN(FindingsTest)
#include "findings_test.moc"
