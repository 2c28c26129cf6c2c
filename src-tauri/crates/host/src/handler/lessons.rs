//! What the engineer has learned from its repairs.

use whittle_api::commands::*;
use whittle_engineer::Knowledge;
use whittle_lessons::{CaseEvidence, Lesson, TurnKnowledge};
use whittle_store::Result;

use super::Session;

impl LessonCommands for Session<'_> {
    fn knowledge(&self, _: GetKnowledge) -> Result<Knowledge> {
        self.host.engineer.knowledge()
    }

    fn knowledge_turns(&self, GetKnowledgeTurns { of }: GetKnowledgeTurns) -> Result<Vec<TurnKnowledge>> {
        self.host.engineer.lessons().turns(of)
    }

    fn lessons_turn(&self, TurnLessons { on }: TurnLessons) -> Result<()> {
        self.host.engineer.lessons().turn(self.place()?, on)
    }

    fn lesson_write(&self, WriteLesson { cues, advice, replaces }: WriteLesson) -> Result<Lesson> {
        self.host.engineer.lessons().write_own(self.place()?, &cues, &advice, replaces)
    }

    fn lesson_confirm(&self, ConfirmLesson { lesson }: ConfirmLesson) -> Result<Lesson> {
        self.host.engineer.lessons().confirm(self.place()?, lesson)
    }

    fn lesson_retire(&self, RetireLesson { lesson }: RetireLesson) -> Result<Lesson> {
        self.host.engineer.lessons().retire(self.place()?, lesson)
    }

    fn lesson_delete(&self, DeleteLesson { lesson }: DeleteLesson) -> Result<()> {
        self.host.engineer.lessons().delete(self.place()?, lesson)
    }

    fn lesson_replay(&self, ReplayLesson { lesson, choice }: ReplayLesson) -> Result<Lesson> {
        self.host.engineer.replay(self.place()?, lesson, &choice.unwrap_or_default())
    }

    fn case_evidence(&self, GetCaseEvidence { case }: GetCaseEvidence) -> Result<CaseEvidence> {
        Ok(self.host.engineer.lessons().case(case)?.evidence)
    }

    fn case_distil(&self, DistilCase { case, choice }: DistilCase) -> Result<Lesson> {
        self.host.engineer.distil(self.place()?, case, &choice.unwrap_or_default())
    }

    fn case_stop(&self, StopCase { case }: StopCase) -> Result<()> {
        self.host.engineer.stop_study(case);
        Ok(())
    }

    fn case_delete(&self, DeleteCase { case }: DeleteCase) -> Result<()> {
        self.host.engineer.lessons().delete_case(self.place()?, case)
    }
}
