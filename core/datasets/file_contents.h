#pragma once

#include <optional>

#include "core/datasets/dataset_builder.h"
#include "core/datasets/image.h"
#include "core/datasets/tensor_header.h"

namespace packscope {

// What a file gives to a dataset: its tensors, its pixels or its bytes. Only the header is read until `feed`.
class FileContents {
 public:
  // The extension tells the format, unless there is an `element`.
  FileContents(const std::filesystem::path& path, uint64_t fileBytes,
               std::optional<packscope_element> element);

  const std::vector<Tensor>& tensors() const { return tensors_; }
  const std::optional<ImageLayout>& image() const { return image_; }

  std::vector<Message> messages() const;
  void feed(DatasetBuilder& builder) const;

 private:
  std::string path_;  // A folder may hold a million, and a std::filesystem::path is several times as large.
  std::vector<Tensor> tensors_;
  std::optional<ImageLayout> image_;
  Message whole_;  // Of an image or a plain file.
};

// Sentences for Dataset::description.
std::string describeFile(const FileContents& file, std::optional<packscope_element> element);
std::string describeFolder(const std::vector<FileContents>& files, std::optional<packscope_element> element);

}  // namespace packscope
