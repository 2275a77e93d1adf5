// Needs: PACKAGE libcfitsio-dev CONDA cfitsio HEADER fitsio.h LINK cfitsio
// FITS: images, with tile compression too, and the columns of binary tables. BSCALE and BZERO are not
// applied.
#include <fitsio.h>

#include <cmath>
#include <map>

#include "readers/fits/world_axes.h"
#include "readers/support/conventions.h"
#include "readers/support/reader.h"

namespace packscope {
namespace {

// By CFITSIO's code. A table's TLONG has 32 bits.
const std::map<int, std::string> columnTypes{
    {TBYTE, "uint8"},    {TSHORT, "int16"},    {TLONG, "int32"},        {TLONGLONG, "int64"},
    {TFLOAT, "float32"}, {TDOUBLE, "float64"}, {TCOMPLEX, "complex64"}, {TDBLCOMPLEX, "complex128"}};
const std::map<std::string, int> pixelCodes{{"uint8", TBYTE},     {"int16", TSHORT},   {"int32", TINT},
                                            {"int64", TLONGLONG}, {"float32", TFLOAT}, {"float64", TDOUBLE}};

std::string typeOfPixels(int bits) {
  return typeOfKind(bits < 0 ? 'f' : bits == 8 ? 'u' : 'i', std::abs(bits) / 8);
}

// A TDIM such as "(3,2)" starts with the fastest dimension. It may leave the end of the cell unused.
Dimensions shapeOfCell(const std::string& text, uint64_t repeat) {
  Dimensions shape;
  for (const std::string& side : split(replaced(text, {{"(", ""}, {")", ""}}), ','))
    shape.insert(shape.begin(), parseNumber<uint32_t>(side).value_or(0));
  if (const uint64_t count = arrayBytes(shape, 1); !shape.empty() && count > 0 && count <= repeat)
    return shape;
  return repeat == 1 ? Dimensions() : Dimensions{repeat};
}

class Fits : public Reader {
 public:
  explicit Fits(Source& opened) : Reader(opened) {
    fits_open_diskfile(&file_, source.path().c_str(), READONLY, &status_);
    check();
  }
  ~Fits() override { fits_close_file(file_, &status_); }

  void list() override {
    for (int unit = 1;; ++unit) {
      int kind = 0;
      LONGLONG header = 0;
      LONGLONG start = 0;
      LONGLONG end = 0;
      fits_movabs_hdu(file_, unit, &kind, &status_);
      fits_get_hduaddrll(file_, &header, &start, &end, &status_);
      check();
      std::string name = keyword("EXTNAME");
      if (name.empty()) name = unit == 1 ? "PRIMARY" : fmt::format("HDU{}", unit - 1);
      const uint64_t rowsBytes = arrayBytes({count("NAXIS1"), count("NAXIS2")}, 1);
      if (kind != IMAGE_HDU || fits_is_compressed_image(file_, &status_))
        source.file.need(start, rowsBytes + count("PCOUNT"));
      const size_t listed = source.listing.items.size();
      if (keyword("GROUPS") == "T") {
        listGroups(name, start);
      } else if (kind == IMAGE_HDU) {
        listImage(name, unit, start, rowsBytes + count("PCOUNT"));
      } else if (kind == ASCII_TBL) {
        source.add(ListedItem::bytesAt(name, start, rowsBytes));
      } else {
        listColumns(name, start);
        source.add(ListedItem::bytesAt(name + "/heap", start + rowsBytes, count("PCOUNT")));
      }
      const uint64_t next = std::min<uint64_t>(end, source.file.size());
      const ListedItem::Checksum checksum = checksumOfUnit(name, header, start, next);
      for (ListedItem& item : std::span(source.listing.items).subspan(listed)) item.checksum = checksum;
      if (!source.file.text(next, std::min<uint64_t>(source.file.size() - next, 4)).starts_with("XTEN"))
        return checkWhatFollows(next);
    }
  }

  void read(const ListedItem& item, const Box& box, std::span<uint8_t> into) override {
    if (item.storedChunk.empty()) return readColumn(item, box, into);
    std::vector<long> first;
    std::vector<long> last;
    for (size_t i = box.size.size(); i-- > 0;) {
      first.push_back(static_cast<long>(box.start[i] + 1));
      last.push_back(static_cast<long>(box.start[i] + box.size[i]));
    }
    std::vector<long> steps(first.size(), 1);
    // Without a value for them, undefined floats would come as their integer code.
    std::string undefined = item.type.starts_with("float") ? elementFromText(item.type, "nan") : "";
    int anyIsUndefined = 0;
    fits_movabs_hdu(file_, std::stoi(item.locator), nullptr, &status_);
    if (undefined.empty()) fits_set_bscale(file_, 1, 0, &status_);
    fits_read_subset(file_, pixelCodes.at(item.type), first.data(), last.data(), steps.data(),
                     undefined.empty() ? nullptr : undefined.data(), into.data(), &anyIsUndefined, &status_);
    check();
  }

  uint64_t storedBytesOfChunk(const ListedItem& item, const Dimensions& position) override {
    fits_movabs_hdu(file_, std::stoi(item.locator), nullptr, &status_);
    const auto row = static_cast<LONGLONG>(indexAt(position, cellsAcross(item.dimensions, item.storedChunk)));
    uint64_t bytes = count("NAXIS1");
    for (int column = 1; column <= static_cast<int>(count("TFIELDS")); ++column) {
      int code = 0;
      long width = 0;
      LONGLONG length = 0;
      fits_get_coltype(file_, column, &code, nullptr, &width, &status_);
      if (code < 0) fits_read_descriptll(file_, column, row + 1, &length, nullptr, &status_);
      bytes += length * width;
    }
    check();
    return bytes;
  }

  void verify(const ListedItem& item) override {
    if (sumOf(item.checksum.offset, item.checksum.bytes) != item.checksum.value)
      throw Error("it is damaged: its checksum is wrong");
  }

 private:
  // Of big-endian words, with each carry added back.
  uint64_t sumOf(uint64_t offset, uint64_t bytes, uint64_t sum = 0) {
    for (uint64_t done = 0; done < bytes; done += MiB) {
      const std::string piece = source.file.text(offset + done, std::min(bytes - done, MiB));
      for (size_t i = 0; i < piece.size(); ++i) sum += uint64_t{asBytes(piece)[i]} << (24 - i % 4 * 8);
      while (sum > UINT32_MAX) sum = (sum & UINT32_MAX) + (sum >> 32);
      source.keepAlive();
    }
    return sum;
  }

  // Many programs keep the sums of a unit that they crop or edit. CHECKSUM tells that from damage, since it
  // brings the header that it was made for and its DATASUM to all ones.
  ListedItem::Checksum checksumOfUnit(const std::string& name, uint64_t header, uint64_t start,
                                      uint64_t end) {
    const uint64_t sum = count("DATASUM");
    if (sum == 0 || keyword("CHECKSUM").empty() || sumOf(header, start - header, sum) == UINT32_MAX)
      return {sum, start, end - start};
    source.listing.notes.push_back(
        fmt::format("'{}' is not verified: its header was changed after its checksum was written", name));
    return {};
  }

  // Some writers add a block of zeros. Room for a header and its data was meant to hold more.
  void checkWhatFollows(uint64_t end) {
    constexpr uint64_t blockBytes = 2880;
    const uint64_t rest = source.file.size() - end;
    if (rest >= 2 * blockBytes &&
        source.file.text(end, 2 * blockBytes).find_first_not_of('\0') == std::string::npos) {
      throw Error(
          "it is damaged: its last {} bytes start with zeros where a header should be, as if never written",
          formatCount(rest));
    }
    source.noteBytesAfter(end);
  }

  void check() {
    if (status_ == 0) return;
    char cause[FLEN_STATUS];
    fits_get_errstatus(status_, cause);
    throwLibraryError("CFITSIO", cause);
  }

  // Empty if the header lacks it.
  std::string keyword(const std::string& name) const {
    char value[FLEN_VALUE] = {};
    int status = 0;
    fits_read_key(file_, TSTRING, name.c_str(), value, nullptr, &status);
    return std::string(trimmed(value));
  }
  uint64_t count(const std::string& name) const { return parseNumber<uint64_t>(keyword(name)).value_or(0); }

  void describeUnit(ListedItem& item, const std::string& unitKey, const std::string& scaleKey) {
    item.meaning.unit = validUtf8(keyword(unitKey));
    setScale(item, fitsNumber(keyword(scaleKey)).value_or(1),
             fitsNumber(keyword(replaced(scaleKey, {{"SCALE", "ZERO"}, {"SCAL", "ZERO"}}))).value_or(0));
  }

  void listImage(const std::string& name, int unit, uint64_t start, uint64_t packedBytes) {
    int bits = 0;
    int rank = 0;
    LONGLONG sizes[mostDimensions + 1] = {};
    fits_get_img_paramll(file_, std::size(sizes), &bits, &rank, sizes, &status_);
    check();
    if (rank == 0) return;
    Dimensions dimensions(sizes, sizes + std::min<size_t>(rank, std::size(sizes)));
    std::ranges::reverse(dimensions);
    ListedItem item = ListedItem::array(name, typeOfPixels(bits), dimensions);
    if (bits > 0) item.fill = elementFromText(item.type, keyword("BLANK"));
    // The standard has it for integers only, but some writers mark floats with it too.
    if (const auto blank = parseNumber<double>(keyword("BLANK"))) addMissing(item, *blank);
    describeUnit(item, "BUNIT", "BSCALE");
    item.axes = worldAxesOf(dimensions, [this](const std::string& key) { return keyword(key); });
    if (fits_is_compressed_image(file_, &status_)) {
      Dimensions tile;
      for (int axis = rank; axis > 0; --axis) {
        const uint64_t given = count(fmt::format("ZTILE{}", axis));
        tile.push_back(given ? given : axis == 1 ? dimensions.back() : 1);
      }
      item.setDecoded(std::to_string(unit), {keyword("ZCMPTYPE")}, tile);
      item.storedBytes = packedBytes;
    } else {
      item.offset = start;
      item.setBigEndian();
    }
    source.add(std::move(item));
  }

  // Each of the random groups is its parameters and then its array.
  void listGroups(const std::string& name, uint64_t start) {
    const std::string type = typeOfPixels(parseNumber<int8_t>(keyword("BITPIX")).value_or(8));
    const uint64_t groups = count("GCOUNT");
    Dimensions shape{groups};
    for (uint64_t axis = count("NAXIS"); axis > 1; --axis)
      shape.push_back(count(fmt::format("NAXIS{}", axis)));
    if (groups == 0) return;
    ListedItem parameters = ListedItem::array(name + "/parameters", type, {groups, count("PCOUNT")});
    ListedItem arrays = ListedItem::array(name, type, shape.size() > 1 ? shape : Dimensions{0});
    source.file.need(start, parameters.bytes);
    source.file.need(start + parameters.bytes, arrays.bytes);
    const uint64_t groupBytes = (parameters.bytes + arrays.bytes) / groups;
    parameters.meaning.role = Meaning::Role::Coordinate;
    parameters.offset = start;
    arrays.offset = start + parameters.bytes / groups;
    describeUnit(arrays, "BUNIT", "BSCALE");
    for (ListedItem* item : {&arrays, &parameters}) {
      item->setDecoded(std::to_string(groupBytes), {"random groups"});
      item->setBigEndian();
      source.add(std::move(*item));
    }
  }

  void listColumns(const std::string& table, uint64_t start) {
    const uint64_t rows = count("NAXIS2");
    for (int column = 1; column <= static_cast<int>(count("TFIELDS")); ++column) {
      std::string form = keyword(fmt::format("TFORM{}", column));
      int code = 0;
      LONGLONG repeat = 0;
      long width = 0;
      fits_binary_tformll(form.data(), &code, &repeat, &width, &status_);
      check();
      // A column of arrays of varying length has only their places in the heap.
      if (code < 0) repeat *= form.find('Q') == std::string::npos ? 8 : 16;
      if (code == TBIT) repeat = (repeat + 7) / 8;
      const std::string type = columnTypes.contains(code) ? columnTypes.at(code) : untyped;
      const std::string name = keyword(fmt::format("TTYPE{}", column));
      Dimensions shape =
          shapeOfCell(code < 0 || code == TBIT ? "" : keyword(fmt::format("TDIM{}", column)), repeat);
      shape.insert(shape.begin(), rows);
      ListedItem item = ListedItem::array(table + '/' + (name.empty() ? std::to_string(column) : name), type,
                                          shape, type == untyped);
      item.fill = elementFromText(type, keyword(fmt::format("TNULL{}", column)));
      describeUnit(item, fmt::format("TUNIT{}", column), fmt::format("TSCAL{}", column));
      if (!keyword(fmt::format("TCTYP{}", column)).empty()) item.meaning.role = Meaning::Role::Coordinate;
      item.setDecoded(keyword("NAXIS1"), {"rows of a table"});
      item.setBigEndian();
      item.offset = std::exchange(start, start + repeat * item.elementBytes);
      source.add(std::move(item));
    }
  }

  // The locator is the length of a row.
  void readColumn(const ListedItem& item, const Box& box, std::span<uint8_t> into) const {
    const uint64_t rowBytes = std::stoull(item.locator);
    const uint64_t inCell = item.bytes / item.dimensions[0];
    Cursor cursor(source.file);
    forEachRun(box, Box::whole(item.dimensions), box, [&](uint64_t from, uint64_t to, uint64_t elements) {
      uint8_t* target = &into[to * item.elementBytes];
      for (uint64_t at = from * item.elementBytes, end = at + elements * item.elementBytes; at < end;) {
        cursor.skip(item.offset + at / inCell * rowBytes + at % inCell - cursor.position());
        const std::string_view bytes = cursor.take(std::min(end - at, inCell - at % inCell));
        target = std::ranges::copy(bytes, target).out;
        at += bytes.size();
      }
    });
  }

  fitsfile* file_ = nullptr;
  int status_ = 0;  // CFITSIO's functions do nothing once it is set.
};

}  // namespace

PACKSCOPE_READER(Fits)

}  // namespace packscope
