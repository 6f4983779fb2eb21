import { createTheme, type CSSVariablesResolver } from "@mantine/core";

const chinese = `"PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC"`;

// prettier-ignore
const colors = {
  river: ["#ecf8fb", "#d9f0f6", "#aee0ec", "#7fcfe2", "#55bdd6", "#2aa5c3", "#118aa8", "#0b7189", "#0a5e72", "#094b5b"],
  gray: ["#f6f8fa", "#eef1f5", "#e3e8ee", "#d8dee6", "#c3ccd7", "#9aa6b4", "#5c6978", "#465261", "#2f3a47", "#1b2430"],
  dark: ["#dde4ec", "#bcc6d2", "#9ca9b8", "#7c8a9a", "#33404f", "#293442", "#1f2935", "#171f29", "#10161e", "#0b1016"],
} as const;

export const theme = createTheme({
  colors,
  primaryColor: "river",
  primaryShade: 7,
  black: colors.gray[9],
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  fontFamily: `"Inter Variable", system-ui, ${chinese}, sans-serif`,
  fontFamilyMonospace: `"JetBrains Mono Variable", ui-monospace, ${chinese}, monospace`,
  fontSizes: { xs: "0.75rem", sm: "0.875rem", md: "0.875rem", lg: "1rem", xl: "1.25rem" },
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.375rem" }, h2: { fontSize: "1rem" }, h3: { fontSize: "0.875rem" } },
  },
  components: {
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 500, fz: "xs", lts: 0, px: 7 } },
    Paper: { defaultProps: { withBorder: true } },
    Table: { defaultProps: { verticalSpacing: "xs", horizontalSpacing: "md" } },
    Tabs: { defaultProps: { activateTabWithKeyboard: false } }, // Each choice is a step in the history.
    Tooltip: { defaultProps: { withArrow: true, multiline: true, maw: 360, events: { hover: true, focus: true } } },
  },
});

/** Where Mantine's own colour is too faint for WCAG's contrast of 4.5, these take its place. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: { "--mantine-color-red-filled": "#c92a2a" },
  light: {
    "--canvas": colors.gray[0],
    "--line": colors.gray[2],
    "--warning": "#9a3412",
    "--mantine-color-error": "#b42318",
    "--mantine-color-placeholder": colors.gray[6],
    "--mantine-color-red-text": "#b42318",
    "--mantine-color-red-light-color": "#a61e1e",
    "--mantine-color-orange-light-color": "#9a3412",
    "--mantine-color-yellow-light-color": "#7a4d00",
    "--mantine-color-green-light-color": "#17622b",
  },
  dark: {
    "--canvas": colors.dark[8],
    "--line": colors.dark[5],
    "--warning": "#ffc078",
    "--mantine-color-error": "#ff8787",
    // Mantine's own are so saturated that a notice outshines the page.
    "--mantine-color-red-light": "#43222a",
    "--mantine-color-red-light-color": "#ffc9c9",
    "--mantine-color-orange-light": "#432c1e",
    "--mantine-color-orange-light-color": "#ffd8a8",
    "--mantine-color-yellow-light": "#3b341c",
    "--mantine-color-yellow-light-color": "#ffec99",
    "--mantine-color-green-light": "#1b3828",
    "--mantine-color-green-light-color": "#b2f2bb",
    "--mantine-color-placeholder": colors.dark[2],
  },
});
