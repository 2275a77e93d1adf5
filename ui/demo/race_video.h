#pragma once

#include <filesystem>

#include "ui/demo/stage_frames.h"

namespace packscope {

// These throw Error.
QString findFfmpeg();
void checkVideoPath(const std::filesystem::path& path);
// The race from its start until its result has stood for a moment, without the controls. It takes seconds.
void saveRaceVideo(const QString& ffmpeg, Showing showing, const std::filesystem::path& path);

}  // namespace packscope
