// The two sources of the catalog. MLIR's registries say what exists, and the
// `.td` files describe it.

#ifndef LENS_CATALOG_GENERATOR_SOURCES_H
#define LENS_CATALOG_GENERATOR_SOURCES_H

#include "lib/Catalog/Catalog.h"
#include "llvm/Support/StringSaver.h"

namespace lens {

/// The dialects, ops, passes and pipelines that MLIR registers.
Expected<Catalog> readRegistries(llvm::StringSaver &strings);

/// What a `.td` file may do to the catalog, other than describe its topics.
enum class UnregisteredPasses : uint8_t { Skip, Add };

/// Fills in what the file at `path`, and those that it includes, describe.
/// Returns false if it cannot be parsed.
bool readRecords(StringRef path, const std::vector<std::string> &includeFolders,
                 UnregisteredPasses unregistered, Catalog &catalog,
                 llvm::StringSaver &strings);

/// The topic of that name in a sorted list, which is added if it is new.
template <typename T>
T &findOrAddTopic(std::vector<T> &topics, StringRef name,
                  llvm::StringSaver &strings) {
  auto place = std::ranges::lower_bound(topics, name, {}, &T::name);
  if (place == topics.end() || place->name != name) {
    place = topics.emplace(place);
    place->name = strings.save(name);
  }
  return *place;
}

} // namespace lens

#endif
