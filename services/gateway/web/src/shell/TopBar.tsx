import { ChevronsUpDown, Library, NotebookPen, Settings2 } from "lucide-react";
import { Link, NavLink, useMatch, useNavigate } from "react-router";
import { useNovels } from "@/api/novels";
import { activateNovel, useSession } from "@/api/session";
import { common } from "@/i18n";
import { Menu, MenuItem, toastError } from "@/ui";
import { links } from "./links";
import { collect, offered } from "./registry";
import { useSettingsSections } from "./Settings";
import { Slot } from "./Slot";
import { t } from "./strings";

export function TopBar() {
  const session = useSession();
  const navigate = useNavigate();
  const novels = useNovels().data ?? [];
  const sections = useSettingsSections();
  const here = useMatch("/novels/:novelId/:tool?/*")?.params;
  const novel = novels.find(({ id }) => id === (here?.novelId ?? session.active_novel_id));
  const nav = offered(
    collect((feature) => feature.nav),
    session,
  );
  const choose = (id: string) =>
    id === here?.novelId ? activateNovel(id).catch(toastError) : navigate(links.novel(id, here?.tool));
  return (
    <header className="top-bar">
      <div className="row tight top-bar-start">
        <Link to={links.library} className="brand" title={t.library}>
          <img src="/icon.svg" alt="" width={26} height={26} />
          <span>Roomy</span>
        </Link>
        {novels.length > 0 && (
          <Menu
            className="novel-selector"
            label={novel ? `${t.chooseNovel}: ${novel.title}` : t.chooseNovel}
            trigger={
              <>
                <span className="truncate">{novel?.title ?? t.chooseNovel}</span>
                <ChevronsUpDown aria-hidden />
              </>
            }
          >
            {novels.map(({ id, title }) => (
              <MenuItem key={id} checked={id === novel?.id} onSelect={() => choose(id)}>
                <span className="serif">{title}</span>
              </MenuItem>
            ))}
            <hr />
            {novel && (
              <MenuItem icon={NotebookPen} onSelect={() => navigate(links.novel(novel.id, "details"))}>
                {t.details}
              </MenuItem>
            )}
            <MenuItem icon={Library} onSelect={() => navigate(links.library)}>
              {t.allNovels}
            </MenuItem>
          </Menu>
        )}
      </div>
      {novel && (
        <nav className="tools" aria-label={t.tools}>
          {nav
            .filter(({ place }) => place === "novel")
            .map(({ to, label, icon: Icon }) => (
              <NavLink key={to} to={links.novel(novel.id, to)} className="nav-link">
                <Icon aria-hidden />
                <span>{label}</span>
              </NavLink>
            ))}
        </nav>
      )}
      <div className="row end top-bar-end">
        <Slot name="shell.bar" />
        <Menu label={common.settings} icon={Settings2}>
          {[
            ...nav.filter(({ place }) => place === "menu"),
            ...sections.map((each) => ({ ...each, to: links.settings(each.id) })),
          ].map(({ to, label, icon }) => (
            <MenuItem key={to} icon={icon} onSelect={() => navigate(to)}>
              {label}
            </MenuItem>
          ))}
          <Slot name="account.menu" />
        </Menu>
      </div>
    </header>
  );
}
