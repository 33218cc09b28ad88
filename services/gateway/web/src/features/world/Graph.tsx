import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { useMemo, useState } from "react";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { useNovel } from "@/api/novels";
import { cx } from "@/ui";
import { entryLink, type EntityName } from "./api";

type Relation = Schemas["Relation"];

const TICKS = 250;

/** Positions in percent. The simulation starts from fixed places, so the same World always looks the same. */
function layOut(entities: EntityName[], relations: Relation[]) {
  const nodes = entities.map(({ id }) => ({ id, x: NaN, y: NaN }));
  const edges = relations.map((each) => ({ source: each.entity_id, target: each.related_entity_id }));
  const springs = forceLink<(typeof nodes)[number], (typeof edges)[number]>(edges).id(({ id }) => id);
  forceSimulation(nodes)
    .force("link", springs.distance(90))
    .force("apart", forceManyBody().strength(-380))
    .force("room", forceCollide(42))
    .force("x", forceX().strength(0.08))
    .force("y", forceY().strength(0.1))
    .stop()
    .tick(TICKS);
  const spread = (axis: "x" | "y", margin: number) => {
    const values = nodes.map((node) => node[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return values.map((value) => (high - low < 1 ? 50 : margin + ((100 - 2 * margin) * (value - low)) / (high - low)));
  };
  const [xs, ys] = [spread("x", 14), spread("y", 9)];
  return new Map(nodes.map(({ id }, at) => [id, { x: `${xs[at]}%`, y: `${ys[at]}%` }]));
}

export function Graph({ entities, relations }: { entities: EntityName[]; relations: Relation[] }) {
  const novel = useNovel();
  const places = useMemo(() => layOut(entities, relations), [entities, relations]);
  const [pointed, point] = useState<string | null>(null);
  const touches = (relation: Relation, id: string | null) =>
    relation.entity_id === id || relation.related_entity_id === id;
  const told = relations.filter((relation) => touches(relation, pointed));
  const nameOf = (id: string) => entities.find((entity) => entity.id === id)?.name;
  return (
    <div className="world-graph card">
      <div className="world-web" style={{ height: `${Math.min(32, 9 + 1.5 * entities.length)}rem` }}>
        <svg aria-hidden>
          {relations.map((relation) => {
            const [from, to] = [places.get(relation.entity_id), places.get(relation.related_entity_id)];
            const className = cx(!relation.canon && "tentative", touches(relation, pointed) && "lit");
            const ends = { x1: from?.x, y1: from?.y, x2: to?.x, y2: to?.y };
            return <line key={relation.entity_id + relation.related_entity_id} className={className} {...ends} />;
          })}
        </svg>
        {entities.map(({ id, name, kind }) => (
          <Link
            key={id}
            to={entryLink(novel.id, id)}
            className={cx("serif truncate", kind !== "character" && "thing", id === pointed && "lit")}
            style={{ left: places.get(id)?.x, top: places.get(id)?.y }}
            onMouseEnter={() => point(id)}
            onFocus={() => point(id)}
          >
            {name}
          </Link>
        ))}
      </div>
      <ul className="plain-list stack" aria-live="polite">
        {(pointed ? told : relations).map((relation) => (
          <li key={relation.entity_id + relation.related_entity_id}>
            <div className="small muted">{`${nameOf(relation.entity_id)} → ${nameOf(relation.related_entity_id)}`}</div>
            <div className={cx("serif", !relation.canon && "world-proposed")}>{relation.text}</div>
          </li>
        ))}
      </ul>
    </div>
  );
}
