import { language, setLanguage, type Language } from "@/i18n";
import { Section, Select } from "@/ui";
import { t } from "./strings";
import { setTheme, theme } from "./theme";

export default function Appearance() {
  return (
    <Section title={t.appearance}>
      <div className="card stack">
        <Select label={t.language} value={language} onChange={(event) => setLanguage(event.target.value as Language)}>
          <option value="en" lang="en">
            English
          </option>
          <option value="it" lang="it">
            Italiano
          </option>
        </Select>
        <Select label={t.theme} value={theme.useValue()} onChange={(event) => setTheme(event.target.value)}>
          {Object.entries(t.themes).map(([id, name]) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </div>
    </Section>
  );
}
