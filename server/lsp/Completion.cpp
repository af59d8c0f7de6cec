// Completion of IR, and of the pipelines in RUN lines.

#include "lib/Assist/Complete.h"
#include "lib/Assist/PipelineAssist.h"
#include "lib/Assist/RunLine.h"
#include "server/lsp/Handlers.h"

namespace lens {

/// Not `,` or `:`, which often end a line: Enter would accept an item.
constexpr StringLiteral triggers = ".%^!#(<[ \"/@";
/// In IR, these are mostly followed by something that cannot be offered.
constexpr StringLiteral runLineTriggers = "-{='";

static Json eachOf(const Twine &characters) {
  Json list = Json::array();
  for (char c : characters.str())
    list.push_back(std::string(1, c));
  return list;
}

/// There are no commit characters. A list opens after any blank, so with them
/// typing `{a = 1}` would insert its first item.
Json completionOptions() {
  return {{"triggerCharacters", eachOf(triggers + runLineTriggers)},
          {"resolveProvider", false}};
}

namespace {

/// The protocol's `CompletionItemKind`.
enum class ItemKind : uint8_t {
  Function = 3,
  Field = 5,
  Variable = 6,
  Module = 9,
  Property = 10,
  Keyword = 14,
};

struct Style {
  ItemKind kind;
  /// Items without one are sorted by their labels.
  const char *sortText = nullptr;
};

} // namespace

/// These agree with `mlir-lsp-server`, for the kinds that it has.
static Style styleOf(CompletionKind kind) {
  switch (kind) {
  case CompletionKind::Keyword:
    return {ItemKind::Keyword, "0"};
  case CompletionKind::Op:
  case CompletionKind::Literal:
    return {ItemKind::Field, "1"};
  case CompletionKind::Alias:
    return {ItemKind::Field, "2"};
  case CompletionKind::Dialect:
    return {ItemKind::Module, "3"};
  case CompletionKind::Value:
    return {ItemKind::Variable};
  case CompletionKind::Block:
    return {ItemKind::Field};
  case CompletionKind::Symbol:
  case CompletionKind::Pass:
    return {ItemKind::Function};
  case CompletionKind::Option:
    return {ItemKind::Property};
  }
  llvm_unreachable("unknown kind of completion");
}

static Json convertItem(const Client &client, Completion &item, StringRef typed,
                        const Json &range) {
  constexpr int plainText = 1;
  Style style = styleOf(item.kind);
  Json converted;
  converted["label"] = item.label;
  converted["kind"] = style.kind;
  converted["insertTextFormat"] = plainText;
  if (style.sortText)
    converted["sortText"] = style.sortText;
  if (!item.detail.empty())
    converted["detail"] = std::move(item.detail);
  if (!item.documentation.empty())
    converted["documentation"] = client.markup(
        "/textDocument/completion/completionItem/documentationFormat",
        std::move(item.documentation));

  // Editors disagree on where a word with a sigil or a dash starts, so the edit
  // says what it replaces. One that ignores edits keeps a typed sigil.
  StringRef insertion = item.insertion();
  converted["textEdit"]["range"] = range;
  converted["textEdit"]["newText"] = insertion;
  if (!typed.empty() && StringRef("%^@").contains(typed.front()))
    insertion = insertion.drop_front();
  if (insertion != item.label)
    converted["insertText"] = insertion;
  return converted;
}

static bool isTriggeredBy(const Query &query, StringRef characters) {
  Json::json_pointer path("/context/triggerCharacter");
  return query.params.contains(path) && query.params[path].is_string() &&
         characters.contains(query.params[path].get<std::string>());
}

static Completions findCompletions(const Query &query) {
  Offset cursor = query.cursor();
  if (auto command = runCommandAt(query.snapshot->text(), cursor)) {
    Completions found = completePipeline(
        command->text, cursor - command->offset, PipelineForm::Command);
    found.typed = command->toFile(found.typed);
    return found;
  }
  if (isTriggeredBy(query, runLineTriggers))
    return {};
  return completeAt(query.listing(), query.snapshot->units(), cursor,
                    [&](const std::string &text) {
                      // After a crash, the syntax index answers.
                      std::optional<NextTokens> expected;
                      llvm::consumeError(query.session.workers.run(
                          NextTokensJob(), text, query.stop,
                          [&](auto reply, const std::string &) {
                            expected = std::move(reply);
                          }));
                      return expected;
                    });
}

Expected<Json> onCompletion(const Query &query) {
  Completions found = findCompletions(query);
  if (query.stop.stop_requested())
    return llvm::make_error<Cancelled>();
  StringRef typed = query.snapshot->text()[found.typed];
  Json range = query.convert.range(found.typed);
  Json list = {{"isIncomplete", found.isPartial}, {"items", Json::array()}};
  for (Completion &item : found.items)
    list["items"].push_back(
        convertItem(query.session.client, item, typed, range));
  return list;
}

} // namespace lens
