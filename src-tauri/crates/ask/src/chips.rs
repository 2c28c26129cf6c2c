//! What a chip stands for. Ask knows no other feature, so the host looks each one up.

use whittle_gate::Caller;
use whittle_locale::line;
use whittle_store::{AppId, Classification, Code, Error, ProjectId, Result};

use crate::{Ask, AskChoice, Chip, ChipLabel, ConversationId, Owner, Profile, record::Record};

pub const MOST_CHIPS: usize = 12;
/// In bytes.
const LONGEST_SELECTION: usize = 24_000;

/// What can be known of a chip without reading it.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    pub label: String,
    pub classification: Classification,
    pub untrusted: bool,
    /// Those whose data it shows.
    pub apps: Vec<AppId>,
    /// The one whose text it shows.
    pub corpus: Option<u32>,
}

/// The rest of Whittle, as far as Ask needs it. It is never asked about a selection.
pub trait Subjects: Send + Sync {
    fn find(&self, chip: &Chip) -> Result<Subject>;
    /// What the model is told of it.
    fn read(&self, chip: &Chip, caller: Caller) -> Result<String>;
    fn profile(&self, owner: &Owner) -> Result<Profile>;
    /// The least that a conversation in it is, unless the person chooses lower.
    fn default_in(&self, project: ProjectId) -> Result<Option<Classification>>;
    /// The person's, such as `de-DE`.
    fn locale(&self) -> String;
}

impl Chip {
    /// Whether its classification is known. Text selected outside anything that has one is only presumed `internal`.
    pub(crate) fn is_classified(&self) -> bool {
        !matches!(self, Self::Selection { within: None, .. })
    }

    /// The connection whose words it shows.
    pub(crate) fn connection(&self) -> Option<u32> {
        match self {
            Self::Connection { connection } => Some(*connection),
            Self::Selection { within, .. } => within.as_deref()?.connection(),
            _ => None,
        }
    }

    /// The conversation whose words it shows.
    pub(crate) fn conversation(&self) -> Option<ConversationId> {
        match self {
            Self::Conversation { conversation } => Some(*conversation),
            Self::Selection { within, .. } => within.as_deref()?.conversation(),
            _ => None,
        }
    }
}

impl AskChoice {
    pub(crate) fn project(&self) -> Option<ProjectId> {
        let named = |chip: &Chip| if let Chip::Project { project } = chip { Some(*project) } else { None };
        self.chips.iter().find_map(named).or(self.project)
    }
}

impl Subject {
    pub(crate) fn labelling(&self, chip: &Chip) -> ChipLabel {
        let Self { classification, untrusted, .. } = *self;
        ChipLabel { chip: chip.clone(), label: self.label.clone(), classification, untrusted }
    }
}

impl Ask {
    pub(crate) fn find(&self, chip: &Chip) -> Result<Subject> {
        let Chip::Selection { text, within } = chip else { return self.subjects.find(chip) };
        if text.len() > LONGEST_SELECTION {
            return Err(Error::new(Code::Limit, "The selection is too long to attach. Select less, or remove it."));
        }
        let place = match within.as_deref() {
            None => Subject::default(),
            Some(Chip::Selection { .. }) => {
                return Err(Error::new(Code::Invalid, "A selection cannot be within another. Name where it is."));
            }
            Some(Chip::Conversation { conversation }) => {
                let Record { classification, untrusted, .. } = self.record(*conversation)?;
                Subject { classification, untrusted, ..Subject::default() }
            }
            Some(place) => self.subjects.find(place)?,
        };
        Ok(Subject { label: format!("“{}”", line(text, 40)), ..place })
    }

    pub(crate) fn read(&self, chip: &Chip, caller: Caller) -> Result<String> {
        match chip {
            Chip::Selection { text, .. } => Ok(text.clone()),
            _ => self.subjects.read(chip, caller),
        }
    }
}
