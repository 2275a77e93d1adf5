#include "ui/demo/stage_painter.h"

#include "core/base/text.h"
#include "core/os/host.h"
#include "core/words/run_words.h"
#include "core/words/transfer_words.h"
#include "ui/support/text.h"

namespace packscope::stage {
namespace {

void paintStop(QPainter& painter, const QRectF& box, const Race::Stop& stop, const QString& name,
               const QString& note, bool isChosen) {
  const QColor color = stop.isUnsure ? theme.muted : laneColor(stop.rawWins ? 1 : 2);
  paintPanel(painter, box, 12, isChosen ? color : theme.tinted(color, 0.24),
             isChosen ? theme.text : Qt::transparent);
  const QRectF inside = box.adjusted(6, 2, -6, -4);
  paintText(painter, inside.adjusted(0, 0, 0, -22), name, 38, isChosen ? theme.window : theme.text,
            Qt::AlignHCenter, QFont::Bold);
  paintText(painter, inside.adjusted(0, inside.height() - 26, 0, 0), note, 22,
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
              stop.winner, stop.route.link.name == chosen.link.name);
  }
  for (size_t i = 0; i < race.threadStops.size(); ++i) {
    const Race::Stop& stop = race.threadStops[i];
    const unsigned threads = stop.route.threads;
    paintStop(painter, dialSegment(threadsDial, i, race.threadStops.size()), stop,
              QString::number(threads) + (threads > 1 ? "*" : ""), stop.winner, threads == chosen.threads);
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
  if (race.slowMotion == 1) return "Real time";
  if (race.slowMotion > 1) return QString("Slow motion ×%1").arg(qt(formatNumber(race.slowMotion, 2)));
  return QString("Sped up ×%1").arg(qt(formatNumber(1 / race.slowMotion, 2)));
}

}  // namespace

QColor laneColor(size_t lane) { return std::array{theme.good, theme.series(1), theme.accent}.at(lane); }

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
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  if (logoWidth > 0) painter.drawImage(logoBox(captions), captions.logo);
  const double right = 1860 - (logoWidth > 0 ? logoWidth + 24 : 0);
  const double width =
      std::min(QFontMetricsF(uiFont(32, QFont::Bold)).horizontalAdvance(captions.title), 640.0);
  paintText(painter, {right - width, 14, width, 44}, captions.title, 32, theme.text, Qt::AlignRight,
            QFont::Bold);
  paintText(painter, {60, 14, right - width - 100, 44}, captions.lead, 32, theme.accent, Qt::AlignLeft,
            QFont::DemiBold);
}

void paintBackdrop(QPainter& painter, const Race& race, const Captions& captions) {
  const double width = 1780 - logoBox(captions).width();
  paintText(painter, {60, 54, width, 86}, race.headline(), 68, theme.text, Qt::AlignLeft, QFont::Bold);
  paintText(painter, {60, 138, 1800, 40},
            race.work.description + ' ' + qt(disclosureOn({{*race.study.lanes[race.lane].row}})), 28,
            theme.muted);
  paintLaneBackdrops(painter, race);
  paintDials(painter, race);
  const bool isExtrapolated = race.study.lanes[race.lane].extrapolatesTo(race.study.route.threads);
  paintText(painter, {1300, workChooser.top(), 560, workChooser.height()},
            (isExtrapolated ? "Simulated, extrapolated · " : "Simulated · ") + paceOf(race), 28,
            theme.series(2), Qt::AlignRight, QFont::DemiBold);
  const QString method =
      "Real compression on " + qt(thisMachine().cpu) + ".  * Extrapolated from one thread.";
  paintText(painter, {980, 1036, 880, 34}, method, 20, theme.muted, Qt::AlignRight);
  if (captions.mode.isEmpty()) return;
  paintChooser(painter, workChooser, race.work.name);
  paintChooser(painter, codecChooser, captions.codec);
  paintPanel(painter, technicalButton, 24, theme.surface, theme.border);
  paintText(painter, technicalButton, "Details", 24, theme.text, Qt::AlignHCenter, QFont::Medium);
  paintText(painter, {60, 1036, 900, 34},
            captions.mode + "   ← → link   + − threads   ↑ ↓ work   C codec   F find the best   T details",
            20, theme.muted);
}

void paintTechnicalPanel(QPainter& painter, const Race& race) {
  paintPanel(painter, lanesArea, 18, theme.surface, theme.border);
  double top = lanesArea.top() + 16;
  const auto row = [&](const QString& name, const std::function<QString(const Race::Track&)>& value,
                       bool strong = false) {
    const QFont::Weight weight = strong ? QFont::Bold : QFont::Normal;
    paintText(painter, {96, top, 300, 50}, name, 26, strong ? theme.text : theme.muted, Qt::AlignLeft,
              weight);
    for (size_t lane = 0; lane < 3; ++lane) {
      paintText(painter, {340 + 260.0 * static_cast<double>(lane), top, 250, 50}, value(race.tracks.at(lane)),
                26, strong ? laneColor(lane) : theme.text, Qt::AlignRight, weight);
    }
    top += 51;
  };
  row(
      "Time at work", [](const Race::Track& track) { return track.title; }, true);
  for (const Stage stage : {Stage::Compress, Stage::Link, Stage::Latency, Stage::Decompress, Stage::Bus,
                            Stage::Kernel, Stage::Application}) {
    if (!race.tracks[2].busySeconds.contains(stage)) continue;
    row(qt(nameOf(stage)), [stage](const Race::Track& track) {
      const auto busy = track.busySeconds.find(stage);
      return busy == track.busySeconds.end() || busy->second == 0 ? "–" : qt(formatDuration(busy->second));
    });
  }
  row(
      "In all, overlapped", [](const Race::Track& track) { return qt(formatDuration(track.seconds)); }, true);
  row("Bytes on the wire",
      [](const Race::Track& track) { return track.wireBytes > 0 ? qt(formatBytes(track.wireBytes)) : "–"; });
  row("Bottleneck",
      [](const Race::Track& track) { return track.bottleneck.empty() ? "–" : qt(track.bottleneck); });

  const Row& codec = *race.study.lanes[race.lane].row;
  const std::string& basis = race.study.route.link.basis;  // An audience need not learn the server's name.
  const auto takes = [](const Lane& lane) { return "takes " + formatDuration(lane.seconds.median); };
  const QStringList assumptions{
      qt(describe(race.study.route) +
         ". The link's figures: " + (basis.starts_with("measured to ") ? "measured" : basis) + '.'),
      QString("Each of the %1 chunks was compressed and timed on this CPU, with %2%3. One that does not "
              "shrink travels raw.%4")
          .arg(race.study.raw().workload->chunkBytes.size())
          .arg(qt(codec.spec.codec->library + ' ' + codec.spec.codec->versionText()),
               codec.status == Status::Ok ? "" : " (provisional speeds)",
               qt(rivalOfOurs(race.study, race.study.lanes[race.lane], takes))),
      race.work.job
          ? "The picture was filtered on this CPU. Kernel times are an H100's. Each direction has its own "
            "threads."
          : "Copies back and syncs wait for a round trip. The application's own time is as recorded.",
      "Threads are taken to scale without loss, each on a chunk of its own."};
  paintText(painter, {1180, lanesArea.top() + 16, 640, 50}, "Assumptions", 26, theme.text, Qt::AlignLeft,
            QFont::Bold);
  painter.setFont(uiFont(23));
  painter.setPen(theme.muted);
  painter.drawText(QRectF(1180, lanesArea.top() + 74, 650, 510), Qt::TextWordWrap, assumptions.join("\n\n"));
}

}  // namespace packscope::stage
