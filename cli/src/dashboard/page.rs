//! Joins the page's sources and its data into one file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::data::Data;

const BODY: &str = include_str!("page/body.html");
const STYLE: &str = concat!(include_str!("page/frame.css"), include_str!("page/parts.css"));

/// Each comes after those that it imports. They share one scope, so no two may declare the same name.
const MODULES: [&str; 16] = [
    include_str!("page/dom.js"),
    include_str!("page/route.js"),
    include_str!("page/widgets.js"),
    include_str!("page/source.js"),
    include_str!("page/list.js"),
    include_str!("page/explorer.js"),
    include_str!("page/treemap.js"),
    include_str!("page/views/claims.js"),
    include_str!("page/views/coverage.js"),
    include_str!("page/views/survivors.js"),
    include_str!("page/views/findings.js"),
    include_str!("page/views/spec.js"),
    include_str!("page/views/risk.js"),
    include_str!("page/views/roadmap.js"),
    include_str!("page/views/overview.js"),
    include_str!("page/main.js"),
];

#[derive(Clone, Copy)]
pub enum Edition {
    /// It holds no code that decides or connects.
    Exported,
    Served,
}

impl Edition {
    pub fn page(self, data: Data) -> String {
        let json = serde_json::to_string(&data).expect("its parts are JSON already");
        drop(data);
        // JSON has `<` only in strings, and without it nothing can end the element or open a comment.
        let data = json.replace('<', "\\u003c");
        drop(json);
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{}">
<style>{STYLE}</style>
{BODY}<script type="application/json" id="data">{data}</script>
<script type="module">{}</script>
</html>
"#,
            self.policy(),
            self.script()
        )
    }

    /// Only the page's own script and style apply, and no string can become markup.
    pub fn policy(self) -> String {
        let hash = |source: &str| STANDARD.encode(Sha256::digest(source));
        let connect = match self {
            Self::Exported => "none",
            Self::Served => "self",
        };
        format!(
            "default-src 'none'; script-src 'sha256-{}'; style-src 'sha256-{}'; connect-src '{connect}'; \
             img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
            hash(&self.script()),
            hash(&STYLE.replace('\r', ""))
        )
    }

    /// One module made of them all, without their imports.
    fn script(self) -> String {
        let entry = match self {
            Self::Exported => include_str!("page/exported.js"),
            Self::Served => include_str!("page/served.js"),
        };
        let (mut script, mut is_in_import) = (String::new(), false);
        for line in MODULES.into_iter().chain([entry]).flat_map(str::lines) {
            if is_in_import || line.starts_with("import ") {
                is_in_import = !line.ends_with(';');
            } else {
                script.extend([line, "\n"]);
            }
        }
        script
    }
}
