//! The library's tools, for Ask and for bots. A run rises to the classification of the corpora that it was shown.

use schemars::JsonSchema;
use serde::Deserialize;
use whittle_runner::{Offered, Runner, Scope, Source, Toolbox, Trust, read};
use whittle_store::{
    Classification::{Internal, PrivateSensitive},
    Result,
};

use crate::{CorpusId, Library, ReadLibrary, SearchLibrary, Told, corpora::Record};

#[derive(Deserialize, JsonSchema)]
struct Search {
    #[serde(flatten)]
    search: SearchLibrary,
    /// Also private corpora. What is found there makes the conversation private.
    #[serde(default)]
    private: bool,
}

impl Toolbox for Library {
    fn tools<'a>(&'a self, runner: &'a Runner<'a>, scope: &Scope) -> Result<Vec<Offered<'a>>> {
        // Whether there is a private corpus is not for a cloud model to know.
        if self.in_reach(runner, scope)?.is_empty() {
            return Ok(Vec::new());
        }
        let (to_search, to_read) = (scope.clone(), scope.clone());
        Ok(vec![
            read(runner, SearchLibrary::NAME, SearchLibrary::ABOUT, move |search| {
                self.search_for(runner, &to_search, search)
            }),
            read(runner, ReadLibrary::NAME, ReadLibrary::ABOUT, move |wanted| {
                let seen: Vec<_> = self.in_reach(runner, &to_read)?.iter().map(|corpus| corpus.id).collect();
                self.given(runner, self.tell_entry(&seen, wanted)?)
            }),
        ])
    }
}

impl Library {
    fn in_reach(&self, runner: &Runner<'_>, scope: &Scope) -> Result<Vec<Record>> {
        let mut corpora = self.records()?;
        corpora.retain(|corpus| match scope {
            Scope::All => true,
            Scope::Only { corpora, .. } => corpora.contains(&corpus.id.0),
        });
        if corpora.iter().any(|corpus| corpus.classification == PrivateSensitive) && !runner.may_see(PrivateSensitive) {
            corpora.retain(|corpus| corpus.classification != PrivateSensitive);
        }
        Ok(corpora)
    }

    fn search_for(&self, runner: &Runner<'_>, scope: &Scope, Search { search, private }: Search) -> Result<String> {
        // A search must not make a conversation private by chance.
        let wanted = if private { PrivateSensitive } else { runner.classification().max(Internal) };
        let (seen, left_out): (Vec<_>, Vec<_>) = self
            .in_reach(runner, scope)?
            .into_iter()
            .partition(|corpus| corpus.classification <= wanted && runner.may_see(corpus.classification));
        // With nothing else to search, the policy's own words say what would allow it.
        if let Some(lowest) = left_out.iter().map(|corpus| corpus.classification).min()
            && seen.is_empty()
            && lowest <= wanted
        {
            runner.reads(lowest, Trust::Trusted)?;
        }
        let seen: Vec<CorpusId> = seen.iter().map(|corpus| corpus.id).collect();
        let text = self.given(runner, self.tell_search(&seen, search)?)?;
        let note = match left_out.iter().map(|corpus| corpus.classification).min() {
            None => "",
            Some(PrivateSensitive) => "\n\nPrivate corpora were left out. If nothing here fits, pass `private`.",
            Some(_) => "\n\nInternal corpora were left out, as the person has not let this route see them.",
        };
        Ok(text + note)
    }

    /// Even a person's own notes hold what strangers wrote, so none of it is trusted.
    fn given(&self, runner: &Runner<'_>, Told { text, mut corpora }: Told) -> Result<String> {
        corpora.sort();
        corpora.dedup();
        for corpus in corpora {
            runner.reads_from(&[Source::Corpus(corpus.0)], self.record(corpus)?.classification, Trust::Untrusted)?;
        }
        Ok(text)
    }
}
