import { Alert, Button, Checkbox, Divider, Group, Modal, Paper, PasswordInput, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, type SubmitEvent, useState } from "react";

import { ApiError, errorCode, request } from "@/api/client";
import { ViewerDocument } from "@/api/generated";
import { queryClient } from "@/api/hooks";
import { askProvider, leaveForProvider } from "@/api/provider";
import { session, signIn } from "@/api/session";
import { useStore } from "@/api/store";
import { defineMessages, useMessages } from "@/i18n/messages";
import { Failure } from "@/ui/Failure";

import { LanguageSwitch } from "./HeaderControls";
import logo from "./logo.svg";

const messages = defineMessages({
  en: {
    title: "Sign in to Headwater",
    expired: "Your token is no longer valid. Sign in again to go on where you were.",
    provider: "Continue with single sign-on",
    or: "or",
    failures: {
      EXPIRED: "That sign-in took too long, or was begun in another window. Try again.",
      REFUSED: "You were not signed in. If you did not cancel, ask an admin whether your account is enabled.",
      UNAVAILABLE: "Single sign-on is not available just now. Try again shortly.",
    },
    token: "Token",
    wrong: "The server does not know this token. Check that you copied all of it.",
    remember: "Stay signed in on this device",
    submit: "Sign in",
    help: "Ask whoever runs this server for a token. The first one is in the file admin-token, in its data folder.",
  },
  zh: {
    title: "登录 Headwater",
    expired: "令牌已失效。重新登录后可从原处继续。",
    provider: "使用单点登录",
    or: "或",
    failures: {
      EXPIRED: "登录已超时，或是在其他窗口中发起的。请重试。",
      REFUSED: "登录未成功。如果不是您主动取消，请向管理员确认账户是否已启用。",
      UNAVAILABLE: "单点登录暂时不可用，请稍后重试。",
    },
    token: "令牌",
    wrong: "服务器无法识别此令牌，请确认已完整复制。",
    remember: "在此设备上保持登录",
    submit: "登录",
    help: "请向服务器管理员索取令牌。初始令牌保存在服务器数据文件夹的 admin-token 文件中。",
  },
});

/** Covers the page and leaves it in place, so that what was being typed there outlives a token. */
export function SignInWhenRefused(): ReactNode {
  const { token, refused } = useStore(session);
  return (
    <Modal.Root opened={refused} onClose={() => undefined} fullScreen zIndex={1000} transitionProps={{ duration: 0 }}>
      <Modal.Content bg="var(--canvas)" radius={0} bd={0}>
        <SignInForm expired={token !== null} />
      </Modal.Content>
    </Modal.Root>
  );
}

const providerKey = "provider";

async function readAgain(): Promise<void> {
  // A first request that is still under way would be kept, and then refused.
  await queryClient.cancelQueries({ predicate: ({ queryKey }) => queryKey[0] !== providerKey });
  queryClient.removeQueries({ type: "inactive" }); // The new token may see another catalog.
  void queryClient.invalidateQueries();
}

function SignInForm({ expired }: { expired: boolean }): ReactNode {
  const m = useMessages(messages);
  const [typed, setTyped] = useState("");
  const [remember, setRemember] = useState(false);
  const attempt = useMutation({
    mutationFn: async (token: string) => {
      // No header could carry it, and fetch would fail as it does for a server that is down.
      if (!/^[!-~]+$/.test(token)) throw new ApiError("UNAUTHENTICATED", "");
      await request(ViewerDocument, {}, { token });
      signIn(token, remember);
      await readAgain();
    },
  });
  const provider = useQuery({
    queryKey: [providerKey],
    queryFn: async () => {
      const answer = await askProvider();
      if (answer.signedIn) await readAgain();
      return answer;
    },
    staleTime: "static",
    gcTime: 0,
  });
  const { signInUrl, failure, signedIn } = provider.data ?? {};
  const wrong = errorCode(attempt.error) === "UNAUTHENTICATED";
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    attempt.mutate(typed.trim());
  };

  if (provider.isPending || signedIn) return null;
  return (
    <Paper component="form" onSubmit={submit} maw={400} mx="auto" mt="18vh" p="xl" shadow="sm">
      <Stack>
        <Group justify="space-between">
          <img src={logo} alt="" width={40} height={40} />
          <LanguageSwitch />
        </Group>
        <Modal.Title fz="xl" fw={600}>
          {m.title}
        </Modal.Title>
        {failure ? (
          <Alert color="red">{m.failures[failure]}</Alert>
        ) : (
          expired && <Alert color="yellow">{m.expired}</Alert>
        )}
        {signInUrl && (
          <>
            <Button autoFocus onClick={() => leaveForProvider(signInUrl, remember)}>
              {m.provider}
            </Button>
            <Divider label={m.or} />
          </>
        )}
        <PasswordInput
          label={m.token}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
          error={wrong && m.wrong}
          autoComplete="current-password"
          required
          withAsterisk={false}
          autoFocus={!signInUrl}
        />
        <Checkbox
          label={m.remember}
          checked={remember}
          onChange={(event) => setRemember(event.currentTarget.checked)}
        />
        {!wrong && <Failure error={attempt.error} />}
        <Button type="submit" variant={signInUrl ? "default" : "filled"} loading={attempt.isPending}>
          {m.submit}
        </Button>
        <Text size="xs" c="dimmed">
          {m.help}
        </Text>
      </Stack>
    </Paper>
  );
}
