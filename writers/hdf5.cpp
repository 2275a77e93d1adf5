// Needs: PACKAGE libnetcdf-dev CONDA libnetcdf HEADER hdf5.h SUBFOLDER hdf5/serial LINK hdf5 netcdf
// HDF5 from HDF5, and NetCDF 4 from NetCDF 3 or 4. Nothing that leads to another file is followed.
#include "readers/hdf5/datasets.h"
#include "writers/hdf5/classic_file.h"
#include "writers/hdf5/file_copy.h"
#include "writers/support/writer.h"

namespace packscope {
namespace {

using namespace hdf5;

class Hdf5Writer : public Writer {
 public:
  using Writer::Writer;

  Outline outline() override { return survey().outline; }

  void begin(const std::filesystem::path& path, std::vector<ArrayLayout> layouts, bool withFilters) override {
    copy_.reset();
    const Survey& surveyed = survey();
    watchWrites();
    blamingWrites([&] {
      copy_.emplace(*old_, surveyed, path, layouts, withFilters, source);
      if (classic_) classic_->copyValues(copy_->file(), layouts);
    });
  }

  void put(size_t layout, const Dimensions& position, std::span<const uint8_t> packed) override {
    blamingWrites([&] { copy_.value().put(layout, position, packed); });
  }

  void end() override {
    copy_.value().close();
    copy_.reset();
  }

 private:
  const Survey& survey() {
    if (survey_) return *survey_;
    H5dont_atexit();  // It would try again to close an output that it cannot write, and crash.
    if (source.file.size() >= 3 && source.file.text(0, 3) == "CDF") {
      prepareLibrary();
      old_.emplace(classic_.emplace(source).openSkeleton());
      return survey_.emplace(classic_->survey());
    }
    return survey_.emplace(surveyOf(old_.emplace(openFile(source)), source));
  }

  // Any call may have to write what the library holds back, and its failure would look like damage.
  static void blamingWrites(const std::function<void()>& work) try {
    work();
    checkWrites();
  } catch (const Error&) {
    checkWrites();
    throw;
  }

  std::optional<ClassicFile> classic_;
  std::optional<Handle> old_;
  std::optional<Survey> survey_;
  std::optional<FileCopy> copy_;
};

}  // namespace

PACKSCOPE_WRITER(Hdf5Writer)

}  // namespace packscope
