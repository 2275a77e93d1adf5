#include "core/request/plan_options.h"

#include "core/base/text.h"
#include "core/request/request_options.h"
#include "core/rewriting/read_times.h"
#include "core/rewriting/storable.h"

namespace packscope {

Options<FilePlan> planOptions() {
  const auto checkedSpecs = [](const std::string& text) { return specsIn({text}), text; };
  const auto parseFormat = [](const std::string& text) {
    const FileFormat format = parseRecipeTarget(text).format;
    if (!Cutting().in(format).padsChunks()) throw UsageError("'{}' should be netcdf, hdf5 or zarr", text);
    return format;
  };
  return Options<FilePlan>{
             option(
                 {"-c,--codecs", "SPEC,...", "Such as shuffle+zlib:4; of several, each array gets its best"},
                 &FilePlan::specs, checkedSpecs, std::identity()),
             OptionOf<FilePlan>{
                 {"--chunk", "SHAPE", "Such as 1x181x360, for an array's last dimensions; or 1MiB, or whole"},
                 &FilePlan::setChunk,
                 [](const FilePlan& plan) {
                   return plan.chunkText().empty() ? Words() : Words{plan.chunkText()};
                 }},
             option({"--error", "BOUNDS",
                     "Let floats move by 0.01 or 0.1% of the range, or by item: 0.1%,pr=1e-8,T*=0"},
                    &FilePlan::bound, ErrorBound::parse,
                    [](const ErrorBound& bound) { return bound.text(); }),
             option({"--read-shape", "SHAPE",
                     "How a file is read: maps, series, or such as 1x181x360; it may be repeated"},
                    &FilePlan::readShapes, parseReadShape, std::identity())
                 .offering(oneOf({"maps", "series"})),
             option({"--with-filters", "", "Allow codecs for which a file's readers need a plug-in"},
                    &FilePlan::withFilters),
             option(
                 {"--format", "NAME", "netcdf, hdf5 or zarr (the input's own, or zarr for an OUTPUT.zarr)"},
                 &FilePlan::format, parseFormat, [](FileFormat format) { return lowercase(titleOf(format)); })
                 .offering(oneOf({"netcdf", "hdf5", "zarr"}))} +
         storageOptions().within(&FilePlan::terms);
}

Words applyArguments(const std::string& input, const std::string& output, const FilePlan& asked,
                     const std::string& planPath) {
  const auto asArgument = [](const std::string& path) { return path.starts_with('-') ? "./" + path : path; };
  FilePlan question = asked;
  if (question.format != FileFormat::Zarr || output.ends_with(".zarr")) question.format = FileFormat::None;
  Words words = planPath.empty() ? planOptions().arguments(question) : Words{"--plan", asArgument(planPath)};
  words.insert(words.begin(), {asArgument(input), "-o", asArgument(output)});
  return words;
}

std::string applyCommandFor(const std::string& input, const std::string& output, const FilePlan& asked,
                            const std::string& planPath) {
  return commandLine("packscope-cli apply", applyArguments(input, output, asked, planPath));
}

}  // namespace packscope
