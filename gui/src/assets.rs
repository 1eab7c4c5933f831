//! The page's files, embedded in the binary.

macro_rules! embed {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../web/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    "icon.svg",
    "index.html",
    "js/board/board.js",
    "js/board/freeze-pad.js",
    "js/board/pieces.js",
    "js/board/pointer.js",
    "js/board/stage.js",
    "js/board/table.js",
    "js/dom.js",
    "js/files.js",
    "js/game/analysis.js",
    "js/game/clocks.js",
    "js/game/explorer.js",
    "js/game/graph.js",
    "js/game/moves.js",
    "js/game/notes.js",
    "js/game/page.js",
    "js/game/tools.js",
    "js/game/tree.js",
    "js/icons.js",
    "js/language.js",
    "js/main.js",
    "js/notice.js",
    "js/page.js",
    "js/pages/editor.js",
    "js/pages/library.js",
    "js/pages/play.js",
    "js/pages/puzzles.js",
    "js/pages/rules.js",
    "js/preferences.js",
    "js/protocol.js",
    "js/server.js",
    "js/shogi.js",
    "js/sound.js",
    "js/text/en.js",
    "js/text/ja.js",
    "style/base.css",
    "style/board.css",
    "style/pages.css",
    "style/panel.css",
    "style/stage.css",
    "wood.svg",
];

/// The media type and the content of the file with this name.
pub(crate) fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let &(name, content) = FILES.iter().find(|&&(known, _)| known == name)?;
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some((media_type, content))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    #[test]
    fn every_file_of_the_page_is_served() {
        let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
        let mut folders = vec![web.clone()];
        while let Some(folder) = folders.pop() {
            for path in folder
                .read_dir()
                .unwrap()
                .map(|entry| entry.unwrap().path())
            {
                let name = path
                    .strip_prefix(&web)
                    .unwrap()
                    .to_string_lossy()
                    .replace('\\', "/");
                if path.is_dir() {
                    folders.push(path);
                } else {
                    assert!(super::find(&name).is_some(), "{name} is not embedded");
                }
            }
        }
    }
}
