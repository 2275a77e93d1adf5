#pragma once

#include "core/base/options.h"
#include "ui/views/view.h"

namespace packscope {

// Each is in the file of its name.
View exploreView();
View heatView();
View lossyView();
View evidenceView();
View chunkView();
View batchView();
View threadView();
View transferView();
View haloView();
View dataView();
View changesView();
View adviceView();

// In the order of the report and of Export everything.
inline const std::vector<View>& views() {
  static const std::vector all{exploreView(), heatView(),  lossyView(),   evidenceView(),
                               chunkView(),   batchView(), threadView(),  transferView(),
                               haloView(),    dataView(),  changesView(), adviceView()};
  return all;
}

// `name` is one of theirs.
inline const View& viewCalled(std::string_view name) {
  return *std::ranges::find(views(), name, &View::name);
}

// The flags of `plot`, in view_flags.cpp. A page prints its command with the same entries.
Options<ViewOptions> viewOptions();

}  // namespace packscope
