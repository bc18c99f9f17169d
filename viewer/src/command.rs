//! What the viewer's own keys and buttons do.

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Pause,
    Step,
    StepBack,
    Slower,
    Faster,
    Restart,
    Follow,
    ShowEveryone,
    ZoomIn,
    ZoomOut,
    Save,
    TakeOver,
    LetGo,
    Play(fracas_world::Id, fracas_scenarios::file::Act),
    Seek(u64),
    Open(std::path::PathBuf),
}

/// Each with its key's name, and what the keycap says. A key that the player's character has bound goes to that.
const KEYS: [(Command, &str, &str); 12] = [
    (Command::Pause, "P", "P"),
    (Command::Step, "Period", "."),
    (Command::StepBack, "Comma", ","),
    (Command::Slower, "LeftBracket", "["),
    (Command::Faster, "RightBracket", "]"),
    (Command::Restart, "Backspace", "Backspace"),
    (Command::Follow, "C", "C"),
    (Command::ShowEveryone, "V", "V"),
    (Command::ZoomIn, "Equal", "="),
    (Command::ZoomOut, "Minus", "-"),
    (Command::Save, "F2", "F2"),
    (Command::LetGo, "Escape", "Esc"),
];

impl Command {
    pub fn of_key(key: &str) -> Option<Self> {
        KEYS.into_iter().find(|it| it.1 == key).map(|it| it.0)
    }

    pub fn keycap(&self) -> Option<&'static str> {
        KEYS.into_iter().find(|it| it.0 == *self).map(|it| it.2)
    }

    pub fn key(&self) -> Option<&'static str> {
        KEYS.into_iter().find(|it| it.0 == *self).map(|it| it.1)
    }

    /// Whether holding its key does it again and again.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::Step | Self::StepBack | Self::ZoomIn | Self::ZoomOut)
    }
}
