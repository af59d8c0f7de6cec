import type { ComponentChild, JSX } from "preact";

/** Shows the paragraphs, lists and code of the catalog's Markdown. All else stays text. */
export function Documentation({ markdown }: { markdown: string }): JSX.Element {
  const parts = markdown.split(/^ *`{3,}.*$/m);
  return (
    <div class="documentation" role="note">
      {parts.map((part, index) =>
        index % 2 === 1 ? (
          <pre>{part.replace(/^\n+|\s+$/g, "")}</pre>
        ) : (
          part.split(/\n\s*\n/).map(drawParagraph)
        ),
      )}
    </div>
  );
}

function drawParagraph(text: string): JSX.Element | null {
  const [lead = "", ...items] = text.split(/^\s*[-*] +/m);
  if (/^[\s-]*$/.test(text)) return null;
  return (
    <div>
      {drawInline(lead.replace(/^\s*#+ /, ""))}
      {items.length > 0 && (
        <ul>
          {items.map((item) => (
            <li>{drawInline(item)}</li>
          ))}
        </ul>
      )}
    </div>
  );
}

function drawInline(text: string): ComponentChild[] {
  return text
    .split(/`+/)
    .map((part, index) =>
      index % 2 === 1 ? <code>{part}</code> : part.replace(/\*\*|\\(?=\W)/g, ""),
    );
}

/** The first paragraph, as plain text. */
export function summaryOf(markdown: string): string {
  return (markdown.split("\n\n")[0] ?? "").replace(/\*\*|`|\\(?=\W)/g, "");
}
