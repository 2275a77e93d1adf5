// Needs: PACKAGE libcfitsio-dev CONDA cfitsio HEADER fitsio.h LINK cfitsio
// FITS: images, with tile compression too, and the columns of binary tables. BSCALE and BZERO are not
// applied.
#include <fitsio.h>

#include <cmath>
#include <map>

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
      LONGLONG start = 0;
      LONGLONG end = 0;
      fits_movabs_hdu(file_, unit, &kind, &status_);
      fits_get_hduaddrll(file_, nullptr, &start, &end, &status_);
      check();
      std::string name = keyword("EXTNAME");
      if (name.empty()) name = unit == 1 ? "PRIMARY" : fmt::format("HDU{}", unit - 1);
      const uint64_t rowsBytes = arrayBytes({count("NAXIS1"), count("NAXIS2")}, 1);
      if (kind != IMAGE_HDU || fits_is_compressed_image(file_, &status_))
        source.file.need(start, rowsBytes + count("PCOUNT"));
      if (keyword("GROUPS") == "T") {
        source.add(ListedItem::bytesAt(name, start, end - start));
      } else if (kind == IMAGE_HDU) {
        listImage(name, unit, start, rowsBytes + count("PCOUNT"));
      } else if (kind == ASCII_TBL) {
        source.add(ListedItem::bytesAt(name, start, rowsBytes));
      } else {
        listColumns(name, start);
        source.add(ListedItem::bytesAt(name + "/heap", start + rowsBytes, count("PCOUNT")));
      }
      const uint64_t next = std::min<uint64_t>(end, source.file.size());
      if (!source.file.text(next, std::min<uint64_t>(source.file.size() - next, 4)).starts_with("XTEN"))
        return;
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

 private:
  void check() {
    if (status_ == 0) return;
    char cause[FLEN_STATUS];
    fits_get_errstatus(status_, cause);
    throw Error("it is cut short or damaged: {}", cause);
  }

  // Empty if the header lacks it.
  std::string keyword(const std::string& name) const {
    char value[FLEN_VALUE] = {};
    int status = 0;
    fits_read_key(file_, TSTRING, name.c_str(), value, nullptr, &status);
    return std::string(trimmed(value));
  }
  uint64_t count(const std::string& name) const { return parseNumber<uint64_t>(keyword(name)).value_or(0); }

  void listImage(const std::string& name, int unit, uint64_t start, uint64_t packedBytes) {
    int bits = 0;
    int rank = 0;
    LONGLONG sizes[mostDimensions + 1] = {};
    fits_get_img_paramll(file_, std::size(sizes), &bits, &rank, sizes, &status_);
    check();
    if (rank == 0) return;
    Dimensions dimensions(sizes, sizes + std::min<size_t>(rank, std::size(sizes)));
    std::ranges::reverse(dimensions);
    ListedItem item = ListedItem::array(name,
                                        typeOfKind(bits < 0    ? 'f'
                                                   : bits == 8 ? 'u'
                                                               : 'i',
                                                   std::abs(bits) / 8),
                                        dimensions);
    if (bits > 0) item.fill = elementFromText(item.type, keyword("BLANK"));
    // The standard has it for integers only, but some writers mark floats with it too.
    if (const auto blank = parseNumber<double>(keyword("BLANK"))) addMissing(item, *blank);
    item.meaning.unit = validUtf8(keyword("BUNIT"));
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
      ListedItem item = ListedItem::array(
          table + '/' + (name.empty() ? std::to_string(column) : name), type,
          repeat == 1 ? Dimensions{rows} : Dimensions{rows, static_cast<uint64_t>(repeat)}, type == untyped);
      item.fill = elementFromText(type, keyword(fmt::format("TNULL{}", column)));
      item.meaning.unit = validUtf8(keyword(fmt::format("TUNIT{}", column)));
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
    const uint64_t wanted = into.size() / box.size[0];
    Cursor cursor(source.file);
    cursor.skip(item.offset + box.start[0] * rowBytes +
                (box.start.size() > 1 ? box.start[1] * item.elementBytes : 0));
    for (uint64_t row = 0; row < box.size[0]; ++row) {
      if (row > 0) cursor.skip(rowBytes - wanted);
      std::memcpy(&into[row * wanted], cursor.take(wanted).data(), wanted);
    }
  }

  fitsfile* file_ = nullptr;
  int status_ = 0;  // CFITSIO's functions do nothing once it is set.
};

}  // namespace

PACKSCOPE_READER(Fits)

}  // namespace packscope
