import { Field } from "../ui/fields";

const ENGINES = {
  postgresql: { name: "PostgreSQL", port: "5432", options: "sslmode=require" },
  mysql: { name: "MySQL or MariaDB", port: "3306", options: "ssl-mode=REQUIRED" },
  clickhouse: { name: "ClickHouse", port: "8123", options: "secure=true" },
  sqlite: { name: "SQLite file", port: "", options: "" },
};

export const NO_DETAILS = {
  engine: "postgresql" as keyof typeof ENGINES,
  path: "",
  host: "",
  port: "",
  database: "",
  user: "",
  password: "",
  options: "",
};
type Details = typeof NO_DETAILS;

export function urlOf({ engine, path, host, port, database, user, password, options }: Details) {
  if (engine === "sqlite") return path.trim();
  const escape = encodeURIComponent;
  const account = escape(user.trim()) + (password && `:${escape(password)}`);
  const isBareIpv6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(host.trim());
  const place = (isBareIpv6 ? `[${host.trim()}]` : host.trim()) + (port && `:${port}`);
  const query = options.trim().replace(/^\??(?=.)/, "?");
  return `${engine}://${account}@${place}/${escape(database.trim())}${query}`;
}

export function DetailFields({
  details,
  onChange,
}: {
  details: Details;
  onChange: (details: Details) => void;
}) {
  const usual = ENGINES[details.engine];
  const bind = (name: keyof Details) => ({
    value: details[name],
    onText: (text: string) => onChange({ ...details, [name]: text }),
  });
  return (
    <div className="grid grid-cols-6 gap-3">
      <label className="col-span-6 flex flex-col gap-1.5 font-medium">
        Engine
        <select
          className="field"
          value={details.engine}
          onChange={(event) => bind("engine").onText(event.target.value)}
        >
          {Object.entries(ENGINES).map(([engine, { name }]) => (
            <option key={engine} value={engine}>
              {name}
            </option>
          ))}
        </select>
      </label>
      {details.engine === "sqlite" ? (
        <Field
          label="Path on the server"
          required
          placeholder="/data/shop.db"
          className="col-span-6"
          {...bind("path")}
        />
      ) : (
        <>
          <Field
            label="Host"
            required
            placeholder="db.example.com"
            className="col-span-4"
            {...bind("host")}
          />
          <Field
            label="Port"
            inputMode="numeric"
            pattern="\d*"
            placeholder={usual.port}
            className="col-span-2"
            {...bind("port")}
          />
          <Field label="User" required className="col-span-3" {...bind("user")} />
          <Field
            label="Password"
            type="password"
            autoComplete="new-password"
            className="col-span-3"
            {...bind("password")}
          />
          <Field label="Database" required className="col-span-3" {...bind("database")} />
          <Field
            label="Options"
            placeholder={usual.options}
            className="col-span-3"
            {...bind("options")}
          />
        </>
      )}
    </div>
  );
}
