#include "ui/demo/stage_painter.h"

#include "core/base/text.h"
#include "core/os/host.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/support/text.h"

namespace packscope::stage {
namespace {

void paintStop(QPainter& painter, const QRectF& box, const Race::Stop& stop, const QString& name,
               bool isChosen) {
  const QColor color = stop.winner ? laneColor(*stop.winner) : theme.muted;
  paintPanel(painter, box, 12, isChosen ? color : theme.tinted(color, 0.24),
             isChosen ? theme.text : Qt::transparent);
  const QRectF inside = box.adjusted(6, 2, -6, -3);
  paintText(painter, inside.adjusted(0, 0, 0, -18), name, 32, isChosen ? theme.window : theme.text,
            Qt::AlignHCenter, QFont::Bold);
  const char* note = stop.winner ? std::array{"raw wins", "compressed wins"}.at(*stop.winner) : "unsure";
  paintText(painter, inside.adjusted(0, inside.height() - 22, 0, 0), note, 18,
            isChosen ? theme.window : color, Qt::AlignHCenter, QFont::DemiBold);
}

// Each stop has the colour of the lane that would win there.
void paintDials(QPainter& painter, const Race& race) {
  const Route& chosen = race.study.route;
  for (const auto& [dial, name] : {std::pair{linkDial, "Link"}, {threadsDial, "Threads"}})
    paintText(painter, {60, dial.top(), 130, dial.height()}, name, 32, theme.muted, Qt::AlignLeft,
              QFont::DemiBold);
  for (size_t i = 0; i < race.linkStops.size(); ++i) {
    const Race::Stop& stop = race.linkStops[i];
    paintStop(painter, dialSegment(linkDial, i, race.linkStops.size()), stop,
              qt(stop.route.link.title).replace("InfiniBand", "IB").remove(" Ethernet").remove("1 Gb/s "),
              stop.route.link.name == chosen.link.name);
  }
  for (size_t i = 0; i < race.threadStops.size(); ++i) {
    const Race::Stop& stop = race.threadStops[i];
    const unsigned threads = stop.route.threads;
    paintStop(painter, dialSegment(threadsDial, i, race.threadStops.size()), stop, QString::number(threads),
              threads == chosen.threads);
  }
}

void paintChooser(QPainter& painter, const QRectF& box, const QString& text) {
  paintPanel(painter, box, 24, theme.surface, theme.border);
  paintText(painter, box.adjusted(22, 0, -22, -4), "‹", 34, theme.accent);
  paintText(painter, box.adjusted(22, 0, -22, -4), "›", 34, theme.accent, Qt::AlignRight);
  paintText(painter, box.adjusted(48, 0, -48, 0), text, 24, theme.text, Qt::AlignHCenter, QFont::Medium);
}

QRectF logoBox(const Captions& captions) {
  if (captions.logo.isNull()) return {};
  const QSizeF fitted = QSizeF(captions.logo.size()).scaled(300, 116, Qt::KeepAspectRatio);
  return {{1860 - fitted.width(), 18}, fitted};
}

QString paceOf(const Race& race) {
  if (race.slowMotion == 1) return "in real time";
  if (race.slowMotion > 1) return QString("slowed down %1×").arg(qt(formatNumber(race.slowMotion, 2)));
  return QString("sped up %1×").arg(qt(formatNumber(1 / race.slowMotion, 2)));
}

}  // namespace

QColor laneColor(size_t lane) { return lane == 0 ? theme.series(1) : theme.accent; }

QRectF dialSegment(const QRectF& dial, size_t stop, size_t stops) {
  constexpr double gap = 8;
  const double step = (dial.width() + gap) / static_cast<double>(stops);
  return {dial.left() + step * static_cast<double>(stop), dial.top(), step - gap, dial.height()};
}

void paintText(QPainter& painter, const QRectF& box, const QString& text, int pixels, const QColor& color,
               Qt::Alignment alignment, QFont::Weight weight) {
  QFont font = uiFont(pixels, weight);
  const double width = QFontMetricsF(font).horizontalAdvance(text);
  if (width > box.width())
    font.setPixelSize(std::max(pixels * 3 / 5, static_cast<int>(pixels * box.width() / width)));
  painter.setFont(font);
  painter.setPen(color);
  painter.drawText(box,
                   static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip,
                   QFontMetricsF(font).elidedText(text, Qt::ElideRight, box.width() + 2));
}

void paintPanel(QPainter& painter, const QRectF& box, double radius, const QColor& fill,
                const QColor& outline) {
  painter.setPen(outline.alpha() ? QPen(outline, 2) : QPen(Qt::NoPen));
  painter.setBrush(fill);
  painter.drawRoundedRect(box, radius, radius);
}

void paintTitle(QPainter& painter, const Captions& captions) {
  const double logoWidth = logoBox(captions).width();
  if (logoWidth > 0) painter.drawImage(logoBox(captions), captions.logo);
  const double right = 1860 - (logoWidth > 0 ? logoWidth + 24 : 0);
  const double width =
      std::min(QFontMetricsF(uiFont(32, QFont::Bold)).horizontalAdvance(captions.title), 640.0);
  paintText(painter, {right - width, 14, width, 44}, captions.title, 32, theme.text, Qt::AlignRight,
            QFont::Bold);
  paintText(painter, {60, 14, right - width - 100, 44}, captions.lead, 32, theme.accent, Qt::AlignLeft,
            QFont::DemiBold);
}

void paintHeadlineAndNotes(QPainter& painter, const Race& race, const Captions& captions) {
  paintText(painter, {60, 58, 1780 - logoBox(captions).width(), 100}, race.headline(), 76, theme.text,
            Qt::AlignLeft, QFont::Bold);
  const Lane& codec = race.laneAt(1);
  paintText(painter, {60, 1012, 1340, 34}, race.work.description + ' ' + qt(disclosureOn({{*codec.row}})), 26,
            theme.muted);
  paintText(painter, {1420, 1012, 440, 34}, "Simulated, and " + paceOf(race), 26, theme.muted, Qt::AlignRight,
            QFont::DemiBold);
  const bool isExtrapolated = codec.extrapolatesTo(race.study.route.threads);
  paintText(painter, {1000, 1046, 860, 28},
            (codec.row->chunks ? "Real compression on " : "Estimated from an excerpt on ") +
                qt(thisMachine().cpu) +
                (isExtrapolated ? QString(", extrapolated to %1 threads").arg(race.study.route.threads) : ""),
            20, theme.muted, Qt::AlignRight);
  paintText(painter, {60, 1046, 920, 28}, captions.hint, 20, theme.accent);
}

void paintControls(QPainter& painter, const Race& race, const Captions& captions) {
  paintDials(painter, race);
  paintChooser(painter, workChooser, race.work.name);
  paintChooser(painter, codecChooser, captions.codec);
  paintPanel(painter, technicalButton, 24, theme.surface, theme.border);
  paintText(painter, technicalButton, "Details", 24, theme.text, Qt::AlignHCenter, QFont::Medium);
  paintText(painter, {1560, workChooser.top(), 300, workChooser.height()}, captions.scene, 24, theme.muted,
            Qt::AlignRight);
}

void paintTechnicalPanel(QPainter& painter, const Race& race, const QRectF& area) {
  paintPanel(painter, area, 18, theme.surface, theme.border);
  double top = area.top() + 16;
  const auto row = [&](const QString& name, const std::function<QString(size_t lane)>& value,
                       bool strong = false) {
    const QFont::Weight weight = strong ? QFont::Bold : QFont::Normal;
    paintText(painter, {96, top, 300, 50}, name, 26, strong ? theme.text : theme.muted, Qt::AlignLeft,
              weight);
    for (size_t lane = 0; lane < race.journeys.size(); ++lane) {
      paintText(painter, {400 + 300.0 * static_cast<double>(lane), top, 290, 50}, value(lane), 26,
                strong ? laneColor(lane) : theme.text, Qt::AlignRight, weight);
    }
    top += 51;
  };
  row(
      "Time at work", [](size_t lane) { return lane == 0 ? "Raw" : "Compressed"; }, true);
  for (const Stage stage : {Stage::Compress, Stage::Link, Stage::Latency, Stage::Decompress, Stage::Bus,
                            Stage::Kernel, Stage::Application}) {
    if (!race.journeys[0].busySeconds.contains(stage)) continue;
    row(qt(nameOf(stage)), [&](size_t lane) {
      std::map<Stage, double> busy = race.journeys[lane].busySeconds;
      return busy[stage] == 0 ? "–" : qt(formatDuration(busy[stage]));
    });
  }
  row(
      "In all, overlapped", [&](size_t lane) { return qt(formatDuration(race.journeys[lane].seconds)); },
      true);
  row("With a local GPU",
      [&](size_t lane) { return lane == 0 ? qt(formatDuration(race.study.localSeconds)) : "–"; });
  row("Bytes on the wire", [&](size_t lane) { return qt(formatBytes(race.laneAt(lane).wireBytes)); });
  row("Bottleneck", [&](size_t lane) { return qt(race.laneAt(lane).bottleneck); });

  const Row& codec = *race.laneAt(1).row;
  const std::string& basis = race.study.route.link.basis;  // An audience need not learn the server's name.
  const auto takes = [](const Lane& lane) { return "takes " + formatDuration(lane.seconds.median); };
  const QStringList assumptions{
      qt(describe(race.study.route) +
         ". The link's figures: " + (basis.starts_with("measured to ") ? "measured" : basis) + '.'),
      QString("The %1 chunks were %2 on this CPU, with %3%4. One that does not shrink travels raw.%5")
          .arg(race.study.raw().workload->chunkBytes.size())
          .arg(codec.chunks ? "each compressed and timed" : "estimated from an excerpt",
               qt(codec.spec.codec->library + ' ' + codec.spec.codec->versionText()),
               codec.status == Status::Ok ? "" : " (provisional speeds)",
               qt(rivalOfOurs(race.study, race.laneAt(1), takes))),
      race.work.job
          ? "The picture was filtered on this CPU. Kernel times are an H100's. Each direction has its own "
            "threads."
          : "Copies back and syncs wait for a round trip. The application's own time is as recorded.",
      "Each thread has a chunk of its own. Beyond those that were measured, they scale without loss.",
      "A tile is as wide as its bytes. Its moves take a moment longer than in the model, in both lanes "
      "alike."};
  paintText(painter, {1080, area.top() + 16, 640, 50}, "Assumptions", 26, theme.text, Qt::AlignLeft,
            QFont::Bold);
  painter.setFont(uiFont(23));
  painter.setPen(theme.muted);
  painter.drawText(QRectF(1080, area.top() + 74, 750, area.height() - 80), Qt::TextWordWrap,
                   assumptions.join("\n\n"));
}

}  // namespace packscope::stage
