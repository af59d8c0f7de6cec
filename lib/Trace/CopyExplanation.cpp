#include "lib/Trace/CopyExplanation.h"
#include "lib/Trace/WrittenNames.h"

namespace lens {

StringRef nameOf(BufferReason reason) {
  constexpr auto names = std::to_array<StringRef>(
      {"unknown", "conflict", "loopConflict", "constant", "readOnlyArgument",
       "readOnly", "parallel", "noAnalysis", "newTensor", "copyingOp", "layout",
       "loopResult"});
  return names[llvm::to_underlying(reason)];
}

static std::string join(ArrayRef<Phrase> phrases) {
  return llvm::join(llvm::map_range(phrases, std::mem_fn(&Phrase::text)), "");
}

std::string CopyExplanation::text() const { return join(reason); }
std::string CopyExplanation::sentence() const { return join(phrases()); }

std::vector<Phrase> CopyExplanation::phrases() const {
  std::string verb = cause.copy == noId ? "Allocated" : "Copied";
  std::vector<Phrase> all = {
      {verb +
       (cause.reason == BufferReason::Unknown ? ", but " : " because ")}};
  llvm::append_range(all, reason);
  all.push_back({isInferred ? " (by inferred links)." : "."});
  return all;
}

namespace {

class ReasonWriter {
public:
  ReasonWriter(const SourceMap &sources, const Listing &file,
               CopyExplanation &explanation)
      : sources(sources), file(file), explanation(explanation),
        cause(explanation.cause), input(explanation.step - 1) {}

  void write();

private:
  void writeReadOnly();
  /// As in "line 9 overwrites %t (through %slice)".
  void writeOverwrite(const TensorValue &value);
  /// As in "line 9", or "the linalg.fill from line 9".
  void mention(OpIndex index);
  void mention(const TensorValue &value);
  void say(const Twine &text) { explanation.reason.push_back({text.str()}); }
  void quote(StringRef code) {
    explanation.reason.push_back({code.str(), /*isCode=*/true});
  }
  void noteLinkOf(OpAt op) {
    explanation.isInferred |=
        rootOf(sources.links(), op).certainty == Certainty::Inferred;
  }

  const SourceMap &sources;
  const Listing &file;
  CopyExplanation &explanation;
  const BufferCause &cause;
  size_t input;
};

} // namespace

void ReasonWriter::write() {
  switch (cause.reason) {
  case BufferReason::Unknown:
    return say("the reason is not known");
  case BufferReason::Conflict:
  case BufferReason::LoopConflict: {
    bool isSameOp = cause.read.op == cause.write.op;
    writeOverwrite(cause.read.value);
    say(isSameOp ? ", which it" : ", which ");
    if (!isSameOp)
      mention(cause.read.op);
    if (cause.reason == BufferReason::LoopConflict)
      return say(" reads in a later iteration");
    return say(isSameOp ? " also reads" : " still reads");
  }
  case BufferReason::Constant:
  case BufferReason::ReadOnlyArgument:
  case BufferReason::ReadOnly:
    return writeReadOnly();
  case BufferReason::Parallel:
    writeOverwrite(cause.write.value);
    return say(", which the threads of a parallel loop would share");
  case BufferReason::NoAnalysis:
    writeOverwrite(cause.write.value);
    return say(", and the pass's options turn its analysis off");
  case BufferReason::NewTensor:
    mention(cause.op);
    return say(" makes a new tensor");
  case BufferReason::CopyingOp:
    mention(cause.op);
    return say(" itself copies one tensor into another");
  case BufferReason::Layout:
    mention(cause.op);
    return say(" needs another layout than its operand's buffer has");
  case BufferReason::LoopResult:
    mention(cause.op);
    return say(" yields a tensor that may not be in the loop's own buffer");
  }
}

void ReasonWriter::writeReadOnly() {
  writeOverwrite(cause.read.value);
  if (cause.reason == BufferReason::Constant)
    return say(", which is a constant");
  if (cause.reason == BufferReason::ReadOnly)
    return say(", which is not writable");
  say(", an argument that is not writable");
  const StepName &step = sources.trace.steps[explanation.step].name;
  constexpr StringLiteral option = "bufferize-function-boundaries";
  const KeyedListing &listing = *sources.trace.steps[input].listing();
  StringRef function = listing.text[listing.text.line(
      sources.printedLineOf({input, cause.read.value.op}))];
  if (StringRef(step.options).contains(option) ||
      function.contains("bufferization.writable = false"))
    return;
  say(" without ");
  quote(option);
}

void ReasonWriter::writeOverwrite(const TensorValue &value) {
  mention(cause.write.op);
  say(" overwrites ");
  mention(value);
  if (value == cause.write.value)
    return;
  say(" (through ");
  mention(cause.write.value);
  say(")");
}

void ReasonWriter::mention(OpIndex index) {
  OpAt op{input, index};
  std::optional<unsigned> line = sources.sourceLineOf(op);
  StringRef name = sources.nameOf(op);
  if (!line || name != sources.nameOf({0, rootOf(sources.links(), op).op})) {
    say("the ");
    quote(name);
    say(line ? " from " : " at ");
  }
  noteLinkOf(op);
  explanation.reason.push_back(
      {line ? formatv("line {0}", *line).str()
            : formatv("{0}:{1}", sources.trace.numberOf(input),
                      sources.printedLineOf(op) + 1)
                  .str(),
       /*isCode=*/false, op});
}

void ReasonWriter::mention(const TensorValue &value) {
  OpAt op{input, value.op};
  if (std::string name = writtenNameOf(sources, file, op, value.name);
      !name.empty()) {
    noteLinkOf(op);
    return quote(name);
  }
  const KeyedListing &listing = *sources.trace.steps[input].listing();
  StringRef results = listing.text[listing.text.line(sources.printedLineOf(op))]
                          .ltrim()
                          .split(" = ")
                          .first;
  StringRef group = StringRef(value.name).split('#').first;
  bool isResult =
      results.starts_with("%") &&
      llvm::is_contained(llvm::split(results.split(':').first, ", "), group);
  if (!isResult)
    say("an argument of ");
  else
    say(results == value.name ? "the result of " : "a result of ");
  mention(value.op);
}

CopyExplanation explainCause(const SourceMap &sources, const Listing &file,
                             size_t step, const BufferCause &cause) {
  CopyExplanation explanation{step, cause};
  ReasonWriter(sources, file, explanation).write();
  return explanation;
}

} // namespace lens
