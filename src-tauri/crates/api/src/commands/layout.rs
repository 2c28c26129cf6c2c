//! The person's own layout of an app's pages, and their saved views.

use whittle_apps::layout::{LayoutEdit, LayoutEntry, PageLayout, SettingId};
use whittle_gate::Stage;
use whittle_store::AppId;

use crate::table::commands;

commands! {
    LayoutCommands:

    /// Every setting and view.
    layout: GetLayout { app: AppId, stage: Option<Stage> } -> Vec<LayoutEntry>;
    /// Those that the previewed draft would put out of use.
    layout_at_risk: LayoutAtRisk { app: AppId } -> Vec<LayoutEntry>;
    page_layout: GetPageLayout { app: AppId, stage: Option<Stage>, path: String } -> PageLayout;
    layout_edit: EditLayout {
        app: AppId, stage: Option<Stage>, path: String, component: String, column: Option<String>, edit: LayoutEdit
    } -> ();
    layout_remove: RemoveSetting { app: AppId, stage: Option<Stage>, setting: SettingId } -> ();
    /// `page` is a declared path. Without it, every page is reset. Saved views stay unless `views`.
    layout_reset: ResetLayout { app: AppId, stage: Option<Stage>, page: Option<String>, views: bool } -> ();
}
