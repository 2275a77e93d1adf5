#include "ui/demo/stage_painter.h"

#include "core/os/host.h"
#include "core/words/transfer_words.h"
#include "ui/support/text.h"

namespace packscope::stage {
namespace {

void paintDial(QPainter& painter, const Race& race) {
  const size_t last = dialLinks().size() - 1;
  painter.setPen(QPen(theme.border, 8, Qt::SolidLine, Qt::RoundCap));
  painter.drawLine(dialPosition(0), dialPosition(last));
  paintText(painter, {60, 812, 110, 36}, "Link", 22, theme.muted);
  paintText(painter, {60, 902, 110, 36}, "Winner", 22, theme.muted);
  for (size_t stop = 0; stop <= last; ++stop) {
    const QPointF centre = dialPosition(stop);
    const bool chosen = stop == race.stop;
    const QColor color = laneColor(race.stops[stop].rawWins ? 1 : 2);
    painter.setPen(chosen ? QPen(theme.text, 6) : QPen(theme.window, 4));
    painter.setBrush(color);
    painter.drawEllipse(centre, chosen ? 21 : 13, chosen ? 21 : 13);
    const QRectF label(centre.x() - 94, centre.y() - 64, 188, 36);
    paintText(painter, label, qt(dialLinks()[stop].title), chosen ? 27 : 22,
              chosen ? theme.text : theme.muted, Qt::AlignHCenter, chosen ? QFont::Bold : QFont::Normal);
    paintText(painter, label.translated(0, 90), race.stops[stop].winner, chosen ? 26 : 22, color,
              Qt::AlignHCenter, chosen ? QFont::Bold : QFont::Medium);
  }
}

void paintChooser(QPainter& painter, const QRectF& box, const QString& text) {
  paintPanel(painter, box, 26, theme.surface, theme.border);
  paintText(painter, box.adjusted(22, 0, -22, -4), "‹", 34, theme.accent);
  paintText(painter, box.adjusted(22, 0, -22, -4), "›", 34, theme.accent, Qt::AlignRight);
  paintText(painter, box.adjusted(48, 0, -48, 0), text, 24, theme.text, Qt::AlignHCenter, QFont::Medium);
}

QString paceOf(const Race& race) {
  if (race.slowMotion == 1) return "Real time";
  if (race.slowMotion > 1) return QString("Slow motion ×%1").arg(qt(formatNumber(race.slowMotion, 2)));
  return QString("Sped up ×%1").arg(qt(formatNumber(1 / race.slowMotion, 2)));
}

}  // namespace

QColor laneColor(size_t lane) { return std::array{theme.good, theme.series(1), theme.accent}.at(lane); }

QPointF dialPosition(size_t stop) {
  return {260 + 1506.0 * static_cast<double>(stop) / static_cast<double>(dialLinks().size() - 1), 876};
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

void paintBackdrop(QPainter& painter, const Race& race, const Captions& captions) {
  paintText(painter, {60, 22, 1500, 42}, captions.lead, 30, theme.accent, Qt::AlignLeft, QFont::DemiBold);
  paintText(painter, {1600, 22, 260, 42}, "Packscope", 30, theme.muted, Qt::AlignRight, QFont::Bold);
  paintText(painter, {60, 62, 1800, 88}, race.headline(), 68, theme.text, Qt::AlignLeft, QFont::Bold);
  paintText(painter, {60, 150, 1800, 42}, race.work.description, 30, theme.muted);
  paintLaneBackdrops(painter, race);
  paintDial(painter, race);
  paintChooser(painter, workChooser, race.work.name);
  paintChooser(painter, codecChooser, captions.codec);
  paintPanel(painter, technicalButton, 26, theme.surface, theme.border);
  paintText(painter, technicalButton, "Details", 24, theme.text, Qt::AlignHCenter, QFont::Medium);
  paintText(painter, {1330, 968, 530, 52}, "Simulated · " + paceOf(race), 28, theme.series(2), Qt::AlignRight,
            QFont::DemiBold);
  paintText(painter, {60, 1032, 900, 34},
            captions.mode + "   ← → link   ↑ ↓ work   C codec   F find the best   T details   Space again",
            20, theme.muted);
  paintText(painter, {980, 1032, 880, 34},
            "The link and the GPU are simulated. The compression is real, on " + qt(thisMachine().cpu) + '.',
            20, theme.muted, Qt::AlignRight);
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
  const QStringList assumptions{
      qt(describe(race.study.route) + ". The link's figures: " + race.study.route.link.basis + '.'),
      QString("Each of the %1 chunks was compressed and timed on this CPU, with %2%3. One that does not "
              "shrink travels raw.")
          .arg(race.study.raw().workload->chunkBytes.size())
          .arg(qt(codec.spec.codec->library + ' ' + codec.spec.codec->versionText()),
               codec.status == Status::Ok ? "" : " (provisional speeds)"),
      race.work.job
          ? "The picture was filtered on this CPU. Kernel times are an H100's. Each direction has its own "
            "thread."
          : "Copies back and syncs wait for a round trip. The application's own time is as recorded.",
      "A packet's outline is its original size. It crosses from when it sets out until it arrives."};
  paintText(painter, {1180, lanesArea.top() + 16, 640, 50}, "Assumptions", 26, theme.text, Qt::AlignLeft,
            QFont::Bold);
  painter.setFont(uiFont(23));
  painter.setPen(theme.muted);
  painter.drawText(QRectF(1180, lanesArea.top() + 74, 650, 510), Qt::TextWordWrap, assumptions.join("\n\n"));
}

}  // namespace packscope::stage
