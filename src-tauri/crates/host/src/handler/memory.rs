//! What Ask remembers.

use whittle_api::commands::*;
use whittle_memory::{Fact, Memory, Remembered};
use whittle_store::Result;

use super::Session;

impl MemoryCommands for Session<'_> {
    fn memory(&self, _: GetMemory) -> Result<Remembered> {
        self.facts().get()
    }

    fn memory_turn(&self, TurnMemory { on }: TurnMemory) -> Result<()> {
        self.facts().turn(on)
    }

    fn fact_add(&self, AddFact { text, classification }: AddFact) -> Result<Fact> {
        self.facts().add(&text, classification, None)
    }

    fn fact_edit(&self, EditFact { fact, text, classification, confirmed }: EditFact) -> Result<Fact> {
        self.facts().edit(fact, text.as_deref(), classification, confirmed)
    }

    fn fact_forget(&self, ForgetFact { fact }: ForgetFact) -> Result<()> {
        self.facts().forget(fact)
    }

    fn memory_clear(&self, _: ClearMemory) -> Result<()> {
        self.facts().forget_all()
    }
}

impl Session<'_> {
    fn facts(&self) -> Memory {
        Memory(self.host.store.clone())
    }
}
