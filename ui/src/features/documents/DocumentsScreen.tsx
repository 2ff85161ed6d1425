import { Files, SearchX } from "lucide-react";
import { useState } from "react";
import { PagedList, useRows } from "../../components/PagedList";
import { PathText } from "../../components/PathText";
import { Pill } from "../../components/Pill";
import { ScreenFrame } from "../../components/ScreenFrame";
import { SearchBox } from "../../components/SearchBox";
import { ConnectorFilter, Select } from "../../components/Select";
import { Empty } from "../../components/States";
import { engine } from "../../ipc/engine";
import type { Source, SourceState } from "../../ipc/types";
import { useNavigation } from "../../state/navigation";
import { capitalised, count, day, size } from "../../wording/format";
import { formatName, SOURCE_STATES } from "../../wording/labels";
import "./documents.css";

const STATE_OPTIONS: [SourceState | undefined, string][] = [
  [undefined, "Any state"],
  ...Object.entries(SOURCE_STATES).map(([state, { text }]): [SourceState, string] => [state as SourceState, text]),
];

export function DocumentsScreen(props: { connector?: string }) {
  const { read } = useNavigation();
  const [connector, setConnector] = useState(props.connector);
  const [state, setState] = useState<SourceState>();
  const [name, setName] = useState("");
  const filter = { connector, state, name: name.trim() || undefined };
  const rows = useRows(["sources", filter], (page) => engine.sources(filter, page));
  const tools = (
    <>
      <SearchBox label="Filter by name" onSettle={setName} />
      <ConnectorFilter value={connector} onChange={setConnector} />
      <Select label="State" value={state} options={STATE_OPTIONS} onChange={setState} />
    </>
  );
  const empty =
    state || filter.name ? (
      <Empty icon={SearchX} title="No document matches">
        Try another name or state. To look inside documents, use Search.
      </Empty>
    ) : (
      <Empty icon={Files} title="No documents yet">
        They appear here once a folder, a site or a bucket has been added and synced.
      </Empty>
    );
  return (
    <ScreenFrame title="Documents" tools={tools}>
      <div className="panel grow">
        <PagedList
          label="Documents"
          rows={rows}
          rowHeight={38}
          rowClass="document-row"
          head={[count(rows.total ?? 0, "document"), "Connector", "Format", "Size", "Updated", "State"]}
          empty={empty}
          row={documentRow}
          onOpen={(source) => read({ source: { source: source.source, connector: source.connector } })}
        />
      </div>
    </ScreenFrame>
  );
}

function documentRow(source: Source) {
  return (
    <>
      <PathText path={source.name} />
      <span className="muted clip">
        <bdi>{source.connector}</bdi>
      </span>
      <span className="muted clip">{source.parser && formatName(source.parser)}</span>
      <span className="muted">{size(source.bytes)}</span>
      <span className="muted">{source.updated_at && capitalised(day(source.updated_at))}</span>
      <Pill {...SOURCE_STATES[source.state]} />
    </>
  );
}
