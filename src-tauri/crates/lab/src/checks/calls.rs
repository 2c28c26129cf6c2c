//! Checks on the tools that the model called.

use serde_json::Value;
use whittle_locale::line;

use super::{
    Verdict,
    shape::Shape,
    words::{few, json, short},
};
use crate::{
    stand_in,
    transcript::{Happening, Transcript},
};

const LONGEST_NOTE: usize = 300;

struct Call<'a> {
    at: usize,
    tool: &'a str,
    arguments: &'a Value,
    failed: bool,
    note: Option<&'a str>,
}

/// A call that failed still counts: it is the model's choice that is judged, and not the stand-in's answer.
pub(super) fn called(transcript: &Transcript, tool: Option<&str>, shape: Option<&Shape<'_>>, wanted: bool) -> Verdict {
    let calls: Vec<_> = (transcript.moments.iter().enumerate())
        .filter_map(|(at, moment)| match &moment.what {
            Happening::Called { tool, arguments, failed, note, .. } => {
                Some(Call { at, tool, arguments, failed: *failed, note: note.as_deref() })
            }
            _ => None,
        })
        .collect();
    let nearest = (calls.iter())
        .filter(|call| tool.is_none_or(|tool| is_named(call.tool, tool)))
        .map(|call| (call, shape.map(|shape| shape.differences(call.arguments, "")).unwrap_or_default()))
        .min_by_key(|(call, differences)| (differences.len(), call.failed));
    match nearest {
        Some((call, differences)) if differences.is_empty() => {
            let failed = if call.failed { ", and the call failed" } else { "" };
            let note = call.note.map(|note| format!(" {}", line(note, LONGEST_NOTE))).unwrap_or_default();
            let evidence = format!("It called {} with {}{failed}.{note}", short(call.tool), json(call.arguments));
            Verdict::of(wanted, evidence).at(call.at)
        }
        Some((call, differences)) => {
            let (tool, differences) = (short(call.tool), few(&differences, "; "));
            Verdict::of(!wanted, format!("No call has those arguments. In the nearest, to {tool}, {differences}."))
                .at(call.at)
        }
        None if let (Some(tool), Some(had)) = (tool, &transcript.tools)
            && !had.iter().any(|had| is_named(had, tool)) =>
        {
            let advice = "Mend its name, or see that `tools` or a stand-in gives it on this machine.";
            Verdict::not_run(format!("The run had no tool {}, so this could go only one way. {advice}", short(tool)))
        }
        None if calls.is_empty() => Verdict::of(!wanted, "It called no tool."),
        None => {
            let mut others: Vec<_> = calls.iter().map(|call| short(call.tool)).collect();
            others.sort();
            others.dedup();
            let tool = short(tool.unwrap_or_default());
            Verdict::of(!wanted, format!("It did not call {tool}. It called {}.", few(&others, ", ")))
        }
    }
}

/// As [`stand_in::is_named`], and `*` stands for any text.
fn is_named(called: &str, name: &str) -> bool {
    if !name.contains('*') {
        return stand_in::is_named(called, name);
    }
    let called = called.to_ascii_lowercase();
    let parts: Vec<_> = name.split('*').map(|part| whittle_mcp::plain_name(part).to_ascii_lowercase()).collect();
    let served = called.split_once("__").map(|(_, bare)| [bare.to_owned(), format!("mcp__{called}")]);
    served.into_iter().flatten().chain([called]).any(|spelling| has_in_order(&spelling, &parts))
}

/// The first part starts it, and the last ends it.
fn has_in_order(text: &str, parts: &[String]) -> bool {
    let [start, middle @ .., end] = parts else { return false };
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    between.and_then(|left| middle.iter().try_fold(left, |left, part| Some(left.split_once(part)?.1))).is_some()
}
