// Hovers for a name, an op, a dialect's type or attribute, or a word of a RUN
// line. Where MLIR cannot tell, they show the defining line.

#include "lib/Assist/OpTopics.h"
#include "lib/Assist/PipelineAssist.h"
#include "lib/Assist/RunLine.h"
#include "lib/Assist/Scope.h"
#include "lib/Assist/Structure.h"
#include "lib/Catalog/Documentation.h"
#include "lib/Navigation/References.h"
#include "lib/Support/Markdown.h"
#include "lib/Syntax/Lexer.h"
#include "server/lsp/FactsMarkdown.h"
#include "server/lsp/Handlers.h"

namespace lens {

using markdown::code;
using markdown::codeBlock;
using markdown::paragraphs;
using markdown::sections;

constexpr size_t maxValuesShown = 8;
constexpr size_t maxBlocksShown = 20;
constexpr size_t maxLineBytes = 400;

/// As in "#1 (`^exit`)".
static std::string mention(BlockPlace block) {
  if (block.label.empty())
    return formatv("#{0}", block.number);
  return formatv("#{0} ({1})", block.number, code(block.label));
}

static std::string listBlocks(StringRef title, ArrayRef<BlockPlace> blocks) {
  auto mentions =
      llvm::map_to_vector(blocks.take_front(maxBlocksShown), mention);
  if (blocks.size() > maxBlocksShown)
    mentions.push_back(formatv("and {0} more", blocks.size() - maxBlocksShown));
  return formatv("{0}: {1}", title,
                 blocks.empty() ? "none" : llvm::join(mentions, ", "));
}

namespace {

class HoverWriter {
public:
  explicit HoverWriter(const Query &query)
      : query(query), listing(query.listing()), text(listing.text),
        render(text, query.uri) {}

  std::optional<Hover> at(Offset cursor) const {
    if (Id name = listing.nameAt(cursor); name != noId) {
      if (listing.names[name].definition == noId)
        return std::nullopt;
      return Hover{ofName(listing.names[name]), listing.names[name].range};
    }
    Id op = listing.opAt(cursor);
    if (op == noId)
      return std::nullopt;
    const OpSyntax &syntax = listing.ops[op];
    if (!syntax.name.empty() && placeOfOp(listing, op).touches(cursor))
      return Hover{ofOp(op), syntax.name};
    if (std::optional<Hover> hover = ofBrace(cursor))
      return hover;
    if (std::optional<Hover> hover = ofTypeOrAttribute(cursor))
      return hover;
    std::string verdict = syntax.firstRegion == noId ? verdictOn(op) : "";
    if (verdict.empty())
      return std::nullopt;
    return Hover{verdict, syntax.name};
  }

private:
  std::string ofName(const Name &name) const {
    switch (name.kind) {
    case NameKind::Value:
      return sections(
          {ofValue(name), describeHandle(query, &name - listing.names.data())});
    case NameKind::Block:
      return ofLabel(listing.names[name.definition]);
    case NameKind::Symbol:
      return ofSymbol(name.definition);
    case NameKind::Alias:
      return ofAlias(name.definition);
    }
    llvm_unreachable("unknown kind of name");
  }

  std::string ofValue(const Name &name) const {
    Facts facts;
    if (name.op != noId)
      facts = factsIn(
          {listing.names[name.definition].range, placeOfOp(listing, name.op)});
    ArrayRef<ValueFacts> values = facts.values;
    if (values.empty())
      return definingLine(name.definition);
    if (name.isUse())
      values = values.slice(
          std::min<size_t>(resultNumber(listing, &name - listing.names.data()),
                           values.size() - 1),
          1);

    std::vector<std::string> parts;
    for (const ValueFacts &value : values.take_front(maxValuesShown)) {
      auto use = std::ranges::find(facts.uses, value.name, &UseFacts::name);
      bool knowsUse = name.isUse() && use != facts.uses.end();
      parts.push_back(
          paragraphs({render.value(value, knowsUse ? &*use : nullptr),
                      originOf(name.definition, value.number)}));
    }
    if (values.size() > maxValuesShown)
      parts.push_back("And " +
                      countOf(values.size() - maxValuesShown, "more result") +
                      ".");
    if (!facts.accesses.empty() &&
        (!name.isUse() || facts.accesses.front().name == values.front().name))
      parts.push_back(render.access(facts.accesses.front()));
    if (listing.isResult(name))
      parts.push_back(copiesFor(name.op));
    return sections(parts);
  }

  std::string originOf(Id value, unsigned number) const {
    const Name &name = listing.names[value];
    bool isBound = name.role == NameRole::Binding;
    if (listing.isResult(name))
      return formatv("Result #{0} of {1}.", number, mentionOp(name.op));
    return formatv(
        "Argument #{0} of block {1} in {2}.", number,
        mention(isBound ? BlockPlace()
                        : blockAt(listing, name.region, name.range.begin)),
        mentionOp(name.op));
  }

  std::string ofLabel(const Name &label) const {
    return paragraphs({codeBlock(lineFrom(label.range.begin)),
                       ofBlock(label.region, label.range.begin)});
  }

  /// The brace that opens a region stands for its entry block.
  std::optional<Hover> ofBrace(Offset cursor) const {
    if (!text.str().substr(cursor).starts_with("{"))
      return std::nullopt;
    Id region = regionAt(listing, cursor + 1);
    if (listing.regions[region].op == noId ||
        listing.regions[region].range.begin != cursor)
      return std::nullopt;
    return Hover{ofBlock(region, cursor), {cursor, cursor + 1}};
  }

  std::string ofBlock(Id region, Offset offset) const {
    BlockPlace block = blockAt(listing, region, offset);
    auto [predecessors, successors] = branchesOf(listing, region, block);
    return paragraphs({formatv("Block #{0} in {1}.", block.number,
                               mentionOp(listing.regions[region].op)),
                       listBlocks("Predecessors", predecessors),
                       listBlocks("Successors", successors)});
  }

  std::string ofSymbol(Id definition) const {
    Id op = listing.names[definition].op;
    Inspection inspection = inspect(op);
    return paragraphs({titleOf(op, inspection), definingLine(definition),
                       genericForm(inspection)});
  }

  std::string ofAlias(Id definition) const {
    const Name &name = listing.names[definition];
    StringRef alias = text[name.range];
    std::string value = inspect(name.op).printed;
    if (value.empty())
      return definingLine(definition);
    return formatv("{0}\n\n{1} alias, defined on line {2}.",
                   codeBlock((alias + " = " + value).str()),
                   alias.starts_with("!") ? "Type" : "Attribute",
                   text.lineOf(name.range.begin) + 1);
  }

  std::string ofOp(Id op) const {
    Inspection inspection = inspect(op);
    const OpTopic *topic = inspection.op.empty()
                               ? topicOfOp(listing, op)
                               : findTopic(catalog().ops, inspection.op);
    std::string form = inspection.op.empty()
                           ? codeBlock(lineFrom(listing.ops[op].range.begin))
                           : genericForm(inspection);
    return sections({paragraphs({titleOf(op, inspection), form}), verdictOn(op),
                     copiesFor(op), topic ? documentationOf(*topic) : ""});
  }

  std::optional<Hover> ofTypeOrAttribute(Offset cursor) const {
    Range line = text.line(text.lineOf(cursor));
    Lexer lexer(text, line);
    Token token = lexer.next();
    while (!token.is(TokenKind::End) && token.range.end <= cursor)
      token = lexer.next();
    if (!token.range.contains(cursor) ||
        !(token.is(TokenKind::Type) || token.is(TokenKind::Attribute)))
      return std::nullopt;
    const Topic *topic = findTopic(
        token.is(TokenKind::Type) ? catalog().types : catalog().attributes,
        text[token.range].drop_front());
    if (!topic)
      return std::nullopt;
    return Hover{paragraphs({code(text[token.range]), documentationOf(*topic)}),
                 token.range};
  }

  std::string titleOf(Id op, const Inspection &inspection) const {
    std::string title =
        "**" + (inspection.op.empty() ? mentionOp(op) : code(inspection.op)) +
        "**";
    if (!inspection.visibility.empty())
      title += " " + markdown::plain(inspection.visibility);
    if (Id symbol = listing.ops[op].symbol; symbol != noId)
      title += " " + code(("@" + listing.symbolOf(op)).str());
    return title;
  }

  static std::string genericForm(const Inspection &inspection) {
    if (inspection.printed.empty())
      return "";
    return "Generic form:\n\n" + codeBlock(inspection.printed);
  }

  std::string verdictOn(Id op) const {
    Facts facts = factsIn(placeOfOp(listing, op));
    return facts.accesses.empty() ? "" : render.access(facts.accesses.front());
  }

  std::string definingLine(Id definition) const {
    unsigned line = text.lineOf(listing.names[definition].range.begin);
    return formatv("{0}\n\nDefined on line {1}.",
                   codeBlock(lineFrom(text.line(line).begin)), line + 1);
  }

  std::string lineFrom(Offset begin) const {
    Range rest{std::max(begin, text.start()),
               text.line(text.lineOf(begin)).end};
    return abbreviate(text[rest].trim(), maxLineBytes);
  }

  std::string mentionOp(Id op) const {
    return op == noId
               ? "the file"
               : code(abbreviate(fullNameOfOp(listing, op), maxLineBytes));
  }

  Facts factsIn(ArrayRef<Range> ranges) const {
    return query.factsCache->describe(query.snapshot, ranges, query.deadline,
                                      query.stop);
  }

  std::string copiesFor(Id op) const {
    if (!query.session.options.runsTests)
      return "";
    return query.session.copyHovers.describe(query.snapshot, op, query.deadline,
                                             query.stop);
  }

  Inspection inspect(Id op) const {
    return query.session.inspector.inspect(query.snapshot, op, query.deadline,
                                           query.stop);
  }

  const Query &query;
  const Listing &listing;
  const Text &text;
  FactsMarkdown render;
};

} // namespace

static std::optional<Hover> hoverInCommand(const RunCommand &command,
                                           Offset cursor) {
  std::optional<Explanation> found = explainPipeline(
      command.text, cursor - command.offset, PipelineForm::Command);
  if (!found)
    return std::nullopt;
  return Hover{paragraphs({"**" + code(found->item.label) + "**",
                           found->item.documentation}),
               command.toFile(found->word)};
}

Expected<Json> onHover(const Query &query) {
  Offset cursor = query.cursor();
  auto command = runCommandAt(query.snapshot->text(), cursor);
  std::optional<Hover> hover = command ? hoverInCommand(*command, cursor)
                                       : HoverWriter(query).at(cursor);
  if (!hover)
    hover = hoverOnCheck(query);
  if (!hover)
    return Json();
  return Json{{"contents",
               query.session.client.markup("/textDocument/hover/contentFormat",
                                           std::move(hover->markdown))},
              {"range", query.convert.range(hover->range)}};
}

} // namespace lens
