#include <archive.h>
#include <archive_entry.h>

#include "tests/support/contents_test.h"

class Archives : public ContentsTest {
 protected:
  using Members = std::vector<std::pair<std::string, std::string>>;

  static std::string pack(const char* format, const char* filter, const Members& members,
                          const char* options = "") {
    std::string bytes(8 * MiB, '\0');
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

TEST_F(Archives, OnlyAPlainTarLiesAsItIs) {
  const std::string tar = pack("ustar", nullptr, {{"a.npy", array}});
  EXPECT_EQ(bytesOf(load("a.tar", tar)), tar);
  EXPECT_THAT(run("bench a.tar -c lz4 --time 0").errors, HasSubstr("--contents measures what is inside"));
  EXPECT_EQ(bytesOf(load("a.tgz", compressed("gzip", tar))), values);
}

TEST_F(Archives, EveryChecksumIsVerified) {
  const auto flipped = [](std::string bytes, size_t place) { return bytes[place] ^= 1, bytes; };
  const std::string tar = pack("ustar", nullptr, {{"a.npy", array}}) + std::string(MiB, '\0');
  for (const std::string& content : {array, tar}) {
    const std::string gzip = compressed("gzip", content);
    const size_t end = gzip.rfind(lengthField(content.size(), 4));
    EXPECT_REFUSED(load("a.gz", flipped(gzip, end - 1)), "checksum is wrong");
  }
  const std::string zip = pack("zip", nullptr, {{"a.npy", array}}, "compression=store");
  EXPECT_REFUSED(load("a.npz", flipped(zip, 5000)), "checksum of 'a.npy' in the zip is wrong");
  const std::string store =
      pack("zip", nullptr,
           {{".zarray", R"({"zarr_format": 2, "shape": [6000], "chunks": [6000], "dtype": "<f4"})"},
            {"0", values}},
           "compression=store");
  EXPECT_REFUSED(load("z.zip", flipped(store, 5000)), "checksum of '0' in the zip is wrong");
}

TEST_F(Archives, ATarThatEndsBetweenTwoMembersIsCutShort) {
  const std::string cut = pack("ustar", nullptr, {{"a", "one"}, {"b", "two"}}).substr(0, 1024);
  scratch.write("plain", cut);
  EXPECT_REFUSED(open("plain"), "cut short");
  EXPECT_REFUSED(load("packed", compressed("gzip", cut)), "cut short");
}

TEST_F(Archives, TheLastMemberOfANameCounts) {
  for (const char* format : {"zip", "ustar"}) {
    scratch.write("twice", pack(format, nullptr, {{"a", "old"}, {"b", "+"}, {"a", "new"}}));
    EXPECT_EQ(valuesOf("twice"), "new+");
    EXPECT_THAT(list("twice")->notes, ElementsAre(HasSubstr("1 member that a later one")));
  }
}

TEST_F(Archives, JoinedZipsAndStreamsAreAllRead) {
  const auto zip = [](const char* text) {
    const std::string padded = pack("zip", nullptr, {{"a", text}}, "zip64");
    return padded.substr(0, padded.rfind("PK\5\6") + 22);
  };
  scratch.write("zips", zip("one") + zip("two") + zip("three"));
  EXPECT_EQ(valuesOf("zips"), "onetwothree");
  expectRefusedIfCut("zips", 30);
  for (const char* filter : {"gzip", "zstd", "xz", "bzip2"}) {
    scratch.write("streams", compressed(filter, "one") + compressed(filter, "two") + "signed");
    EXPECT_EQ(valuesOf("streams"), "onetwo");
    EXPECT_THAT(list("streams")->notes, ElementsAre(HasSubstr("6 bytes after its end")));
  }
}

TEST_F(Archives, ZstdMayHaveALongWindow) {
  // A frame that asks for 256 MiB, with one block that is stored as it is.
  EXPECT_EQ(bytesOf(load("long",
                         packed<uint8_t>({0x28, 0xB5, 0x2F, 0xFD, 0, 18 << 3, 2 << 3 | 1, 0, 0, 'o', 'k'}))),
            "ok");
}

TEST_F(Archives, MembersAndSamplesOfAStreamGetWhatTheyTakeOfIt) {
  const std::string zeros(2 * MiB, '\0');
  for (const char* filter : {"gzip", "zstd"}) {
    scratch.write("tar", pack("ustar", filter, {{"noise", noise(MiB)}, {"zeros", zeros}}));
    EXPECT_NEAR(*open("tar", "noise").storedBytes, MiB, 0.05 * MiB);
    EXPECT_LT(*open("tar", "zeros").storedBytes, 0.05 * MiB);
    scratch.write("one", compressed(filter, zeros + noise(MiB)));
    EXPECT_LT(*open("one", "*", "", 4 * KiB).storedBytes, 100);
  }
}

TEST_F(Archives, APreviewOfAStreamIsTheStartOfWhatItHolds) {
  const std::string numbers = noise(4'000'000);
  scratch.write("array.gz", compressed("gzip", npy("'<i4'", "(10, 100, 1000)", numbers)));
  scratch.write("model.zst",
                compressed("zstd", safetensors(entry("a", "I32", "[1000]", 0, 4000) + ',' +
                                                   entry("b", "I32", "[998,1000]", 4000, 3'996'000) + ',' +
                                                   entry("c", "I32", "[1000]", 3'996'000, 4'000'000),
                                               numbers)));
  scratch.write("files.tgz",
                pack("pax", "gzip", {{"a", numbers.substr(0, 4000)}, {"b", numbers.substr(4000)}}));
  scratch.write("files.zip", pack("zip", nullptr,
                                  {{"a", numbers.substr(0, 2'000'000)}, {"b", numbers.substr(2'000'000)}}));
  for (const char* name : {"array.gz", "model.zst", "files.tgz", "files.zip"}) {
    const Loaded loaded = hurried(name);
    const Dataset& preview = loaded.datasets[0];
    EXPECT_TRUE(preview.isPreview()) << name;
    EXPECT_LT(preview.measuredBytes, 1'500'000) << name;
    EXPECT_TRUE(numbers.starts_with(bytesOf(preview))) << name;
    EXPECT_NEAR(preview.totalBytes, 4e6, 6e5) << name;
    EXPECT_TRUE(loaded.problems.empty() && loaded.contents->notes.empty()) << name;

    const Dataset whole =
        loadInput(scratch.path(name), Reading::ofContents(), {.earlier = loaded.contents}).datasets[0];
    EXPECT_FALSE(whole.isPreview()) << name;
    EXPECT_TRUE(bytesOf(whole) == numbers) << name;
  }
  EXPECT_EQ(hurried("array.gz").datasets[0].items[0].typeAndShape(), "int32, 2 × 100 × 1000");
}

TEST_F(Archives, WhatCannotBeToldFromItsStartIsUnpackedWhole) {
  const std::string numbers = noise(2'000'000);
  const std::string zip = pack("zip", nullptr, {{"a", numbers}}, "compression=store");
  scratch.write("zip.gz", compressed("gzip", zip));
  const Dataset found = hurried("zip.gz").datasets[0];
  EXPECT_FALSE(found.isPreview());
  EXPECT_TRUE(bytesOf(found) == numbers);

  scratch.write("two.tgz", pack("pax", "gzip", {{"a", numbers}, {"b", "last"}}));
  EXPECT_EQ(bytesOf(hurried("two.tgz", {.patterns = {"b"}}).datasets[0]), "last");
  EXPECT_EQ(hurried("two.tgz", {.isEachAlone = true}).datasets.size(), 2);
}
