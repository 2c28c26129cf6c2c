//! The editors and terminals that Whittle knows, each a name and a command line. The first that is installed is used.

/// Stands for the folder in a command line.
pub const FOLDER: &str = "{path}";

pub const EDITORS: &[(&str, &str)] = &[
    ("Visual Studio Code", "code"),
    ("Cursor", "cursor"),
    ("Zed", "zed"),
    ("VSCodium", "codium"),
    ("Sublime Text", "subl"),
    ("IntelliJ IDEA", "idea"),
    ("Kate", "kate"),
    ("Emacs", "emacs"),
    ("gVim", "gvim"),
];

pub const TERMINALS: &[(&str, &str)] = &[
    #[cfg(target_os = "macos")]
    ("Terminal", "open -a Terminal {path}"),
    #[cfg(windows)]
    ("Windows Terminal", "wt -d ."),
    ("Default terminal", "xdg-terminal-exec"),
    ("System terminal", "x-terminal-emulator"),
    ("Ghostty", "ghostty --working-directory={path}"),
    ("kitty", "kitty"),
    ("Alacritty", "alacritty"),
    ("WezTerm", "wezterm start --cwd {path}"),
    ("Ptyxis", "ptyxis --new-window --working-directory={path}"),
    ("GNOME Terminal", "gnome-terminal --working-directory={path}"),
    ("Konsole", "konsole --workdir {path}"),
    ("Xfce Terminal", "xfce4-terminal --working-directory={path}"),
    ("foot", "foot"),
    ("XTerm", "xterm"),
    // `start` gives it a console that can be seen.
    #[cfg(windows)]
    ("Windows PowerShell", "cmd /c start powershell"),
];
