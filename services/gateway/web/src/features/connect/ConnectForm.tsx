import { useMutation } from "@tanstack/react-query";
import { useId, useState, type ChangeEvent } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { Button, Checkbox, ErrorNotice, Notice, Select, TextField, toast } from "@/ui";
import { modelsChanged, passed, split } from "../operator/api";
import { t } from "./strings";

const OWN_SERVER = "local";
const BLANK = { api_key: "", base_url: "", model: "", context_window: "4096" };
const VERBATIM = { autoComplete: "off", autoCapitalize: "off", spellCheck: false };

interface Props {
  providers: Schemas["ModelProvider"][];
  primary: string | null;
  onConnected: () => void;
}

export function ConnectForm({ providers, primary, onConnected }: Props) {
  const listId = useId();
  const [name, setName] = useState(providers[0]?.name ?? OWN_SERVER);
  const [typed, setTyped] = useState(BLANK);
  const [asFallback, setAsFallback] = useState(false);
  const hosted = providers.find((provider) => provider.name === name);
  const canFallBack = !!primary && split(primary).provider !== name;
  const body = {
    ...typed,
    provider: name,
    context_window: Number(typed.context_window) || null,
    as_fallback: canFallBack && asFallback,
  };
  const find = useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/operator/connections/models", { body })),
    onSuccess: ({ items }) => !hosted && setTyped((old) => ({ ...old, model: old.model || (items[0] ?? "") })),
    meta: { inline: true },
  });
  const connect = useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/operator/connections", { body })).then(passed),
    onMutate: () => find.error && find.reset(),
    onSuccess({ target }) {
      toast(t.connected(target));
      return modelsChanged().then(onConnected);
    },
    meta: { inline: true },
  });
  const bound = (field: keyof typeof BLANK) => ({
    value: typed[field],
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => setTyped({ ...typed, [field]: target.value }),
    ...VERBATIM,
  });

  function choose(next: string) {
    // One provider's key must never be sent to another.
    setTyped(BLANK);
    setName(next);
    find.reset();
    connect.reset();
  }

  return (
    <form
      className="card stack"
      onSubmit={(event) => {
        event.preventDefault();
        connect.mutate();
      }}
    >
      <Select label={t.where} value={name} onChange={({ target }) => choose(target.value)}>
        {providers.map((provider) => (
          <option key={provider.name} value={provider.name}>
            {provider.label}
          </option>
        ))}
        <option value={OWN_SERVER}>{t.ownServer}</option>
      </Select>
      {!hosted && <TextField label={t.address} hint={t.addressHint} type="url" required {...bound("base_url")} />}
      <TextField
        label={hosted ? t.key : t.optionalKey}
        hint={hosted && t.keyHint}
        type="password"
        required={!!hosted}
        {...bound("api_key")}
      />
      <TextField
        label={t.model}
        hint={find.data ? t.found(find.data.items.length) : hosted && t.modelHint}
        list={listId}
        required={!hosted}
        maxLength={200}
        {...bound("model")}
      />
      <datalist id={listId}>
        {(find.data?.items ?? hosted?.models ?? []).map((id) => (
          <option key={id} value={id} />
        ))}
      </datalist>
      {!hosted && (
        <TextField
          label={t.window}
          hint={t.windowHint}
          type="number"
          min={1024}
          required
          {...bound("context_window")}
        />
      )}
      {canFallBack && (
        <Checkbox label={t.asFallback} checked={asFallback} onChange={({ target }) => setAsFallback(target.checked)} />
      )}
      <Notice tone="info">
        {hosted ? t.goesToProvider(hosted.label) : t.goesToServer} {hosted?.aggregator && t.andBeyond}
      </Notice>
      <ErrorNotice error={find.error ?? connect.error} />
      <div className="row wrap">
        <Button type="submit" variant="primary" busy={connect.isPending}>
          {t.submit}
        </Button>
        <Button
          disabled={!(hosted ? typed.api_key : typed.base_url)}
          busy={find.isPending}
          onClick={() => find.mutate()}
        >
          {t.find}
        </Button>
        {connect.isPending && !hosted && <span className="small muted">{t.patience}</span>}
      </div>
    </form>
  );
}
