// The syntax index and all that is cut from it, on any bytes. Byte 1 splits the
// input into a head, a removed and an inserted part, and a tail: an edit, after
// which the index must be that of a fresh start.

#include "lib/Syntax/Brackets.h"
#include "test/unit/IndexDump.h"
#include "llvm/Support/ErrorHandling.h"

using namespace lens;

static void askEverything(const Listing &listing) {
  findExcessiveNesting(listing.text.str(), {0, listing.text.size()});
  Units units(listing);
  for (const Unit &unit : units.all()) {
    Slice slice = units.slice(unit);
    if (slice.toSource(slice.text.size()) > listing.text.size())
      llvm::reportFatalInternalError("a slice maps past the end");
    if (unit.function != noId)
      units.functionsUnneededBy(unit.function);
  }
  for (const Name &name : ArrayRef(listing.names).take_front(20)) {
    listing.functionAt(name.range.begin);
    units.at(name.range.begin);
    if (name.definition != noId)
      listing.occurrencesOf(name.definition);
  }
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  auto [head, afterHead] = StringRef(data, size).split('\1');
  auto [removed, afterRemoved] = afterHead.split('\1');
  auto [inserted, tail] = afterRemoved.split('\1');
  Listing earlier((head + removed + tail).str());
  auto text = std::make_shared<Text>((head + inserted + tail).str());
  Listing fresh(text);
  if (dumpIndex(Listing(text, &earlier)) != dumpIndex(fresh))
    llvm::reportFatalInternalError("reuse has changed the index");
  askEverything(fresh);
  return 0;
}
