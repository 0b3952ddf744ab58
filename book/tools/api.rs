//! The library's rustdoc, and the `api:` links into it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use regex::Regex;

use crate::cargo;

const CRATE: &str = "rx_scheduler";
const MEMBER_KINDS: [&str; 6] = [
    "tymethod",
    "method",
    "variant",
    "associatedtype",
    "associatedconstant",
    "structfield",
];

pub struct Api {
    folder: PathBuf,
    items: Vec<Item>,
}

struct Item {
    /// Such as `testing::Marbles`.
    path: String,
    /// Such as `testing/struct.Marbles.html`.
    page: String,
}

impl Api {
    /// Runs rustdoc in a target folder of its own, so that the search index has no other crate.
    pub fn build() -> Result<Self> {
        let target = cargo::metadata(&["--no-deps"])?
            .target_directory
            .join("book-api");
        let target_option = format!("--target-dir={}", target.display());
        cargo::run(&[
            "doc",
            "--no-deps",
            "--package=rx-scheduler",
            "--all-features",
            &target_option,
        ])?;

        let folder = target.join("doc");
        let index = fs::read_to_string(folder.join(CRATE).join("all.html"))?;
        let items = Regex::new(r#"<li><a href="([^"\#]+\.html)">([\w:]+)</a>"#)?
            .captures_iter(&index)
            .map(|link| Item {
                page: link[1].to_owned(),
                path: link[2].to_owned(),
            })
            .collect();
        Ok(Self { folder, items })
    }

    /// What the site serves as `api/`.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The address, from the site's root, of a module, an item or a member of one.
    pub fn resolve(&self, path: &str) -> Result<String> {
        let module = format!("{}/index.html", path.replace("::", "/"));
        let module = module.trim_start_matches('/');
        let page = match self.item(path)? {
            Some(page) => page.to_owned(),
            None if self.folder.join(CRATE).join(module).exists() => module.to_owned(),
            None => self
                .member(path)?
                .with_context(|| format!("the API has no `{path}`"))?,
        };
        Ok(format!("api/{CRATE}/{page}"))
    }

    /// Finds an item by its path, by the end of its path, or by its page (`struct.Asap`).
    fn item(&self, path: &str) -> Result<Option<&str>> {
        let pages = |wanted: &dyn Fn(&Item) -> bool| -> Vec<&str> {
            let items = self.items.iter().filter(|item| wanted(item));
            items.map(|item| item.page.as_str()).collect()
        };
        let mut found = pages(&|item| item.path == path || item.page == format!("{path}.html"));
        if found.is_empty() {
            found = pages(&|item| item.path.ends_with(&format!("::{path}")));
        }
        if found.len() > 1 {
            bail!(
                "`{path}` could be any of {}",
                found.join(", ").replace(".html", "")
            );
        }
        Ok(found.pop())
    }

    fn member(&self, path: &str) -> Result<Option<String>> {
        let Some((owner, name)) = path.rsplit_once("::") else {
            return Ok(None);
        };
        let Some(page) = self.item(owner)? else {
            return Ok(None);
        };
        let html = fs::read_to_string(self.folder.join(CRATE).join(page))?;
        let mut ids = MEMBER_KINDS.iter().map(|kind| format!("{kind}.{name}"));
        let id = ids.find(|id| html.contains(&format!("id=\"{id}\"")));
        Ok(id.map(|id| format!("{page}#{id}")))
    }
}
