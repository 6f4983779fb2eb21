import { ActionIcon, Button, Text, Tooltip, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { CircleUser, LogOut, type LucideIcon, Moon, RefreshCw, Sun } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { lagging, request } from "@/api/client";
import { SignOutDocument } from "@/api/generated";
import { queryClient } from "@/api/hooks";
import { session, signOut } from "@/api/session";
import { useStore } from "@/api/store";
import { useViewer } from "@/api/viewer";
import { languages, useLanguageSetting } from "@/i18n/language";
import { defineMessages, useMessages } from "@/i18n/messages";
import { paths } from "@/ui/paths";

const messages = defineMessages({
  en: {
    dark: "Dark theme",
    light: "Light theme",
    account: (name: string) => `Account of ${name}`,
    signOut: "Sign out",
    lagging: "Catching up",
    laggingHint: "What you see may lack the latest changes. Click to load it again.",
  },
  zh: {
    dark: "深色主题",
    light: "浅色主题",
    account: (name) => `${name} 的账户`,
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
      <Account />
      {token && <Control label={m.signOut} icon={LogOut} onClick={leave} />}
    </>
  );
}

/** The browser forgets the token even if the server cannot be told to end it. */
function leave(): void {
  request(SignOutDocument, {}, { signal: AbortSignal.timeout(5000) }).then(signOut, signOut);
}

function Account(): ReactNode {
  const m = useMessages(messages);
  const viewer = useViewer();
  return (
    viewer && (
      <Button
        component={Link}
        to={paths.account}
        variant="subtle"
        color="gray"
        size="compact-sm"
        flex="none"
        aria-label={m.account(viewer.displayName)}
      >
        <CircleUser size={17} />
        <Text span inherit truncate ml={6} maw={140} lh="normal" visibleFrom="sm">
          {viewer.displayName}
        </Text>
      </Button>
    )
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
