//! What the stand-ins of an experiment offer.

use whittle_lab::{
    experiment::ExperimentId,
    stand_in::{StandIn, StandInDetail, StandInOffer},
};

use crate::table::commands;

commands! {
    StandInCommands:

    /// Every connection and app, chosen or not.
    stand_ins: ListStandIns { experiment: ExperimentId } -> Vec<StandInOffer>;
    /// Its tools and their fixtures. No server is started.
    stand_in: GetStandIn { experiment: ExperimentId, stand_in: StandIn } -> StandInDetail;
    /// Starts the tool's fixture if it has none. Gives its name, for `fixture`.
    stand_in_fixture: StartFixture { experiment: ExperimentId, stand_in: StandIn, tool: String } -> String;
    /// Keeps its tool list among the fixtures, for a machine that lacks the real one. Gives the file's name.
    stand_in_save_tools: SaveToolList { experiment: ExperimentId, stand_in: StandIn } -> String;
}
