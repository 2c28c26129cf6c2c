//! The way to the host. Each request has a connection of its own, so they run side by side and outlast a restart.

use std::sync::{Arc, Mutex};

use whittle_api::{
    Client, Command, Subscription,
    wire::{Aside, Hello},
};
use whittle_mcp::{Visit, client_name};
use whittle_store::{Code, Error, Result, Root};

use crate::launch::reach_with;

pub(super) struct Link {
    root: Root,
    /// Held while connecting, so that calls which come together start one host.
    connecting: Mutex<()>,
}

impl Link {
    pub fn new(root: &Root) -> Arc<Self> {
        Arc::new(Self { root: root.clone(), connecting: Mutex::default() })
    }

    /// Starts the host if need be. While the call waits for the person, the client may answer or withdraw it.
    pub fn call<C: Command>(&self, visit: &Visit, args: C) -> Result<C::Output> {
        let hello = Hello::of_client(&client_name(&visit.client), visit.prompts);
        let connecting = self.connecting.lock();
        let mut host = reach_with(&self.root, || Client::connect_as(&self.root, &hello))?;
        drop(connecting);
        let (asides, mut _prompt) = (host.asides(), None);
        let call = host.begin(args)?;
        let withdraw = asides.clone();
        let _watch = visit.when_abandoned(move || withdraw.send(&Aside::Withdraw));
        let outcome = call.finish(|question| {
            let asides = asides.clone();
            let answer = move |approve| asides.send(&Aside::Answer { approval: question.approval, approve });
            _prompt = Some(visit.prompt(question.text, answer));
        });
        outcome.map_err(|error| match error == Client::lost() {
            true => Error::new(Code::Unavailable, "Whittle stopped before it answered. Read before you write again."),
            false => error,
        })
    }

    /// These two never start a host, so the person can stop it while a client is open.
    pub fn glance<C: Command>(&self, client: &str, args: C) -> Result<C::Output> {
        Client::connect_as(&self.root, &Hello::of_client(client, false))?.ok_or_else(Client::lost)?.call(args)
    }

    pub fn subscribe(&self, client: &str) -> Result<Subscription> {
        Subscription::open_as(&self.root, Hello::of_client(client, false))
    }
}
