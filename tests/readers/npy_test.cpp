#include "tests/support/contents_test.h"

using TypedData = ContentsTest;

TEST_F(TypedData, OpensEveryNpyVersion) {
  for (const char version : {'\1', '\2', '\3'}) {
    const Dataset dataset = load("a.NPY", npy("'<f4'", "(3, 5)", noise(60), version));
    EXPECT_EQ(bytesOf(dataset), noise(60));
    EXPECT_THAT(shapesOf(dataset), ElementsAre("60 float32 1 5"));
    EXPECT_EQ(dataset.description, "A NumPy file: float32, 3 × 5, stored as raw.");
  }
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "()", noise(4), 4)), "a.npy: it has NumPy format 4");
}

TEST_F(TypedData, NpyTypesAndOrdersGiveTheirShapes) {
  const auto shape = [&](const std::string& file) { return shapesOf(load("a.npy", file)).at(0); };
  EXPECT_EQ(shape(npy("'<f8'", "()", noise(8))), "8 float64 0 0");
  EXPECT_EQ(shape(npy("'<u2'", "(3L, 5L)", noise(30), 1, true)), "30 int16 1 3");
  EXPECT_EQ(shape(npy("'|u1'", "(2, 7, 3)", noise(42))), "42 int8 3 7");
  EXPECT_EQ(shape(npy("'<M8[ns]'", "(2,)", noise(16))), "16 int64 0 0");
  EXPECT_EQ(shape(npy("'<U3'", "(2,)", noise(24))), "24 bytes 0 0");
  EXPECT_EQ(shape(npy("[('a', '<f4', (2,)), ('b', [('c', '|b1')])]", "(2,)", noise(18))), "18 bytes 0 0");
}

TEST_F(TypedData, BigEndianBecomesLittleAndASampleKeepsElementsWhole) {
  const std::string data = noise(3 * MiB);
  scratch.write("0", "odd");
  for (const uint64_t sample : {wholeInput, uint64_t{50'001}}) {
    scratch.write("a.npy", npy("'<f8'", "(393216,)", data));
    const Dataset little = loadDataset(scratch.path(), {sample});
    scratch.write("a.npy", npy("'>f8'", "(393216,)", swapped(data, 8)));
    const Dataset big = loadDataset(scratch.path(), {sample});
    EXPECT_EQ(big.hash, little.hash);
    EXPECT_THAT(big.description, HasSubstr("big-endian"));
    EXPECT_EQ(big.messages.at(1).bytes % 8, 0);
  }
}

TEST_F(TypedData, RefusesBadNpyHeaders) {
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "(1000000000000,)", noise(8))),
                 "promises 4,000,000,000,000 bytes");
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "(1,)", noise(8))), "4 bytes follow its array");
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "(4294967296, 4294967296)", "")), "overflows");
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "(-1,)", "")), "negative");
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "(0, 3)", "")), "no array or other item that is not empty");
  EXPECT_REFUSED(load("a.npy", npy("'|O'", "(1,)", noise(8))), "Python objects");
  EXPECT_REFUSED(load("a.npy", npy("[('a', '|O')]", "(1,)", noise(8))), "Python objects");
  EXPECT_REFUSED(load("a.npy", npy(std::string(50'000, '['), "()", "")), "nested too deeply");
  EXPECT_REFUSED(load("a.npy", npy("'<f4'", "()" + std::string(MiB, ' '), noise(4), 2)), "limit of 1 MiB");
  EXPECT_REFUSED(load("a.npy", prose(100)), "does not start like");
}

TEST_F(TypedData, SafetensorsGiveAMessageEachInFileOrder) {
  const Dataset dataset =
      load("m.SafeTensors",
           safetensors(R"("__metadata__":{"k":"\"[[[[[[[[[[[[[[[[[[[["},)" + entry("a", "F4", "[6]", 24, 27) +
                           ',' + entry("b", "F32", "[0,9]", 24, 24) + ',' +
                           entry("c", "BF16", "[3,4]", 0, 24) + ',' + entry("d", "U8", "[]", 27, 28),
                       noise(28)));
  EXPECT_EQ(bytesOf(dataset), noise(28));
  EXPECT_THAT(shapesOf(dataset), ElementsAre("24 bfloat16 1 4", "3 bytes 0 0", "1 int8 0 0"));
  EXPECT_THAT(dataset.description, AllOf(HasSubstr("3 items (1 bfloat16, 1 untyped, 1 uint8)"),
                                         HasSubstr("'c', bfloat16, 3 × 4")));
}

TEST_F(TypedData, RefusesBadSafetensorsHeaders) {
  const auto open = [&](const std::string& entries) {
    load("m.safetensors", safetensors(entries, noise(8)));
  };
  EXPECT_REFUSED(open(entry("a", "F32", "[3]", 0, 8)), "need 12 bytes");
  EXPECT_REFUSED(open(entry("a", "F32", "[3]", 0, 12)), "only 8 follow");
  EXPECT_REFUSED(open(entry("a", "F32", "[1]", 4, 8)), "cover 4 bytes");
  EXPECT_REFUSED(open(entry("a", "F32", "[1]", 8, 4)), "in that order");
  EXPECT_REFUSED(open(entry("a", "F32", "[-2]", 0, 8)), "whole numbers");
  EXPECT_REFUSED(open(entry("a", "F32", "[4611686018427387906]", 0, 8)), "overflows");
  EXPECT_REFUSED(open(entry("a", "F32", "[1]", 0, 4) + ',' + entry("b", "F32", "[1]", 2, 6)),
                 "'a' and 'b' overlap");
  EXPECT_REFUSED(open("\"a\":" + std::string(100'000, '[')), "nested too deeply");
  EXPECT_REFUSED(open("\"a\":1"), "no dtype");
  EXPECT_REFUSED(load("m.safetensors", lengthField(UINT64_MAX, 8) + "{}"),
                 "m.safetensors: its header claims");
}

TEST_F(TypedData, RefusesTensorFilesCutAnywhere) {
  for (const auto& [name, file] :
       {std::pair{"a.npy", npy("'<f4'", "(2,)", noise(8))},
        std::pair{"a.safetensors", safetensors(entry("a", "F32", "[2]", 0, 8), noise(8))}}) {
    for (size_t size = 0; size < file.size(); ++size) {
      const std::string path = scratch.write(name, file.substr(0, size));
      EXPECT_REFUSED(loadDataset(path), path);
    }
  }
}

TEST_F(TypedData, SamplesAHugeFile) {
  const std::string header = safetensors(entry("a", "F16", "[1048576,8192]", 0, 16 * GiB) + ',' +
                                             entry("b", "I8", "[17179869184]", 16 * GiB, 32 * GiB),
                                         "");
  const std::string path = scratch.write("m.safetensors", header);
  std::filesystem::resize_file(path, header.size() + 32 * GiB);
  const Dataset dataset = loadDataset(path, {MiB});
  EXPECT_EQ(dataset.totalBytes, 32 * GiB);
  EXPECT_THAT(shapesOf(dataset), ElementsAre("524288 float16 1 8192", "524288 int8 0 0"));
}

TEST_F(TypedData, FoldersMixFormats) {
  std::filesystem::remove(scratch.path("text"));
  scratch.write("a.npy", npy("'<i4'", "(2,)", "12345678"));
  scratch.write("b.npy", npy("'<i4'", "(0,)", ""));
  scratch.write("c.safetensors", safetensors(entry("w", "F16", "[1]", 0, 2), "ab"));
  scratch.write("d.txt", "xyz");
  const Dataset dataset = loadDataset(scratch.path());
  EXPECT_EQ(bytesOf(dataset), "12345678abxyz");
  EXPECT_THAT(shapesOf(dataset), ElementsAre("8 int32 0 0", "2 float16 0 0", "3 bytes 0 0"));
  EXPECT_THAT(dataset.description, HasSubstr("4 files with 3 items"));
}

TEST_F(TypedData, ANamedElementReadsAnyFileAsItLies) {
  const Dataset dataset = load("a.npy", "not NumPy", {.opening = {false, parsePlainType("BF16")}});
  EXPECT_THAT(shapesOf(dataset), ElementsAre("9 bfloat16 0 0"));
  EXPECT_EQ(dataset.description, "A file, read as plain bfloat16.");
  EXPECT_EQ(bytesOf(loadDataset(scratch.path("a.npy"), {.opening = {false, parsePlainType("bytes")}})),
            "not NumPy");
  EXPECT_REFUSED(parsePlainType("float8"), "bfloat16 (bf16)");
  for (const std::string& type : plainTypes()) EXPECT_EQ(parsePlainType(type), type);
  const Shape counts = load("a.npy", "not NumPy", {.opening = {false, "uint16"}}).messages[0].shape;
  EXPECT_EQ(counts.array->sign, PACKSCOPE_UNSIGNED);
}

TEST_F(TypedData, ArraysThatWereSavedIntoOneFileAreItemsOfTheirOwn) {
  const std::string two = npy("'<f4'", "(2,)", "12345678") + npy("'<u2'", "(1, 1)", "ab");
  EXPECT_THAT(shapesOf(load("a.npy", two)), ElementsAre("8 float32 0 0", "2 int16 1 1"));
  EXPECT_THAT(itemsOf("a.npy"), ElementsAre("0 float32 2", "1 uint16 1x1"));
}

TEST_F(TypedData, ASafetensorsHeaderMayHave100MB) {
  const std::string tensor = entry("a", "U8", "[1]", 0, 1);
  EXPECT_EQ(bytesOf(load("m.safetensors", safetensors(tensor + std::string(17 * MiB, ' '), "x"))), "x");
  std::filesystem::resize_file(scratch.write("m.safetensors", lengthField(100'000'001, 8) + "{\""), GiB);
  EXPECT_REFUSED(open("m.safetensors"), "limit of 100 MB");
}

TEST_F(TypedData, ShardsAreOneModelByTheirIndexOrTheirFolder) {
  scratch.write("m/1.safetensors", safetensors(entry("a", "F16", "[1]", 0, 2), "aa"));
  scratch.write("m/2.safetensors", safetensors(entry("b", "F16", "[1]", 0, 2), "bb"));
  const auto index = [&](const std::string& second) {
    scratch.write("m/model.safetensors.index.json",
                  R"({"weight_map": {"a": "1.safetensors", "b": ")" + second + "\"}}");
    return "m/model.safetensors.index.json";
  };
  for (const char* input : {index("2.safetensors"), "m"})
    EXPECT_THAT(itemsOf(input), ElementsAre("a float16 1", "b float16 1"));
  std::filesystem::create_symlink(scratch.write("secret", "x"), scratch.path("m/link"));
  for (const std::string& outside : {std::string("../secret"), scratch.path("secret"), std::string("link")})
    EXPECT_REFUSED(list(index(outside)), "outside its folder");
  EXPECT_REFUSED(list(index("3.safetensors")), "3.safetensors: No such file");
}
