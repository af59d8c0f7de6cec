#include "lib/Document/Source.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Brackets.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Tools/lsp-server-support/SourceMgrUtils.h"

using namespace mlir;

namespace lens {

/// A message can hold a whole printed op, and a pass can remark on every op.
constexpr size_t maxMessageBytes = 2000;
constexpr size_t maxDiagnostics = 1000;

Source::Source(StringRef text, StringRef name, std::optional<Range> part)
    : text(text), name(name) {
  manager.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, name), {});
  // MLIR's lexer reads the last buffer if it lies inside the first.
  if (part)
    manager.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(
                                   text.slice(part->begin, part->end), name,
                                   /*RequiresNullTerminator=*/false),
                               {});
}

bool Source::parseInto(Block &block, const ParserConfig &config,
                       AsmParserState *state) const {
  llvm::MemoryBufferRef buffer(text, name);
  if (isBytecode(buffer))
    return succeeded(readBytecodeFile(buffer, &block, config));
  return checkNesting(config.getContext()) &&
         succeeded(parseAsmSourceFile(manager, &block, config, state));
}

Location Source::locationOfStart(MLIRContext *context) const {
  const char *start =
      manager.getMemoryBuffer(manager.getNumBuffers())->getBufferStart();
  return start == text.data()
             ? FileLineColLoc::get(context, name, 0, 0)
             : locationOf(llvm::SMLoc::getFromPointer(start), context);
}

OwningOpRef<Operation *> Source::parseOneOp(const ParserConfig &config,
                                            AsmParserState *state) const {
  Block block;
  if (!parseInto(block, config, state))
    return nullptr;
  if (!llvm::hasSingleElement(block)) {
    emitError(locationOfStart(config.getContext()))
        << "--no-implicit-module needs a single top-level operation, and there "
           "are "
        << block.getOperations().size();
    return nullptr;
  }
  Operation *op = &block.front();
  op->remove();
  return op;
}

OwningOpRef<ModuleOp> Source::parse(const ParserConfig &config,
                                    AsmParserState *state) const {
  Block block;
  if (!parseInto(block, config, state))
    return nullptr;
  if (llvm::hasSingleElement(block) && isa<ModuleOp>(block.front())) {
    auto module = cast<ModuleOp>(block.front());
    module->remove();
    return module;
  }
  OwningOpRef<ModuleOp> module =
      ModuleOp::create(locationOfStart(config.getContext()));
  module->getBody()->getOperations().splice(module->end(),
                                            block.getOperations());
  if (config.shouldVerifyAfterParse() &&
      failed(module.get()->getName().verifyRegionInvariants(*module)))
    return nullptr;
  return module;
}

bool Source::checkNesting(MLIRContext *context) const {
  StringRef part =
      manager.getMemoryBuffer(manager.getNumBuffers())->getBuffer();
  auto begin = static_cast<Offset>(part.data() - text.data());
  std::optional<Offset> bracket = findExcessiveNesting(
      text, {begin, static_cast<Offset>(begin + part.size())});
  if (bracket)
    emitError(locationOf(llvm::SMLoc::getFromPointer(text.data() + *bracket),
                         context))
        << formatv("brackets are nested more than {0:N} deep", maxBracketDepth);
  return !bracket;
}

llvm::SMLoc Source::find(unsigned line, unsigned column) const {
  // The manager would refuse a column past a lone "\r", which MLIR counts.
  llvm::SMLoc start =
      manager.FindLocForLineAndColumn(manager.getMainFileID(), line, 0);
  if (!start.isValid())
    return start;
  size_t skipped = std::max(column, 1U) - 1;
  StringRef before = text.substr(offsetOf(start), skipped);
  return before.size() < skipped || before.contains('\n')
             ? llvm::SMLoc()
             : llvm::SMLoc::getFromPointer(before.end());
}

std::optional<Range> Source::locate(Location location) const {
  if (isBytecode(llvm::MemoryBufferRef(text, name)))
    return std::nullopt;
  llvm::SMLoc place;
  location->walk([&](Location nested) {
    auto file = dyn_cast<FileLineColLoc>(nested);
    if (file && file.getFilename() == name && file.getLine() > 0)
      place = find(file.getLine(), file.getColumn());
    return place.isValid() ? WalkResult::interrupt() : WalkResult::advance();
  });
  if (!place.isValid())
    return std::nullopt;

  Offset begin = offsetOf(place);
  if (begin == text.size() || llvm::isSpace(text[begin]))
    return Range{begin, begin};
  Offset end = std::min<size_t>(
      offsetOf(lsp::convertTokenLocToRange(place, "$.").End), text.size());
  while (end < text.size() && continuesCharacter(text[end]))
    ++end;
  return Range{begin, end};
}

Location Source::locationOf(llvm::SMLoc place, MLIRContext *context) const {
  auto [line, column] = manager.getLineAndColumn(place);
  return FileLineColLoc::get(context, name, line, column);
}

DiagnosticCollector::DiagnosticCollector(MLIRContext &context,
                                         const Source &source)
    : source(source), handler(&context, [this](mlir::Diagnostic &diagnostic) {
        add(diagnostic);
      }) {}

void DiagnosticCollector::add(mlir::Diagnostic &diagnostic) {
  Severity severity = Severity::Remark;
  if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
    severity = Severity::Error;
  else if (diagnostic.getSeverity() == DiagnosticSeverity::Warning)
    severity = Severity::Warning;
  if (diagnostics.size() >=
      maxDiagnostics * (severity == Severity::Error ? 2 : 1))
    return;

  auto [message, range] = convert(diagnostic);
  Diagnostic converted{severity, message, range, {}};
  for (const mlir::Diagnostic &note : diagnostic.getNotes())
    converted.notes.push_back(convert(note));
  diagnostics.push_back(std::move(converted));
}

Note DiagnosticCollector::convert(const mlir::Diagnostic &diagnostic) const {
  Location location = diagnostic.getLocation();
  Note note{abbreviate(diagnostic.str(), maxMessageBytes),
            source.locate(location)};
  if (auto file = location->findInstanceOf<FileLineColLoc>();
      file && file.getLine() > 0 && !note.range)
    note.message += formatv(" (at {0}:{1}:{2})", file.getFilename().getValue(),
                            file.getLine(), file.getColumn());
  return note;
}

} // namespace lens
