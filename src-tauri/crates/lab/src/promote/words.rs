//! The names and the message of a commit. Neither holds an input, an answer, or the name of a check or an experiment,
//! any of which may be private.

use whittle_locale::line;

use super::VariantResult;
use crate::experiment::{ArtifactKind, Experiment, names::slug};

const LONGEST_NAME: usize = 64;
const WIDTH: usize = 72;

pub(super) fn branch(artifact: &str, variant: &str) -> String {
    format!("lab/{}-{}", slug(artifact, "artifact"), slug(variant, "variant"))
}

pub(super) fn message(experiment: &Experiment, variant: &str, is_new: bool, results: &[VariantResult]) -> String {
    let name = line(&experiment.artifact_name, LONGEST_NAME);
    let what = match experiment.artifact {
        ArtifactKind::Skill => format!("the {name} skill"),
        ArtifactKind::Pattern => format!("the {name} pattern"),
        ArtifactKind::Rule => format!("the {name} rule"),
        ArtifactKind::BotFocus => format!("the focus of {name}"),
        ArtifactKind::Engineer => "the engineer's extra instructions".into(),
    };
    let (verb, variant) = (if is_new { "Add" } else { "Update" }, line(variant, LONGEST_NAME));
    let tried = results.iter().filter(|result| result.judged > 0);
    let tried: String = tried.map(|it| format!("\n{}\n{}", line(it.model.as_str(), 100), wrapped(&it.words))).collect();
    let evidence = if tried.is_empty() { "\nIt has no results.\n" } else { &tried };
    format!("{verb} {what}\n\nThis is the variant \"{variant}\" from Whittle's Lab.\n{evidence}")
}

/// Indented, and within the width that git's tools expect.
fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|last| last.len() + word.len() < WIDTH) {
            Some(last) => *last += &format!(" {word}"),
            None => lines.push(format!("  {word}")),
        }
    }
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::branch;

    #[test]
    fn any_names_make_a_plain_branch() {
        assert_eq!(branch("PDF forms", "../v2.lock ~^:?*[@{"), "lab/pdf-forms-v2-lock");
        assert_eq!(branch("翻訳", "短い"), "lab/翻訳-短い");
        assert_eq!(branch("…", "🙂"), "lab/artifact-variant");
        assert!(branch(&"翻".repeat(300), &"訳".repeat(300)).len() <= 200);
    }
}
