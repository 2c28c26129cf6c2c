//! Where the budgets meet the rest: whose work counts as background, and how the person hears of a limit.

use std::sync::Arc;

use whittle_api::{Destination, Need, NeedSubject, Severity};
use whittle_costs::Costs;
use whittle_gate::{Caller, Gate, RunKind};
use whittle_outside::ByHand;
use whittle_schedule::{Cause, Outcome, ScheduleId, Scheduler};
use whittle_store::Result;
use whittle_workflows::Workflows;

use crate::{Host, Notice, notices::Notifier};

pub(crate) fn notify_of_alerts(costs: &Costs, notifier: Notifier) {
    costs.on_alert(move |alert| {
        let destination = Destination::Address { address: "#/agents/costs".into() };
        notifier.send(Notice { title: alert.title.clone(), body: alert.detail.clone(), destination });
    });
}

pub(crate) fn needs(host: &Host) -> Result<Vec<Need>> {
    let needs = host.costs.alerts()?.into_iter().map(|alert| Need {
        severity: if alert.spent { Severity::NeedsYou } else { Severity::Warn },
        title: alert.title,
        detail: alert.detail,
        subject: NeedSubject::Budget { budget: alert.budget },
    });
    Ok(needs.collect())
}

pub(crate) fn by_hand(gate: Arc<Gate>, workflows: &Arc<Workflows>, scheduler: &Arc<Scheduler>) -> ByHand {
    // Weak, because both hold the apps, which hold this.
    let (workflows, scheduler) = (Arc::downgrade(workflows), Arc::downgrade(scheduler));
    Box::new(move |caller| match caller {
        Caller::Person(_) => true,
        // Nothing shows whether anybody is at a client.
        Caller::Mcp(_) => false,
        Caller::Ai(run) => gate.ledger.run(run).is_ok_and(|run| matches!(run.kind, RunKind::Ask | RunKind::Task)),
        Caller::Workflow(run) => workflows.upgrade().is_some_and(|workflows| workflows.is_by_hand(run)),
        Caller::Scheduled(run) => {
            let schedule = gate.ledger.run(run).ok().and_then(|run| run.source).zip(scheduler.upgrade());
            // Only an entry of skipped firings can be newer than the one under way.
            let mut firings =
                schedule.and_then(|(id, scheduler)| scheduler.history(ScheduleId(id), 2).ok()).into_iter().flatten();
            firings.any(|firing| firing.outcome == Outcome::Running && firing.cause == Cause::Person)
        }
    })
}
