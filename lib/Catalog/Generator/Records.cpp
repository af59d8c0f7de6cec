#include "lib/Catalog/Generator/Sources.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TableGen/Parser.h"
#include "llvm/TableGen/Record.h"

using llvm::Record;

namespace lens {

/// Empty if the record has no such field, or leaves it unset.
static StringRef stringOf(const Record &record, StringRef field) {
  const llvm::RecordVal *value = record.getValue(field);
  const auto *string =
      value ? llvm::dyn_cast<llvm::StringInit>(value->getValue()) : nullptr;
  return string ? string->getValue() : "";
}

static std::string asOneLine(StringRef text) {
  SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  return llvm::join(words, " ");
}

/// Markdown would take indented text for code. Authors often start the first
/// line right after the bracket, so it does not count.
static std::string unindent(StringRef text) {
  SmallVector<StringRef> lines;
  text.rtrim().split(lines, '\n');
  auto indentationOf = [](StringRef line) {
    return line.find_first_not_of(" \t\r");
  };
  size_t margin = StringRef::npos;
  for (StringRef line : llvm::drop_begin(lines)) {
    // Some descriptions are joined from parts, each with a margin of its own.
    if (indentationOf(line) > 0 || margin == StringRef::npos)
      margin = std::min(margin, indentationOf(line));
  }
  for (StringRef &line : lines)
    line = line.substr(std::min(margin, indentationOf(line))).rtrim();
  return StringRef(llvm::join(lines, "\n")).trim().str();
}

/// Leaves out the namespaces in C++.
static std::string unqualify(StringRef code) {
  std::string plain;
  for (auto [part, rest] = code.split("::"); !rest.empty();
       std::tie(part, rest) = code.split("::")) {
    while (!part.empty() && (llvm::isAlnum(part.back()) || part.back() == '_'))
      part = part.drop_back();
    plain += part;
    code = rest;
  }
  return plain + code.str();
}

namespace {

class RecordReader {
public:
  RecordReader(Catalog &catalog, llvm::StringSaver &strings)
      : catalog(catalog), strings(strings) {}

  void readDialect(const Record &record) {
    if (Topic *dialect = registered(catalog.dialects, stringOf(record, "name")))
      describe(*dialect, record);
  }

  void readOp(const Record &record) {
    OpTopic *op =
        registered(catalog.ops, qualify(record, "opDialect", "opName"));
    if (!op)
      return;
    describe(*op, record);
    op->assemblyFormat =
        strings.save(asOneLine(stringOf(record, "assemblyFormat")));
    op->operands = partsOf(record, "arguments", {"TypeConstraint"});
    op->attributes = partsOf(record, "arguments", {"Attr", "Property"});
    op->results = partsOf(record, "results", {"TypeConstraint"});
    op->regions = partsOf(record, "regions", {"Region"});
    op->successors = partsOf(record, "successors", {"Successor"});
  }

  void readTypeOrAttribute(const Record &record) {
    StringRef dialect = stringOf(*record.getValueAsDef("dialect"), "name");
    if (stringOf(record, "mnemonic").empty() ||
        !findTopic(catalog.dialects, dialect))
      return;
    describe(findOrAddTopic(record.isSubClassOf("TypeDef") ? catalog.types
                                                           : catalog.attributes,
                            qualify(record, "dialect", "mnemonic"), strings),
             record);
  }

  void readPass(const Record &record, UnregisteredPasses unregistered) {
    StringRef name = stringOf(record, "argument");
    if (unregistered == UnregisteredPasses::Skip &&
        !findTopic(catalog.passes, name))
      return;
    PassTopic &pass = findOrAddTopic(catalog.passes, name, strings);
    describe(pass, record);
    StringRef anchor = stringOf(record, "baseClass").split('<').second;
    anchor = anchor.drop_back().trim();
    anchor.consume_front("::");
    anchor.consume_front("mlir::");
    pass.anchor = strings.save(anchor);
    for (const Record *option : record.getValueAsListOfDefs("options"))
      readOption(*option, pass);
  }

private:
  void readOption(const Record &record, PassTopic &pass) {
    OptionTopic &option =
        findOrAddTopic(pass.options, stringOf(record, "argument"), strings);
    option.summary = strings.save(asOneLine(stringOf(record, "description")));
    option.type =
        strings.save((record.isSubClassOf("ListOption") ? "list of " : "") +
                     unqualify(stringOf(record, "type")));
    option.defaultValue =
        strings.save(unqualify(asOneLine(stringOf(record, "defaultValue"))));
  }

  void describe(Topic &topic, const Record &record) {
    topic.summary = strings.save(asOneLine(stringOf(record, "summary")));
    topic.description = strings.save(unindent(stringOf(record, "description")));
  }

  /// The members of the list `field` that are of one of `classes`.
  std::vector<OpPart> partsOf(const Record &op, StringRef field,
                              ArrayRef<StringRef> classes) {
    std::vector<OpPart> parts;
    const llvm::DagInit *list = op.getValueAsDag(field);
    for (auto [index, member] : llvm::enumerate(list->getArgs())) {
      const Record *constraint = llvm::cast<llvm::DefInit>(member)->getDef();
      if (constraint->isSubClassOf("OpVariable"))
        constraint = constraint->getValueAsDef("constraint");
      if (llvm::none_of(classes, [&](StringRef name) {
            return constraint->isSubClassOf(name);
          }))
        continue;
      bool isOptional = constraint->isSubClassOf("Optional") ||
                        constraint->isSubClassOf("OptionalAttr") ||
                        !stringOf(*constraint, "defaultValue").empty();
      std::string words = asOneLine(stringOf(*constraint, "summary"));
      if (isOptional && !words.starts_with("optional"))
        words = asOneLine("optional " + words);
      parts.push_back(
          {strings.save(list->getArgNameStr(index)), strings.save(words)});
    }
    return parts;
  }

  static std::string qualify(const Record &record, StringRef dialectField,
                             StringRef nameField) {
    return (stringOf(*record.getValueAsDef(dialectField), "name") + "." +
            stringOf(record, nameField))
        .str();
  }

  template <typename T>
  T *registered(std::vector<T> &topics, StringRef name) {
    return findTopic(topics, name) ? &findOrAddTopic(topics, name, strings)
                                   : nullptr;
  }

  Catalog &catalog;
  llvm::StringSaver &strings;
};

} // namespace

bool readRecords(StringRef path, const std::vector<std::string> &includeFolders,
                 UnregisteredPasses unregistered, Catalog &catalog,
                 llvm::StringSaver &strings) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return false;
  llvm::SourceMgr sources;
  std::vector<std::string> folders = includeFolders;
  folders.push_back(llvm::sys::path::parent_path(path).str());
  sources.setIncludeDirs(folders);
  sources.setVirtualFileSystem(llvm::vfs::getRealFileSystem());
  sources.setDiagHandler([](const llvm::SMDiagnostic &, void *) {});
  sources.AddNewSourceBuffer(std::move(*file), {});
  llvm::RecordKeeper records;
  if (llvm::TableGenParseFile(sources, records))
    return false;

  RecordReader reader(catalog, strings);
  for (const auto &record : llvm::make_second_range(records.getDefs())) {
    if (record->isSubClassOf("Dialect"))
      reader.readDialect(*record);
    else if (record->isSubClassOf("Op"))
      reader.readOp(*record);
    else if (record->isSubClassOf("AttrOrTypeDef"))
      reader.readTypeOrAttribute(*record);
    else if (record->isSubClassOf("PassBase"))
      reader.readPass(*record, unregistered);
  }
  return true;
}

} // namespace lens
