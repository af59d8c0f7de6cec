// The catalog's form inside the program: one string, and a list of sizes. With
// no pointers to relocate, it costs a process nothing until it is read.

#ifndef LENS_CATALOG_PACKING_H
#define LENS_CATALOG_PACKING_H

#include "lib/Catalog/Catalog.h"

namespace lens {

struct PackedCatalog {
  /// All strings, end to end.
  StringRef text;
  /// The size of each string and list, and the value of each flag.
  ArrayRef<uint32_t> numbers;
};

/// Defined in the file that the generator writes.
PackedCatalog packedCatalog();

// The fields of each record, in the order in which they are packed.

inline auto fieldsOf(Topic &topic) {
  return std::tie(topic.name, topic.summary, topic.description);
}
inline auto fieldsOf(OpPart &part) {
  return std::tie(part.name, part.constraint);
}
inline auto fieldsOf(OpTopic &op) {
  return std::tie(static_cast<Topic &>(op), op.assemblyFormat, op.operands,
                  op.attributes, op.results, op.regions, op.successors,
                  op.defaultDialect, op.isIsolated);
}
inline auto fieldsOf(OptionTopic &option) {
  return std::tie(static_cast<Topic &>(option), option.type,
                  option.defaultValue, option.choices);
}
inline auto fieldsOf(PassTopic &pass) {
  return std::tie(static_cast<Topic &>(pass), pass.anchor, pass.options,
                  pass.isPipeline);
}
inline auto fieldsOf(Catalog &all) {
  return std::tie(all.dialects, all.ops, all.types, all.attributes, all.passes);
}

} // namespace lens

#endif
