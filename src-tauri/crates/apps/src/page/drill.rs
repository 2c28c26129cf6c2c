//! A figure's `link`: where each bar, slice, cell or day leads.

use std::collections::HashMap;

use serde_json::Value;
use whittle_store::Result;

use super::{
    dataset::Dataset,
    grouping::{Axis, Named},
    route::{self, placeholders},
};
use crate::{input, locale::plain, problem::fault, running::Running, view::Object};

/// As many groups as a chart takes in.
const MAX_GROUPS: usize = 50_000;

/// A part of a figure that leads somewhere, as examples and the check know it.
#[derive(Clone, Debug)]
pub struct Spot {
    /// Its labels, and the keys behind them.
    pub(crate) names: Vec<String>,
    pub(crate) values: Object,
    pub(crate) to: String,
}

/// The links of the groups that some axes make.
pub(super) struct Drill<'a> {
    app: &'a Running,
    link: Option<&'a str>,
    axes: Vec<String>,
    /// For each group, the link's other columns, where all its rows agree on them.
    shared: HashMap<Vec<Value>, Object>,
    pub spots: Vec<Spot>,
}

impl<'a> Drill<'a> {
    /// `across` is an axis of the figure that these groups span, as a pivot's row spans its columns.
    pub fn new(
        app: &'a Running,
        link: Option<&'a str>,
        dataset: &Dataset<'_>,
        axes: &[&Axis<'_>],
        across: Option<&Axis<'_>>,
    ) -> Result<Self> {
        let names: Vec<_> = axes.iter().map(|axis| axis.column.name.clone()).collect();
        let mut others = columns(app, link, dataset)?;
        others.retain(|(name, _)| !names.contains(name) && across.is_none_or(|axis| axis.column.name != *name));
        let mut shared = HashMap::new();
        if !others.is_empty() {
            let keys = axes.iter().map(|axis| axis.key()).collect::<Vec<_>>().join(", ");
            let agreed =
                others.iter().map(|(_, alias)| format!("iif(min({alias}) = max({alias}), min({alias}), null)"));
            let agreed = agreed.collect::<Vec<_>>().join(", ");
            let select = format!("select {keys}, {agreed} from shown group by {keys} limit {MAX_GROUPS}");
            for mut row in app.data.select(&dataset.query_unsorted(&select, []))?.rows {
                let values = others.iter().map(|(name, _)| name.clone()).zip(row.split_off(axes.len()));
                shared.insert(row, values.filter(|(_, value)| !value.is_null()).collect());
            }
        }
        Ok(Self { app, link, axes: names, shared, spots: Vec::new() })
    }

    /// Where the group with one of these for each axis leads.
    pub fn to(&mut self, at: &[&Named]) -> Option<String> {
        let link = self.link?;
        let keys: Vec<_> = at.iter().map(|named| named.key.clone()).collect();
        // A blank in an address means "all", which is not what "None" or "Other" shows.
        if keys.iter().any(|key| plain(key).is_empty()) {
            return None;
        }
        let mut values = self.shared.get(&keys).cloned().unwrap_or_default();
        values.extend(self.axes.iter().cloned().zip(keys));
        let to = address(self.app, link, &values)?;
        let names = at.iter().flat_map(|named| [named.label.clone(), plain(&named.key)]).collect();
        self.spots.push(Spot { names, values, to: to.clone() });
        Some(to)
    }
}

/// The name and alias of each column that fills the link. A wrong one, or a wrong page, fails even with no rows.
pub(super) fn columns(app: &Running, link: Option<&str>, dataset: &Dataset<'_>) -> Result<Vec<(String, String)>> {
    let Some(link) = link else { return Ok(Vec::new()) };
    let stand_in: Object = dataset.columns.iter().map(|column| (column.name.clone(), 1.into())).collect();
    let (page, given) = app.route(&route::fill(link, &[&stand_in])?)?;
    if let Some((name, _)) = given.iter().find(|(name, _)| input::find(&page.parameters, name).is_err()) {
        let fix = format!("Declare it: page(path, title, {{ {name}: z.string().optional() }}, …)");
        return Err(fault(format!(
            "`link` gives {name} to the page {}, which has no such parameter. {fix}.",
            page.path
        )));
    }
    let column = |name: &str| Ok((name.to_owned(), dataset.columns[dataset.index(name)?].alias.clone()));
    placeholders(link).map(column).collect()
}

/// Leaves out the query parameters that `values` cannot fill. None where the page cannot do without them.
pub(super) fn address(app: &Running, link: &str, values: &Object) -> Option<String> {
    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    let pairs = query.split('&').filter_map(|pair| route::fill(pair, &[values]).ok());
    let (path, query) = (route::fill(path, &[values]).ok()?, pairs.collect::<Vec<_>>().join("&"));
    let to = if query.is_empty() { path } else { format!("{path}?{query}") };
    let (page, given) = app.route(&to).ok()?;
    let is_given = |name: &String| given.iter().any(|(known, _)| known == name);
    page.parameters.iter().all(|(name, input)| !input.is_required() || is_given(name)).then_some(to)
}
