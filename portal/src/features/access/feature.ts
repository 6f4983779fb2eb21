import { Building2, KeyRound, Users } from "lucide-react";

import type { Feature } from "@/app/feature";
import { paths } from "@/ui/paths";

const section = "manage";

export default {
  pages: [
    { path: paths.account, needs: "IDENTIFY", load: () => import("./AccountPage") },
    { path: "/users", needs: "AUDIT", load: () => import("./UsersPage") },
    { path: "/tokens", needs: "AUDIT", load: () => import("./TokensPage") },
    { path: "/tenants", needs: "OPERATE", load: () => import("./TenantsPage") },
  ],
  menu: [
    { path: "/users", needs: "AUDIT", label: { en: "Users", zh: "用户" }, icon: Users, section, order: 70 },
    { path: "/tokens", needs: "AUDIT", label: { en: "Tokens", zh: "令牌" }, icon: KeyRound, section, order: 80 },
    { path: "/tenants", needs: "OPERATE", label: { en: "Tenants", zh: "租户" }, icon: Building2, section, order: 90 },
  ],
} satisfies Feature;
