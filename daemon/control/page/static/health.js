import { call, heading, html } from "./common.js";

export async function health() {
  const [status, stats] = await Promise.all([call("status"), call("stats")]);
  const { backup, neo4j } = status;
  const troubles = [...status.troubles, ...status.blocked, backup?.failure].filter(Boolean);
  const rows = {
    Memories: stats.counts.fact.toLocaleString(),
    Documents: stats.counts.document.toLocaleString(),
    Reminders: stats.counts.reminder.toLocaleString(),
    Journal: `${(stats.journal_bytes / 1e6).toFixed(1)} MB`,
    "Waiting to be linked": status.extraction.waiting.toLocaleString(),
    Backup: !backup
      ? "Not set up"
      : backup.failure
        ? "Failing"
        : backup.up_to_date
          ? "Up to date"
          : "Due within two minutes",
    Graph: !neo4j ? "Embedded" : neo4j.failure ? "Neo4j is not answering, which loses nothing" : "Neo4j",
  };
  return [
    heading("Health", "For the button, the sound and the power supply, run “mynah doctor” on the box."),
    troubles.length
      ? troubles.map((text) => html("p", { class: "card trouble" }, text))
      : html("p", { class: "card well" }, "All is well."),
    html(
      "dl",
      { class: "card" },
      Object.entries(rows).map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
    ),
  ];
}
