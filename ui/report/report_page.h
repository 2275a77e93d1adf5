#pragma once

#include "ui/charts/figure_export.h"
#include "ui/report/report.h"

namespace packscope {

// A report on its way to one HTML file that needs nothing else.
class ReportPage {
 public:
  explicit ReportPage(Report report);
  ReportPage(const ReportPage&) = delete;

  // Lays out one chart for one screen, on the GUI thread. Returns false once none is left.
  bool drawNext();

  // After that, on any thread. Throws an Error.
  void save(const std::filesystem::path& path) const;

 private:
  Report report_;
  std::vector<const Report::Chart*> charts_;
  std::vector<Drawing> drawings_;  // Two for each of those.
};

bool isReportPath(const std::filesystem::path& path);

}  // namespace packscope
