#include "app/race_command.h"

#include "app/offscreen_application.h"
#include "core/measuring/engine.h"
#include "core/request/choices.h"
#include "core/transfer/user_links.h"
#include "core/worker/installed_codecs.h"
#include "ui/demo/race_video.h"
#include "ui/support/text.h"

namespace packscope {
namespace {

struct RaceRequest {
  std::string input;
  std::string videoPath;
  std::string boothPath;
  Scene scene;

  int run();
};

Work workOf(const Scene& scene) {
  const std::vector<Work> works = readWorks(scene.source);
  return *std::ranges::find_if(works, [&](const Work& work) { return work.isOf(scene); });
}

int RaceRequest::run() {
  checkVideoPath(videoPath);
  const QString ffmpeg = findFfmpeg();
  const OffscreenApplication application;
  Booth booth = boothPath.empty() ? usualBooth() : readBooth(boothPath);
  const QImage logo = logoOf(booth);
  scene.source = locateSceneSource(input, std::filesystem::current_path());
  booth.scenes.push_back(scene);
  const Work work = workOf(scene);
  // As in the window, a codec that is slow on a large input is estimated.
  const std::vector<Row> rows = measure(
      work.rows(installedCodecs(), scene.threads),
      {.refineBudget = Seconds(5), .estimates = EngineSettings::Estimates::First, .within = Seconds(30)});
  const auto race = std::make_shared<const Race>(work, rows, scene, booth.dial());
  saveRaceVideo(ffmpeg, {{qt(booth.title), logo, qt(scene.lead)}, race}, videoPath);
  printNote(race->headline().toStdString());
  return success;
}

}  // namespace

Command raceCommand() {
  const auto race = std::make_shared<RaceRequest>();
  return {
      "race",
      "Save one race of the demo as a video or GIF, with ffmpeg and no display",
      "  packscope race mine.jpg --link 100mbe -o race.mp4\n"
      "  packscope race cnn-training --link 10gbe --threads 16 --work bulk --booth booth.json -o race.gif",
      {reading({"INPUT", "", "A picture, any other input, or coffee, cat, rocket or 'deep field'",
                storeIn(race->input), Option::Required, choices::inputs}),
       writing({"-o,--output", "VIDEO", "A name that ends in .mp4 or .gif", storeIn(race->videoPath),
                Option::Required}),
       {"--link", "NAME", "A link from 'packscope-cli links' (1gbe)",
        [race](const std::string& name) { race->scene.link = findAnyLink(name); }, Option::Value,
        choices::links},
       {"--threads", "K", "Threads for the codec at each end (1)",
        [race](const std::string& text) { race->scene.threads = parseCount(text, mostThreads); }},
       {"--work", "NAME",
        "For a picture, pop-art (the default), blur or grayscale; for a trace, bulk to upload its bytes at "
        "once",
        [race](const std::string& name) { race->scene.treatment = parseTreatment(name); }, Option::Value,
        oneOf({"pop-art", "blur", "grayscale", "bulk"})},
       {"--say", "TEXT", "A line above the headline", storeIn(race->scene.lead)},
       reading({"--booth", "FILE", "Take its title and logo", storeIn(race->boothPath)})},
      [race] { return race->run(); },
  };
}

}  // namespace packscope
