//! What the engineer has learned from its repairs. All of these are the person's alone.

use whittle_engineer::{Knowledge, Retry};
use whittle_lessons::{CaseEvidence, Lesson, TurnKnowledge, WorkKind};

use crate::table::commands;

commands! {
    LessonCommands:

    knowledge: GetKnowledge {} -> Knowledge;
    /// Newest first: the turns of one build or change, or else the latest of any.
    knowledge_turns: GetKnowledgeTurns { of: Option<(WorkKind, u32)> } -> Vec<TurnKnowledge>;
    lessons_turn: TurnLessons { on: bool } -> ();

    /// One that it `replaces` is retired.
    lesson_write: WriteLesson { cues: String, advice: String, replaces: Option<u32> } -> Lesson;
    lesson_confirm: ConfirmLesson { lesson: u32 } -> Lesson;
    lesson_retire: RetireLesson { lesson: u32 } -> Lesson;
    lesson_delete: DeleteLesson { lesson: u32 } -> ();
    /// Answers once both runs have ended. The model is the default one, if none is named.
    lesson_replay: ReplayLesson { lesson: u32, choice: Option<Retry> } -> Lesson;

    case_evidence: GetCaseEvidence { case: u32 } -> CaseEvidence;
    /// Answers once the model has. It is the default one, if none is named.
    case_distil: DistilCase { case: u32, choice: Option<Retry> } -> Lesson;
    /// Stops its distilling or its replay.
    case_stop: StopCase { case: u32 } -> ();
    case_delete: DeleteCase { case: u32 } -> ();
}
