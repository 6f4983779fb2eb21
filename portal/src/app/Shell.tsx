import { AppShell, Burger, Button, NavLink as MenuLink, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { type ReactNode, type RefObject, useEffect, useRef } from "react";
import { Link, NavLink, Outlet, ScrollRestoration, useLocation } from "react-router";

import { session } from "@/api/session";
import { useStore } from "@/api/store";
import { useViewer } from "@/api/viewer";
import { defineMessages, useMessages } from "@/i18n/messages";
import { useLanguage } from "@/i18n/language";

import { LagNotice, Preferences } from "./HeaderControls";
import logo from "./logo.svg";
import { headerParts, menu } from "./registry";
import classes from "./Shell.module.css";
import { SignInWhenRefused } from "./SignIn";

const messages = defineMessages({
  en: {
    skip: "Skip to the content",
    menu: "Menu",
    sections: {
      explore: "Explore",
      quality: "Quality",
      security: "Security",
      assets: "Assets",
      manage: "Manage",
      tools: "Tools",
    },
  },
  zh: {
    skip: "跳到主要内容",
    menu: "菜单",
    sections: {
      explore: "探索",
      quality: "数据质量",
      security: "数据安全",
      assets: "资产管理",
      manage: "管理",
      tools: "工具",
    },
  },
});

export function Shell(): ReactNode {
  const m = useMessages(messages);
  const [opened, { toggle, close }] = useDisclosure();
  const content = useFocusOnNewPage();
  // A page that loads behind the sign-in must not take the focus, and with it the token that is being typed.
  const covered = useStore(session).refused;
  return (
    <AppShell header={{ height: 52 }} navbar={{ width: 208, breakpoint: "md", collapsed: { mobile: !opened } }}>
      <AppShell.Header className={classes.header}>
        <Button component="a" href="#content" className={classes.skip}>
          {m.skip}
        </Button>
        <Burger opened={opened} onClick={toggle} hiddenFrom="md" size="sm" aria-label={m.menu} />
        <Link to="/" className={classes.brand} aria-label="Headwater">
          <img src={logo} alt="" width={26} height={26} />
          <Text span inherit visibleFrom="sm">
            Headwater
          </Text>
        </Link>
        <div className={classes.parts}>
          {headerParts.map((Part, index) => (
            <Part key={index} />
          ))}
        </div>
        <LagNotice />
        <Preferences />
      </AppShell.Header>
      <AppShell.Navbar className={classes.menu} aria-label={m.menu} mod={{ opened }}>
        {Object.entries(m.sections).map(([section, title]) => (
          <MenuSection key={section} section={section} title={title} onLeave={close} />
        ))}
      </AppShell.Navbar>
      <AppShell.Main ref={content} id="content" tabIndex={-1} inert={covered} className={classes.main}>
        <Outlet />
      </AppShell.Main>
      <SignInWhenRefused />
      <ScrollRestoration />
    </AppShell>
  );
}

/** The keyboard goes on in a new page's content, and not from the top of the menu. */
function useFocusOnNewPage(): RefObject<HTMLElement | null> {
  const content = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  const last = useRef(pathname);
  useEffect(() => {
    const placed = document.activeElement?.closest("main, [role=dialog]");
    if (pathname !== last.current && !placed) content.current?.focus({ preventScroll: true });
    last.current = pathname;
  }, [pathname]);
  return content;
}

function MenuSection({ section, title, onLeave }: { section: string; title: string; onLeave: () => void }): ReactNode {
  const language = useLanguage();
  const permissions = useViewer()?.permissions ?? [];
  return (
    <div>
      <Text size="xs" c="dimmed" fw={500} px="sm" py={4}>
        {title}
      </Text>
      {menu
        .filter((entry) => entry.section === section && (!entry.needs || permissions.includes(entry.needs)))
        .map(({ path, label, icon: Icon, ownDocument }) => (
          <MenuLink
            key={path}
            component={NavLink}
            to={path}
            reloadDocument={ownDocument}
            onClick={onLeave}
            className={classes.entry}
            label={label[language]}
            leftSection={<Icon size={16} />}
          />
        ))}
    </div>
  );
}
