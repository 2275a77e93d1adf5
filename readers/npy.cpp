// NumPy's .npy, versions 1 to 3. A file to which numpy.save wrote several times holds several arrays.
#include "readers/support/npy_header.h"
#include "readers/support/reader.h"

namespace packscope {
namespace {

ListedItem takeArray(Cursor& cursor, bool isStartOnly) {
  ListedItem item = takeNpyHeader([&](uint64_t bytes) { return cursor.take(bytes); });
  item.offset = cursor.position();
  if (item.bytes > cursor.left() && !isStartOnly) {
    throw Error("it is cut short: its header promises {} bytes ({}), but {} follow it",
                formatCount(item.bytes), item.typeAndShape(), formatCount(cursor.left()));
  }
  cursor.skip(std::min(item.bytes, cursor.left()));
  return item;
}

struct Npy : Reader {
  using Reader::Reader;

  void list() override {
    Cursor cursor(source.file);
    do {
      const uint64_t start = cursor.position();
      if (cursor.take(std::min(npyMagic.size(), cursor.left())) == npyMagic) {
        source.add(takeArray(cursor, source.isStartOnly));
      } else if (start == 0) {
        throw Error("it does not start like a NumPy file");
      } else {
        throw Error("{} bytes follow its array, and they are not another",
                    formatCount(source.file.size() - start));
      }
    } while (cursor.left() > 0);
  }
};

}  // namespace

PACKSCOPE_READER(Npy)

}  // namespace packscope
