// The server's advice names its flags. In VS Code, settings and the panel stand for those.

/** By flag. The names are under `mlirLens.`. */
const SETTINGS = {
  "time-limit": "timeLimit",
  "memory-limit": "memoryLimit",
  opt: "opt",
  "load-dialect-plugin": "dialectPlugins",
  "load-pass-plugin": "passPlugins",
} as const;

/** A flag that is quoted, or has a `=`, is the user's own text, as in a RUN line. */
const FLAG = `--(${Object.keys(SETTINGS).join("|")})(?=$|[\\s,.;)])`;
/** The last group is what leads to a value: the word "with", or the space before a path. */
const ADVICE = new RegExp(`\\b(give|see|or|with|through) ${FLAG}( with | (?='?/))?`, "g");

export interface Advice {
  text: string;
  /** The full names of the settings that the text names. */
  settings: string[];
}

export function inTermsOfSettings(message: string): Advice {
  const settings = new Set<string>();
  const text = message
    .replace(ADVICE, (_, verb: string, flag: keyof typeof SETTINGS, beforeValue?: string) => {
      const setting = `mlirLens.${SETTINGS[flag]}`;
      settings.add(setting);
      return `${verb === "give" ? "set" : verb} ${setting}${beforeValue ? " to " : ""}`;
    })
    .replace(
      /\b(give (?:it|the pipeline)[\w ]*),? with -p(?: or in the viewer's box)?(?=$|[\s,.])/g,
      "$1 in the viewer's box",
    );
  return { text, settings: [...settings] };
}
