#include "core/scenarios/picture_job.h"

#include <algorithm>
#include <array>

#include "core/datasets/dataset_builder.h"

namespace packscope {
namespace {

constexpr int blurRadius = 4;
constexpr int blurSide = 2 * blurRadius + 1;

Picture grayscale(const Picture& rgb) {
  if (rgb.channels == 1) return rgb;
  Picture gray{rgb.width, rgb.height, 1, std::vector<uint8_t>(rgb.pixels.size() / 3)};
  for (size_t i = 0; i < gray.pixels.size(); ++i) {
    gray.pixels[i] = (77 * rgb.pixels[3 * i] + 150 * rgb.pixels[3 * i + 1] + 29 * rgb.pixels[3 * i + 2]) >> 8;
  }
  return gray;
}

Picture boxBlur(const Picture& picture) {
  Picture blurred = picture;
  const size_t rowBytes = static_cast<size_t>(picture.width) * picture.channels;
  std::vector<int> columns(rowBytes);
  for (int y = 0; y < picture.height; ++y) {
    std::ranges::fill(columns, 0);
    for (int dy = -blurRadius; dy <= blurRadius; ++dy) {
      const uint8_t* row = &picture.pixels[std::clamp(y + dy, 0, picture.height - 1) * rowBytes];
      for (size_t i = 0; i < rowBytes; ++i) columns[i] += row[i];
    }
    for (size_t i = 0; i < rowBytes; ++i) {
      const int x = static_cast<int>(i) / picture.channels;
      int sum = 0;
      for (int dx = -blurRadius; dx <= blurRadius; ++dx) {
        sum += columns[std::clamp(x + dx, 0, picture.width - 1) * picture.channels + i % picture.channels];
      }
      blurred.pixels[y * rowBytes + i] = sum / (blurSide * blurSide);
    }
  }
  return blurred;
}

Picture popArt(const Picture& picture) {
  struct Ink {
    uint8_t upToGray;
    std::array<uint8_t, 3> rgb;
  };
  static constexpr std::array<Ink, 6> inks{{{26, {24, 12, 80}},
                                            {60, {112, 24, 176}},
                                            {102, {240, 40, 132}},
                                            {146, {255, 146, 40}},
                                            {200, {255, 232, 84}},
                                            {255, {255, 255, 240}}}};
  Picture poster{picture.width, picture.height};
  const Picture gray = grayscale(picture);
  poster.pixels.resize(3 * gray.pixels.size());
  for (size_t i = 0; i < gray.pixels.size(); ++i)
    std::ranges::copy(std::ranges::lower_bound(inks, gray.pixels[i], {}, &Ink::upToGray)->rgb,
                      &poster.pixels[3 * i]);
  return poster;
}

}  // namespace

Picture filtered(const Picture& picture, Treatment filter) {
  if (filter == Treatment::Blur) return boxBlur(picture);
  return filter == Treatment::Grayscale ? grayscale(picture) : popArt(picture);
}

PictureJob::PictureJob(const std::string& name, const Picture& original, const Picture& result,
                       Treatment filter) {
  // A large picture has more of them, so that many threads can work on it.
  const auto wanted = static_cast<int>(std::clamp<uint64_t>(original.pixels.size() / (64 * KiB), 20, 256));
  const int strips = std::clamp(original.height / blurSide, 1, wanted);
  // A blurred row needs the rows below it, so the strips that come back lag behind.
  const int lag = filter == Treatment::Blur ? blurRadius : 0;
  std::vector<int> rowsUp;
  std::vector<int> rowsBack;
  for (int strip = 1; strip <= strips; ++strip) {
    rowsUp.push_back(original.height * strip / strips);
    rowsBack.push_back(rowsUp.back() - (strip < strips ? lag : 0));
  }

  std::vector<uint8_t> bytes;
  std::vector<Message> messages;
  const auto addStrips = [&](const Picture& picture, const std::vector<int>& ends) {
    bytes.insert(bytes.end(), picture.pixels.begin(), picture.pixels.end());
    const Shape shape{PACKSCOPE_INT8, static_cast<uint32_t>(picture.channels),
                      static_cast<uint32_t>(picture.width)};
    for (int strip = 0; strip < strips; ++strip) {
      messages.push_back({static_cast<uint64_t>(ends[strip] - (strip ? ends[strip - 1] : 0)) * picture.width *
                              picture.channels,
                          shape});
    }
  };
  addStrips(original, rowsUp);
  addStrips(result, rowsBack);
  dataset = std::make_shared<const Dataset>(datasetFromMemory(name, bytes, messages));

  // The measured times include a wait for the kernel, which a stream does not pay for each strip.
  const double pixels = static_cast<double>(original.width) * original.height;
  const Kernel kernel = filter == Treatment::Blur ? Kernel::Blur : Kernel::Grayscale;
  Workload job = workloadOf(*dataset, 0);
  job.steps = {{.kind = Step::Kind::Stream,
                .count = static_cast<size_t>(strips),
                .kernelSeconds = std::max(h100Bus().launchSeconds, kernelSeconds(kernel, pixels) / strips)}};
  workload = std::make_shared<const Workload>(std::move(job));
}

}  // namespace packscope
