#include <archive.h>
#include <archive_entry.h>

#include "tests/support/contents_test.h"

class Archives : public ContentsTest {
 protected:
  using Members = std::vector<std::pair<std::string, std::string>>;

  static std::string pack(const char* format, const char* filter, const Members& members,
                          const char* options = "") {
    std::string bytes(4 * MiB, '\0');
    size_t used = 0;
    archive* writer = archive_write_new();
    archive_write_set_format_by_name(writer, format);
    if (filter) archive_write_add_filter_by_name(writer, filter);
    archive_write_set_options(writer, options);
    archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
    for (const auto& [name, content] : members) {
      archive_entry* entry = archive_entry_new();
      archive_entry_set_pathname(entry, name.c_str());
      archive_entry_set_filetype(entry, AE_IFREG);
      archive_entry_set_size(entry, std::ssize(content));
      archive_write_header(writer, entry);
      archive_write_data(writer, content.data(), content.size());
      archive_entry_free(entry);
    }
    archive_write_free(writer);
    return bytes.substr(0, used);
  }
  static std::string compressed(const char* filter, const std::string& content) {
    return pack("raw", filter, {{"", content}});
  }

  const std::string values = counting<float>(6000);
  const std::string array = npy("'<f4'", "(60, 100)", values);
};

TEST_F(Archives, AnNpzIsItsArraysStoredOrDeflated) {
  for (const char* method : {"store", "deflate"}) {
    const std::string path =
        scratch.write("w.npz", pack("zip", nullptr, {{"a/W.npy", array}, {"b.npy", array}},
                                    (std::string("compression=") + method).c_str()));
    EXPECT_THAT(itemsOf("w.npz"), ElementsAre("a/W float32 60x100", "b float32 60x100"));
    expectLikeNpy("w.npz", "b", array, "7x16");
    EXPECT_NEAR(open("w.npz").storedBytes.value(), std::filesystem::file_size(path), 600);
    expectRefusedIfCut("w.npz", 30);
  }
}

TEST_F(Archives, WhateverIsWrappedOpensByTheSameRules) {
  for (const char* filter : {"gzip", "zstd", "xz", "bzip2"}) {
    scratch.write("misnamed.txt", compressed(filter, array));
    EXPECT_EQ(valuesOf("misnamed.txt"), values) << filter;
    EXPECT_EQ(list("misnamed.txt")->items[0].storedAs, filter);
    expectRefusedIfCut("misnamed.txt", 100);
  }
  scratch.write("sparse", compressed("gzip", std::string(5000, '\0') + "end"));
  EXPECT_EQ(open("sparse").totalBytes, 5003);
  const std::string zip = pack("zip", nullptr, {{"deep.gz", compressed("gzip", array)}}, "compression=store");
  scratch.write("all", pack("pax", "xz", {{"./in.zip", zip}, {"../../notes", "text"}, {"empty", ""}}));
  EXPECT_THAT(itemsOf("all"), ElementsAre("../../notes bytes ", "in.zip/deep.gz float32 60x100"));
  EXPECT_EQ(valuesOf("all"), "text" + values);
  scratch.write("plain", pack("ustar", nullptr, {{"a.npy", array}, {"b", "text"}}));
  EXPECT_EQ(valuesOf("plain"), values + "text");
}

TEST_F(Archives, OneBadMemberIsNamedAndTheRestIsMeasured) {
  scratch.write("a.zip", pack("zip", nullptr, {{"bad.npy", array.substr(0, 500)}, {"good", "text"}}));
  const Loaded loaded = loadInput(scratch.path("a.zip"), {.opening = {true}});
  EXPECT_THAT(loaded.problems, ElementsAre(HasSubstr("a.zip: bad.npy: it is cut short")));
  EXPECT_EQ(bytesOf(loaded.datasets[0]), "text");
}

TEST_F(Archives, RefusesWhatNestsOrExpandsPastTheLimit) {
  std::string zips = "text";
  std::string gzips = "text";
  for (size_t level = 1; level <= deepestNesting + 1; ++level) {
    scratch.write("zips", zips = pack("zip", nullptr, {{"z", zips}}));
    scratch.write("gzips", gzips = compressed("gzip", gzips));
    if (level != deepestNesting) continue;
    EXPECT_EQ(valuesOf("zips") + valuesOf("gzips"), "texttext");
  }
  EXPECT_REFUSED(list("zips"), "limit of 8 levels");
  EXPECT_REFUSED(list("gzips"), "limit of 8 levels");

  std::string bomb;
  for (const std::string frame = compressed("zstd", std::string(64 * MiB, '\0'));
       bomb.size() < 1000 * frame.size();)
    bomb += frame;
  scratch.write("bomb", bomb);
  EXPECT_REFUSED(list("bomb"), "more than 200 times its size");
}
