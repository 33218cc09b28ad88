import { useMutation, useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { common, formatDuration } from "@/i18n";
import { scopeName } from "@/runs";
import { Button, ErrorNotice, FormDialog, Notice, Select, TextField, toast } from "@/ui";
import { modelsChanged, passed, split } from "./api";
import { t } from "./strings";

type Target = ReturnType<typeof split>;
type Providers = Schemas["ModelProvider"][];

const written = ({ provider, model }: Target) => provider && `${provider}/${model.trim()}`;

interface PickerProps {
  place: "primary" | "fallback";
  scope: string;
  providers: Providers;
  value: Target;
  onChange: (target: Target) => void;
}

function Picker({ place, scope, providers, value, onChange }: PickerProps) {
  const listId = useId();
  const speech = scope === "transcription";
  const suggested = (name: string) => (speech ? [] : (providers.find((each) => each.name === name)?.models ?? []));
  const listed = useQuery({
    queryKey: ["provider models", value.provider],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/operator/providers/{provider}/models", { params: { path: { provider: value.provider } } }),
      ),
    enabled: !["", "trial"].includes(value.provider),
    staleTime: 300_000,
    retry: false,
  });
  const test = useMutation({
    mutationFn: (target: string) =>
      unwrap(api.POST("/api/v1/operator/model-tests", { body: { target, scope } })).then(passed),
    meta: { inline: true },
  });
  const tested = test.variables === written(value);
  return (
    <fieldset className="stack operator-picker">
      <legend className="eyebrow">{t[place]}</legend>
      <div className="operator-fields">
        <Select
          label={t.provider}
          value={value.provider}
          required={place === "primary"}
          onChange={({ target }) => onChange({ provider: target.value, model: suggested(target.value)[0] ?? "" })}
        >
          <option value="">{t.none}</option>
          {providers
            .filter((each) => !speech || (each.can_transcribe && each.name !== "trial"))
            .toSorted((one, other) => Number(other.usable) - Number(one.usable))
            .map(({ name, label, usable, key_variable }) => (
              <option key={name} value={name} disabled={!usable}>
                {usable ? label : `${label} (${t.needs(key_variable ?? "")})`}
              </option>
            ))}
        </Select>
        <TextField
          label={t.model}
          list={listId}
          value={value.model}
          disabled={!value.provider}
          required
          maxLength={200}
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          onChange={({ target }) => onChange({ ...value, model: target.value })}
        />
        <Button disabled={!value.model} busy={tested && test.isPending} onClick={() => test.mutate(written(value))}>
          {t.test}
        </Button>
      </div>
      <datalist id={listId}>
        {[...new Set([...suggested(value.provider), ...(listed.data?.items ?? [])])].map((id) => (
          <option key={id} value={id} />
        ))}
      </datalist>
      {tested && test.data && <Notice tone="good">{t.works(formatDuration(test.data.latency_ms))}</Notice>}
      {tested && <ErrorNotice error={test.error} />}
    </fieldset>
  );
}

interface Props {
  route: Schemas["ScopeRoute"];
  providers: Providers;
  onClose: () => void;
}

export function RouteDialog({ route, providers, onClose }: Props) {
  const [choice, setChoice] = useState({ primary: split(route.primary), fallback: split(route.fallback) });
  const params = { path: { scope: route.scope } };
  const save = useMutation({
    mutationFn: (body: Schemas["RouteChoice"] | null) =>
      unwrap(
        body
          ? api.PUT("/api/v1/operator/routes/{scope}", { params, body })
          : api.DELETE("/api/v1/operator/routes/{scope}", { params }),
      ),
    async onSuccess() {
      await modelsChanged();
      toast(common.saved);
      onClose();
    },
    meta: { inline: true },
  });
  const restore = (route.source === "override" || route.problem) && (
    <Button variant="ghost" title={route.default_primary ?? t.none} onClick={() => save.mutate(null)}>
      {t.restore}
    </Button>
  );
  return (
    <FormDialog
      wide
      title={scopeName(route.scope)}
      actions={restore}
      onClose={onClose}
      onSubmit={() => save.mutate({ primary: written(choice.primary), fallback: written(choice.fallback) })}
      busy={save.isPending}
      error={save.error}
    >
      {(["primary", "fallback"] as const).map((place) => (
        <Picker
          key={place}
          {...{ place, providers }}
          scope={route.scope}
          value={choice[place]}
          onChange={(target) => {
            save.reset();
            setChoice({ ...choice, [place]: target });
          }}
        />
      ))}
    </FormDialog>
  );
}
