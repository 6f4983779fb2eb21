import { ActionIcon, Button, Tooltip, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { LogOut, type LucideIcon, Moon, RefreshCw, Sun } from "lucide-react";
import type { ReactNode } from "react";

import { lagging } from "@/api/client";
import { queryClient } from "@/api/hooks";
import { session, signOut } from "@/api/session";
import { useStore } from "@/api/store";
import { languages, useLanguageSetting } from "@/i18n/language";
import { defineMessages, useMessages } from "@/i18n/messages";

const messages = defineMessages({
  en: {
    dark: "Dark theme",
    light: "Light theme",
    signOut: "Sign out",
    lagging: "Catching up",
    laggingHint: "What you see may lack the latest changes. Click to load it again.",
  },
  zh: {
    dark: "深色主题",
    light: "浅色主题",
    signOut: "退出登录",
    lagging: "正在同步",
    laggingHint: "当前内容可能缺少最新变更，点击可重新加载。",
  },
});

export function LagNotice(): ReactNode {
  const m = useMessages(messages);
  const reload = (): void => {
    lagging.set(false);
    void queryClient.invalidateQueries();
  };
  return (
    useStore(lagging) && (
      <Tooltip label={m.laggingHint}>
        <Button size="compact-sm" variant="light" color="yellow" leftSection={<RefreshCw size={14} />} onClick={reload}>
          {m.lagging}
        </Button>
      </Tooltip>
    )
  );
}

export function Preferences(): ReactNode {
  const m = useMessages(messages);
  const { token } = useStore(session);
  // Without keepTransitions, Mantine adds a style element for the moment of the change.
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  return (
    <>
      <LanguageSwitch />
      <Control label={m[other]} icon={other === "dark" ? Moon : Sun} onClick={() => setColorScheme(other)} />
      {token && <Control label={m.signOut} icon={LogOut} onClick={signOut} />}
    </>
  );
}

export function LanguageSwitch(): ReactNode {
  const [language, choose] = useLanguageSetting();
  const other = language === "en" ? "zh" : "en";
  return (
    <Button variant="subtle" color="gray" size="compact-sm" lang={languages[other].tag} onClick={() => choose(other)}>
      {languages[other].name}
    </Button>
  );
}

function Control({ label, icon: Icon, onClick }: { label: string; icon: LucideIcon; onClick: () => void }): ReactNode {
  return (
    <Tooltip label={label}>
      <ActionIcon variant="subtle" color="gray" aria-label={label} onClick={onClick}>
        <Icon size={17} />
      </ActionIcon>
    </Tooltip>
  );
}
