//! Questions to the person. The call that asked waits for the answer and is its only user, so an answer cannot be
//! replayed or moved to another app, release, operation or input.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap},
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::{Condvar, Mutex};
use rusqlite::params;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use whittle_store::{Change, Code, Error, ReleaseId, Result, RunId, Store, config::Config, content_hash};

use crate::{
    Approval, ApprovalId, Channel, ClientId, EventKind, Ledger, Place, Run, RunKind,
    standing::{Binding, Outdated},
};

/// How many questions may wait at once.
pub const MAX_WAITING: usize = 50;
/// How many of them one asker may have, so that it cannot crowd out the rest.
pub const MAX_WAITING_FOR_ONE: usize = 20;
/// A timer stops while the machine sleeps and the clock does not, so a waiting call looks at the clock this often.
const LOOK_AT_CLOCK: Duration = Duration::from_millis(500);

type Relay = Rc<dyn Fn(&Approval) -> bool>;

thread_local! {
    /// Set once whoever this thread makes calls for has gone.
    static GONE: Arc<AtomicBool> = Arc::default();
    static RELAY: RefCell<Option<Relay>> = RefCell::default();
}

/// How a question was settled, and by whom.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Answer {
    Approved {
        place: Place,
    },
    Denied {
        place: Place,
    },
    /// By a standing answer for the run.
    Standing {
        id: u32,
        reason: String,
        place: Place,
    },
    /// By a standing answer that outlives runs.
    Lasting {
        id: u32,
        place: Place,
    },
    Expired,
    /// Whoever asked went away first.
    Withdrawn,
    /// Its run was stopped first.
    Stopped,
    NobodyToAsk,
    TooMany,
    /// Nobody was asked, because a reader changes nothing.
    Reader,
}

impl Answer {
    /// Where the person was, if they allowed the call.
    pub(crate) fn place(&self) -> Option<Place> {
        match self {
            Self::Approved { place } | Self::Standing { place, .. } | Self::Lasting { place, .. } => Some(*place),
            _ => None,
        }
    }

    /// Nothing, if it allows the call.
    pub(crate) fn denial(&self, operation: &str) -> Option<Error> {
        let why = match self {
            Self::Approved { .. } | Self::Standing { .. } | Self::Lasting { .. } => return None,
            Self::Denied { .. } => "the person denied it",
            Self::Expired => "nobody answered in time",
            Self::Withdrawn => "its caller hung up",
            Self::Stopped => return Some(Error::new(Code::Cancelled, "Stopped.")),
            Self::Reader => "a reader changes nothing and sends nothing out. The person can continue as actor",
            Self::NobodyToAsk => {
                "it needs the person's approval and there is nobody to ask. \
                 They can open Whittle, or run `whittle approvals watch`; then try again"
            }
            Self::TooMany => "too many questions already wait for the person. Try again once they are answered",
        };
        Some(Error::new(Code::Denied, format!("{operation} did not run, because {why}.")))
    }
}

pub(crate) struct Question {
    pub approval: Approval,
    /// What "Always allow" would be bound to, if it is on offer.
    pub binding: Option<Binding>,
    /// Whether the MCP client that asks may put it to the person itself.
    pub relay: bool,
}

struct Waiting {
    question: Question,
    asker: (Channel, Option<u32>),
    answer: Option<Answer>,
}

/// While one is held, somebody would see a question.
pub struct Attendance(#[expect(dead_code, reason = "it is only counted")] Arc<()>);

pub struct Approvals {
    store: Arc<Store>,
    waiting: Mutex<BTreeMap<ApprovalId, Waiting>>,
    answered: Condvar,
    attendance: Arc<()>,
    clients: Mutex<HashMap<ClientId, String>>,
    outdated: Outdated,
    stopped: Mutex<BTreeSet<u32>>,
    ledger: Arc<Ledger>,
}

impl Approvals {
    pub(crate) fn open(store: Arc<Store>, ledger: Arc<Ledger>, outdated: Outdated) -> Result<Self> {
        let expired = serde_json::to_string(&Answer::Expired)?;
        store.db.lock().execute("update approvals set answer = ? where answer is null", [expired])?;
        let (waiting, answered, attendance, clients, stopped) = Default::default();
        Ok(Self { store, waiting, answered, attendance, clients, outdated, stopped, ledger })
    }

    /// Oldest first.
    pub fn pending(&self) -> Vec<Approval> {
        let (waiting, outdated) = (self.waiting.lock(), self.outdated.lock());
        let shown = |Question { approval, .. }: &Question| Approval {
            can_stand: approval.can_stand && !outdated.contains(&approval.run),
            ..approval.clone()
        };
        waiting.values().filter(|one| one.answer.is_none()).map(|one| shown(&one.question)).collect()
    }

    /// Whether a question of this run expired.
    pub fn expired(&self, run: RunId) -> Result<bool> {
        let db = self.store.db.lock();
        Ok(db.prepare("select 1 from approvals where run = ? and answer ->> 'kind' = 'expired'")?.exists([run.0])?)
    }

    /// Gives the name under which an MCP client asks.
    pub fn introduce(&self, client: ClientId, name: &str) {
        self.clients.lock().insert(client, name.into());
    }

    /// An MCP client waits for its call, so with nobody attending its question is denied at once.
    #[must_use]
    pub fn attend(&self) -> Attendance {
        Attendance(self.attendance.clone())
    }

    pub fn is_attended(&self) -> bool {
        Arc::strong_count(&self.attendance) > 1
    }

    pub fn attend_always(&self) {
        std::mem::forget(self.attend());
    }

    /// Offers this thread's questions to `relay`, which says whether it will put one to the person.
    pub fn relay(&self, relay: impl Fn(&Approval) -> bool + 'static) {
        RELAY.set(Some(Rc::new(relay)));
    }

    /// Gives a function that withdraws whatever this thread asks, then or later. It is for a caller who can hang up.
    pub fn withdrawal(&self) -> impl FnOnce() + Send + '_ {
        let gone = GONE.with(Arc::clone);
        move || {
            let _waiting = self.waiting.lock();
            gone.store(true, Ordering::Relaxed);
            self.answered.notify_all();
        }
    }

    /// Withdraws whatever the run asks, now or later.
    pub fn withdraw(&self, run: RunId) {
        let _waiting = self.waiting.lock();
        self.stopped.lock().insert(run.0);
        self.answered.notify_all();
    }

    /// The first answer wins.
    pub fn answer(&self, id: ApprovalId, approve: bool, place: Place) -> Result<()> {
        self.settle(id, approve, place, |_| Ok(()))
    }

    /// `first` runs once this answer is known to win, and before the call goes on.
    pub(crate) fn settle(
        &self,
        id: ApprovalId,
        approve: bool,
        place: Place,
        first: impl FnOnce(&Question) -> Result<()>,
    ) -> Result<()> {
        let (mut waiting, now) = (self.waiting.lock(), self.store.clock.now_ms());
        let open = waiting.get_mut(&id).filter(|one| one.answer.is_none() && now < one.question.approval.expires_at);
        let gone = || Error::new(Code::Conflict, "That approval was already answered, or has expired.");
        let Waiting { question, answer, .. } = open.ok_or_else(gone)?;
        let shows_enough = match place {
            Place::Window | Place::CommandLine => true,
            Place::Tray | Place::Notification => !(approve && question.approval.needs_look),
            Place::McpClient => question.relay,
        };
        if !shows_enough {
            return Err(Error::new(Code::Denied, "That needs a look first. Open Whittle to answer it."));
        }
        first(question)?;
        *answer = Some(if approve { Answer::Approved { place } } else { Answer::Denied { place } });
        self.answered.notify_all();
        Ok(())
    }

    pub(crate) fn asker(&self, run: &Run) -> String {
        match run.channel {
            Channel::Mcp => {
                let name = run.source.and_then(|client| self.clients.lock().get(&ClientId(client)).cloned());
                name.unwrap_or_else(|| "An MCP client".into())
            }
            Channel::Scheduled => format!("The schedule “{}”", run.title),
            Channel::Workflow => format!("The workflow “{}”", run.title),
            Channel::Ai if run.kind == RunKind::Ask => "Ask".into(),
            Channel::Ai if run.kind == RunKind::Task => "A task".into(),
            Channel::Ai => "A model".into(),
            Channel::User => "A command".into(),
        }
    }

    pub(crate) fn ask(&self, run: &Run, release: Option<&ReleaseId>, mut question: Question) -> Result<Answer> {
        let (asked_at, approval) = (self.store.clock.now_ms(), &mut question.approval);
        approval.expires_at = asked_at + i64::from(self.lifetime_seconds()) * 1000;
        approval.can_stand = question.binding.is_some();
        approval.belong_to(run);
        let (input, rows) = (input_hash(&approval.input), approval.rows.as_ref().map(|rows| &rows.hash));
        let id = ApprovalId(self.store.db.lock().query_row(
            "insert into approvals (run, app, release, operation, input_hash, rows_hash, asked_at, expires_at)
             values (?, ?, ?, ?, ?, ?, ?, ?) returning id",
            params![run.id.0, approval.app, release, approval.operation, input, rows, asked_at, approval.expires_at],
            |row| row.get(0),
        )?);
        approval.id = id;
        let operation = approval.operation.clone();
        let wait = self.ledger.begin_span(run.id, EventKind::Approval, &operation, &json!({ "approval": id }))?;
        let answer = self.put((run.channel, run.source), question);
        let recorded = serde_json::to_string(&answer)?;
        self.store.db.lock().execute("update approvals set answer = ? where id = ?", params![recorded, id.0])?;
        self.ledger.end_span(wait, &json!({ "answer": answer }), answer.denial(&operation).as_ref())?;
        Ok(answer)
    }

    fn lifetime_seconds(&self) -> u32 {
        Config::load(&self.store.root).unwrap_or_default().approvals.seconds.get()
    }

    fn put(&self, asker: (Channel, Option<u32>), mut question: Question) -> Answer {
        let relay = RELAY.with_borrow(Clone::clone).filter(|_| question.relay);
        let is_attended = asker.0 != Channel::Mcp || self.is_attended();
        if relay.is_none() && !is_attended {
            return Answer::NobodyToAsk;
        }
        question.relay = relay.is_some();
        let approval = question.approval.clone();
        {
            let mut waiting = self.waiting.lock();
            let own = waiting.values().filter(|one| one.asker == asker).count();
            if waiting.len() >= MAX_WAITING || own >= MAX_WAITING_FOR_ONE {
                return Answer::TooMany;
            }
            waiting.insert(approval.id, Waiting { question, asker, answer: None });
        }
        let answer = if relay.is_some_and(|relay| relay(&approval)) || is_attended {
            self.store.changes.announce(Change::Approvals);
            self.wait(&approval)
        } else {
            self.waiting.lock().remove(&approval.id).and_then(|one| one.answer).unwrap_or(Answer::NobodyToAsk)
        };
        self.store.changes.announce(Change::Approvals);
        answer
    }

    fn wait(&self, &Approval { id, run, expires_at, .. }: &Approval) -> Answer {
        let mut waiting = self.waiting.lock();
        let unanswered = loop {
            if self.stopped.lock().contains(&run.0) {
                break Answer::Stopped;
            }
            if GONE.with(|gone| gone.load(Ordering::Relaxed)) {
                break Answer::Withdrawn;
            }
            if waiting[&id].answer.is_some() || self.store.clock.now_ms() >= expires_at {
                break Answer::Expired;
            }
            self.answered.wait_for(&mut waiting, LOOK_AT_CLOCK);
        };
        waiting.remove(&id).and_then(|one| one.answer).unwrap_or(unanswered)
    }
}

pub(crate) fn input_hash(input: &Value) -> String {
    content_hash([input.to_string()])
}
