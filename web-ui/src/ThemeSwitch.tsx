import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useKeys } from "./hooks/useKeys";
import { IconButton } from "./Icon";

const STORAGE_KEY = "theme";

/** The page follows the system until this is used. */
export function ThemeSwitch(): JSX.Element {
  const [theme, setTheme] = useState(() => sessionStorage.getItem(STORAGE_KEY));
  useLayoutEffect(() => {
    if (theme === null) return;
    document.documentElement.style.colorScheme = theme;
    sessionStorage.setItem(STORAGE_KEY, theme);
  }, [theme]);

  function toggle(): void {
    const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    setTheme(isDark ? "light" : "dark");
  }
  useKeys({ t: toggle });
  return <IconButton icon="theme" label="Light or dark" shortcut="t" onClick={toggle} />;
}
