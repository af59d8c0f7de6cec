// The server's advice names its flags. In VS Code, settings and the panel stand for those.

/** By flag. The names are under `mlirLens.`. */
export const SETTINGS = {
  "time-limit": "timeLimit",
  "memory-limit": "memoryLimit",
  opt: "opt",
  "load-dialect-plugin": "dialectPlugins",
  "load-pass-plugin": "passPlugins",
} as const;

/** A flag that is quoted or has a value is the user's own text, as in a RUN line. */
const FLAG = `(?<=^|[ (])--(${Object.keys(SETTINGS).join("|")})(?=$|[\\s,.;)])`;
const ADVICE = new RegExp(
  `\\b(give|[Ss]ee|or|with|through|[Uu]se|Try|try) ${FLAG}( with(?= ))?`,
  "g",
);

export interface Advice {
  text: string;
  /** The full names of the settings that the text names. */
  settings: string[];
}

export function inTermsOfSettings(message: string): Advice {
  const settings = new Set<string>();
  const text = message
    .replace(ADVICE, (_, verb: string, flag: keyof typeof SETTINGS, tail?: string) => {
      const setting = `mlirLens.${SETTINGS[flag]}`;
      settings.add(setting);
      if (verb === "give") return `set ${setting}${tail ? " to" : ""}`;
      return `${verb} ${setting}${tail ?? ""}`;
    })
    .replace(
      /\b(give (?:it|the pipeline)[\w ]*),? with -p(?: or in the viewer's box)?(?=$|[\s,.])/g,
      "$1 in the box of Show lowering",
    );
  return { text, settings: [...settings] };
}
