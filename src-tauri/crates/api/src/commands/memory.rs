//! What Ask remembers.

use whittle_memory::{Fact, Remembered};
use whittle_store::Classification;

use crate::table::commands;

commands! {
    MemoryCommands:

    memory: GetMemory {} -> Remembered;
    memory_turn: TurnMemory { on: bool } -> ();
    fact_add: AddFact { text: String, classification: Classification } -> Fact;
    /// What is left out stays as it is. Lowering the classification needs `confirmed`.
    fact_edit: EditFact { fact: u32, text: Option<String>, classification: Option<Classification>, confirmed: bool } -> Fact;
    fact_forget: ForgetFact { fact: u32 } -> ();
    memory_clear: ClearMemory {} -> ();
}
