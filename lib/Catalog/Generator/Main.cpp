// Writes the catalog as C++:
//
//   lens-write-catalog OUTPUT OUR_PASSES.td INCLUDE_FOLDER...

#include "lib/Catalog/Generator/Sources.h"
#include "lib/Catalog/Packing.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

using namespace lens;

namespace {

struct Packer {
  void write(bool &flag) { numbers.push_back(flag); }
  void write(StringRef &string) {
    numbers.push_back(string.size());
    text += string;
  }
  template <typename T>
  void write(std::vector<T> &list) {
    numbers.push_back(list.size());
    for (T &item : list)
      write(item);
  }
  template <typename Record>
  void write(Record &record) {
    std::apply([&](auto &...fields) { (write(fields), ...); },
               fieldsOf(record));
  }

  std::string text;
  std::vector<uint32_t> numbers;
};

} // namespace

static void printAsCpp(Catalog &catalog, raw_ostream &os) {
  Packer packer;
  packer.write(catalog);
  os << "#include \"lib/Catalog/Packing.h\"\n\n"
     << "static const char text[] =\n";
  for (StringRef rest = packer.text; !rest.empty(); rest = rest.substr(100))
    (os << '"').write_escaped(rest.take_front(100)) << "\"\n";
  os << ";\nstatic const uint32_t numbers[] = {\n";
  llvm::interleave(packer.numbers, os, ",\n");
  os << "};\n\nlens::PackedCatalog lens::packedCatalog() {\n"
     << "  return {{text, sizeof(text) - 1}, numbers};\n}\n";
}

/// MLIR's `.td` files that no other includes. The others are read through
/// them, and many do not parse alone.
static std::vector<std::string> findRootFiles(ArrayRef<std::string> folders) {
  std::map<std::string, std::string> pathsByName;
  llvm::StringSet<> included;
  for (const std::string &folder : folders) {
    std::error_code error;
    for (llvm::sys::fs::recursive_directory_iterator
             entry(folder + "/mlir", error),
         end;
         entry != end && !error; entry.increment(error)) {
      StringRef path = entry->path();
      if (!path.ends_with(".td"))
        continue;
      pathsByName.emplace(path.drop_front(folder.size() + 1), path);
      if (auto file = llvm::MemoryBuffer::getFile(path))
        for (StringRef line : llvm::split((*file)->getBuffer(), '\n'))
          if (line.consume_front("include \""))
            included.insert(line.split('"').first);
    }
  }
  std::vector<std::string> roots;
  for (const auto &[name, path] : pathsByName)
    if (!included.contains(name))
      roots.push_back(path);
  return roots;
}

int main(int argc, char **argv) {
  llvm::ExitOnError exitOnError("lens-write-catalog: ");
  if (argc < 4)
    exitOnError(createStringError("too few arguments"));
  std::vector<std::string> folders(argv + 3, argv + argc);

  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver strings(allocator);
  Catalog catalog = exitOnError(readRegistries(strings));
  // A file that does not parse costs its descriptions, which a test notices.
  for (const std::string &path : findRootFiles(folders))
    readRecords(path, folders, UnregisteredPasses::Skip, catalog, strings);
  if (!readRecords(argv[2], folders, UnregisteredPasses::Add, catalog, strings))
    exitOnError(createStringError("cannot read " + Twine(argv[2])));

  exitOnError(llvm::writeToOutput(argv[1], [&](raw_ostream &os) {
    printAsCpp(catalog, os);
    return Error::success();
  }));
  return 0;
}
