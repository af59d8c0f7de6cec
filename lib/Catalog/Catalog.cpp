#include "lib/Catalog/Catalog.h"
#include "lib/Catalog/Packing.h"

namespace lens {
namespace {

struct Unpacker {
  void read(bool &flag) { flag = rest.numbers.consume_front(); }
  void read(StringRef &string) {
    string = rest.text.take_front(rest.numbers.consume_front());
    rest.text = rest.text.drop_front(string.size());
  }
  template <typename T>
  void read(std::vector<T> &list) {
    list.resize(rest.numbers.consume_front());
    for (T &item : list)
      read(item);
  }
  template <typename Record>
  void read(Record &record) {
    std::apply([&](auto &...fields) { (read(fields), ...); }, fieldsOf(record));
  }

  PackedCatalog rest;
};

} // namespace

const Catalog &catalog() { return catalogForEditing(); }

Catalog &catalogForEditing() {
  static Catalog unpacked = [] {
    Catalog all;
    Unpacker{packedCatalog()}.read(all);
    return all;
  }();
  return unpacked;
}

} // namespace lens
