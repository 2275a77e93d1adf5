#include "writers/hdf5/output.h"

#include <fstream>
#include <system_error>

#include "writers/hdf5/properties.h"

namespace packscope::hdf5 {
namespace {

int writeFailure = 0;  // An errno.

// The library keeps no errno but in the words of its driver.
herr_t noteFailure(hid_t stack, void* /*data*/) {
  const auto note = [](unsigned /*depth*/, const H5E_error2_t* error, void* /*data*/) {
    constexpr std::string_view mark = "errno = ";
    const char* found = error->desc ? std::strstr(error->desc, mark.data()) : nullptr;
    if (found && !writeFailure)
      writeFailure = static_cast<int>(std::strtol(found + mark.size(), nullptr, 10));
    return herr_t{0};
  };
  return H5Ewalk2(stack, H5E_WALK_UPWARD, note, nullptr);
}

}  // namespace

void watchWrites() {
  writeFailure = 0;
  H5Eset_auto2(H5E_DEFAULT, noteFailure, nullptr);
}

void checkWrites() {
  if (writeFailure)
    throw Error("the output cannot be written: {}", std::generic_category().message(writeFailure));
}

OutputFile::OutputFile(std::filesystem::path path, hid_t old, H5F_libver_t oldestFormat)
    : path_(std::move(path)) {
  checked(H5Pget_userblock(Handle(H5Fget_create_plist(old)), &userBlockBytes_));
  const Handle creation = groupCreationLike(Handle(H5Gopen2(old, "/", H5P_DEFAULT)), H5P_FILE_CREATE);
  written(H5Pset_userblock(creation, userBlockBytes_));
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  written(H5Pset_libver_bounds(access, oldestFormat, H5F_LIBVER_LATEST));
  written(
      H5Pset_fclose_degree(access, H5F_CLOSE_SEMI));  // Otherwise closing may be put off, with its errors.
  // Nothing is set aside that may stay unused, and no values wait in a cache.
  written(H5Pset_meta_block_size(access, 0));
  written(H5Pset_small_data_block_size(access, 0));
  written(H5Pset_sieve_buf_size(access, 0));
  written(H5Pset_cache(access, 0, 0, 0, 1));
  file_ = written(H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, creation, access));
}

// The library can crash when it closes a file that it cannot write.
OutputFile::~OutputFile() {
  if (file_ >= 0 && !writeFailure && H5Fflush(file_, H5F_SCOPE_LOCAL) >= 0) H5Fclose(file_);
}

void OutputFile::close(Source& source) {
  checkWrites();
  written(H5Fflush(file_, H5F_SCOPE_LOCAL));
  written(H5Fclose(std::exchange(file_, -1)));
  if (userBlockBytes_ == 0) return;
  std::fstream file(path_, std::ios::in | std::ios::out | std::ios::binary);
  for (uint64_t done = 0; done < userBlockBytes_ && file; done += MiB) {
    file << source.file.text(done, std::min<uint64_t>(MiB, userBlockBytes_ - done));
    source.keepAlive();
  }
  file.close();
  if (!file) throwSystemError("the output cannot be written");
}

}  // namespace packscope::hdf5
