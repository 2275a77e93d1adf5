#include "ui/demo/race_video.h"

#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

#include "core/base/error.h"
#include "core/os/files.h"
#include "core/os/output_files.h"

namespace packscope {
namespace {

struct VideoFormat {
  const char* suffix;
  QSize size;
  int framesPerSecond;
  const char* options;
};

// Players of slides want yuv420p. A GIF has 256 colours, which are chosen from its own frames.
const VideoFormat& videoFormatOf(const std::filesystem::path& path) {
  static constexpr std::array formats{
      VideoFormat{"mp4", {1920, 1080}, 30, "-pix_fmt yuv420p -q:v 2 -movflags +faststart"},
      VideoFormat{"gif", {960, 540}, 20, "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer"}};
  const auto found =
      std::ranges::find(formats, QFileInfo(path.c_str()).suffix().toLower(), &VideoFormat::suffix);
  if (found == formats.end()) throw UsageError("{} must end in .mp4 or .gif", path.string());
  return *found;
}

}  // namespace

QString findFfmpeg() {
  QString program = QStandardPaths::findExecutable("ffmpeg");
  if (program.isEmpty())
    throw Error("a video needs ffmpeg, which is not on the PATH; Debian and conda-forge have it");
  return program;
}

void checkVideoPath(const std::filesystem::path& path) { videoFormatOf(path); }

void saveRaceVideo(const QString& ffmpeg, Showing showing, const std::filesystem::path& path) {
  constexpr double resultSeconds = 2.5;
  constexpr int patienceMilliseconds = 120'000;
  const VideoFormat& format = videoFormatOf(path);
  const double seconds = stage::Way(*showing.race).finish() + resultSeconds;
  showing.captions.hint.clear();
  showing.hasControls = showing.isTechnical = false;
  const StageFrames frames(std::move(showing), format.size);

  const QTemporaryDir folder;
  if (!folder.isValid())
    throw Error("cannot make a temporary folder: {}", folder.errorString().toStdString());
  const QString encoded = folder.filePath(QString("race.") + format.suffix);
  QProcess encoder;
  encoder.start(ffmpeg, QString("-loglevel error -f rawvideo -pix_fmt rgb0 -s %1x%2 -r %3 -i - %4")
                                .arg(format.size.width())
                                .arg(format.size.height())
                                .arg(format.framesPerSecond)
                                .arg(format.options)
                                .split(' ')
                            << "file:" + encoded);
  QImage image(format.size, QImage::Format_RGBX8888);
  encoder.waitForStarted();
  for (int frame = 0; frame < seconds * format.framesPerSecond && encoder.state() == QProcess::Running;
       ++frame) {
    QPainter painter(&image);
    frames.paint(painter, static_cast<double>(frame) / format.framesPerSecond);
    encoder.write(reinterpret_cast<const char*>(image.constBits()), image.sizeInBytes());
    while (encoder.bytesToWrite() > 0 && encoder.state() == QProcess::Running) {
      if (!encoder.waitForBytesWritten(patienceMilliseconds) && encoder.error() == QProcess::Timedout)
        throw Error("ffmpeg takes no more frames");
    }
  }
  encoder.closeWriteChannel();
  encoder.waitForFinished(patienceMilliseconds);
  if (encoder.error() != QProcess::UnknownError || encoder.exitCode() != 0) {
    const QString said = QString(encoder.readAllStandardError()).simplified().left(300);
    throw Error("ffmpeg failed: {}", (said.isEmpty() ? encoder.errorString() : said).toStdString());
  }
  writeFileAtomically(path, readFile(encoded.toStdString(), GiB));
}

}  // namespace packscope
