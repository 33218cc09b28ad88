import { Navigate, NavLink, useParams } from "react-router";
import { useSession } from "@/api/session";
import { common } from "@/i18n";
import { Loading, Page } from "@/ui";
import { Deferred } from "./Deferred";
import { links } from "./links";
import { collect, offered } from "./registry";

export const useSettingsSections = () =>
  offered(
    collect((feature) => feature.settings),
    useSession(),
  );

export function Settings() {
  const { section } = useParams();
  const sections = useSettingsSections();
  const current = sections.find(({ id }) => id === section);
  if (!current) return <Navigate to={links.settings("appearance")} replace />;
  return (
    <Page title={common.settings} wide>
      <div className="settings">
        <nav aria-label={common.settings}>
          {sections.map(({ id, label, icon: Icon }) => (
            <NavLink key={id} to={links.settings(id)} className="nav-link">
              <Icon aria-hidden />
              {label}
            </NavLink>
          ))}
        </nav>
        <div className="stack loose">
          <Deferred load={current.page} props={{}} meanwhile={<Loading />} />
        </div>
      </div>
    </Page>
  );
}
