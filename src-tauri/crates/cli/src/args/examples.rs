use clap::{Command, CommandFactory};

use super::Cli;

/// Each example starts with its command. An argument that has spaces is in single quotes.
const EXAMPLES: &[&str] = &[
    "convert manual.pdf",
    "convert https://example.org/guide --json",
    "add ~/Documents/Manuals --watch --exclude Private/",
    "add https://example.org/docs/ --crawl 3 --every 6h",
    "add s3://manuals/pumps --profile work --cron '30 7 * * 1-5'",
    "add postgresql://reader@db.example.org/shop --table orders",
    "add webhook://127.0.0.1:8750 --secret-env HOOK_SECRET",
    "ingest ~/Scans --ocr-languages eng+deu",
    "ingest https://example.org/ --sitemap",
    "sync",
    "sync Manuals --dry-run",
    "watch --listen 127.0.0.1:7420 --token-env HEADWATER_TOKEN",
    "worker --staging s3://staging",
    "pause Manuals",
    "resume",
    "connectors --json",
    "edit Manuals --root /mnt/new/Manuals",
    "edit Manuals --exclude drafts/ --every 15m",
    "remove Manuals --purge",
    "password add Manuals",
    "header add wiki Cookie",
    "list --connector Manuals --state failed",
    "show ~/Documents/Manuals/pump.pdf",
    "versions ~/Documents/Manuals/pump.pdf",
    "diff ~/Documents/Manuals/pump.pdf --from 1",
    "original ~/Documents/Manuals/pump.pdf copy.pdf",
    "problems --csv problems.csv",
    "runs --connector Manuals --limit 5",
    "events 12 --phase failed",
    "events --kind withdrawn",
    "why ~/Documents/Manuals/pump.pdf",
    "search 'prime the impeller' --format pdf",
    "search 'Which pumps were returned?' --database shop",
    "cite DOC_SHA256:120-480",
    "retract ~/Documents/Manuals/draft.docx",
    "forget ~/Documents/Manuals/salaries.xlsx",
    "export ~/Exports --format jsonl",
    "database edit shop --ask-key",
    "database add sqlite:///srv/shop.db --name shop",
    "database add postgresql://reader@db.example.org/shop --name shop --key-env SHOP_PASSWORD",
    "describe-schema shop",
    "ask shop 'Which five customers ordered most last year?'",
    "ask shop --sql 'SELECT count(*) FROM orders'",
    "verified add shop sales --question 'What did we sell in a year?' --parameter year:integer --sql 'SELECT sum(total) FROM orders WHERE year = :year'",
    "verified list shop",
    "eval-sql shop questions.jsonl",
    "destination add postgresql://rag@localhost/rag --key-env PGPASSWORD",
    "destination add file:///srv/vault --name vault",
    "destination list",
    "classify ~/Mail/scan.pdf --label 'invoice=Asks for a payment' --label receipt",
    "split ~/Contracts/lease.pdf --section parties --section terms",
    "extract ~/Mail/scan.pdf --schema invoice.json",
    "rules --label invoice --label receipt --automatic classify",
    "rules --schema invoice.json --queue extract",
    "results extract --export invoices.csv",
    "labels",
    "ocr status",
    "ocr install",
    "ocr install ~/Downloads/ocr-models",
    "model set embeddings local",
    "model set embeddings openai --model text-embedding-3-small --key-env OPENAI_API_KEY",
    "backfill",
    "backfill vault",
    "collections --chunk-size 1000 --collection manuals",
    "collections --rename default manuals",
    "settings --runs-kept 50 --ocr off",
    "doctor --verify",
    "backup ~/Backups/headwater.db",
    "restore ~/Backups/headwater.db --library ~/restored",
    "accept",
    "accept vault --yes",
    "usage",
    "prune --older-than 90d",
    "config export headwater.toml",
    "config apply headwater.toml --dry-run",
    "completions bash",
    "mcp --library ~/work-library",
    "init --library ~/work-library",
];

pub(crate) fn command() -> Command {
    Cli::command().mut_subcommands(|command| {
        let own = EXAMPLES.iter().filter(|example| example.split(' ').next() == Some(command.get_name()));
        let lines: String = own.map(|example| format!("\n  headwater {example}")).collect();
        command.after_help(format!("Examples:{lines}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_and_every_example_parses() {
        for example in EXAMPLES {
            let parts = example.split('\'').enumerate();
            let words =
                parts.flat_map(|(n, part)| if n % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
            command()
                .try_get_matches_from(["headwater"].into_iter().chain(words))
                .unwrap_or_else(|error| panic!("{example}: {error}"));
        }
        for command in command().get_subcommands() {
            assert!(command.get_after_help().unwrap().to_string().contains("headwater"), "{}", command.get_name());
        }
    }
}
